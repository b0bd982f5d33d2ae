#include "worker/channel.h"

#include "platform/format.h"
#include "syntax/text.h"

#include <bit>

namespace kp::worker {

namespace {

static_assert(std::endian::native == std::endian::little, "headers and buffers travel as they lie in memory");

struct Header {
    std::uint64_t id;
    std::uint64_t structureBytes;
    std::uint64_t rawBytes;
};

constexpr std::uint64_t maxStructureBytes = 256 << 20;
constexpr std::uint64_t maxRawBytes = std::uint64_t{4} << 30;

template <class T> bool fill(const Descriptor& input, std::span<T> items) {
    return input.read(std::as_writable_bytes(items)) == items.size_bytes();
}

} // namespace

std::string greeting() { return formatted("Kernelpad {}, protocol {}", KERNELPAD_VERSION, protocolVersion); }

void greet(const Descriptor& output) {
    const std::string line = greeting() + '\n';
    output.write(std::as_bytes(std::span(line)));
}

Channel::Channel(const Descriptor& input, const Descriptor& output) : m_input(input), m_output(output) {
    greet(m_output);
}

bool Channel::send(std::uint64_t id, const Message& message) {
    const EncodedMessage encoded = encode(message);
    const Header header{id, encoded.structure.size(), encoded.raw.size()};
    const std::lock_guard lock(m_sending);
    return m_output.write(std::as_bytes(std::span(&header, 1))) &&
           m_output.write(std::as_bytes(std::span(encoded.structure))) && m_output.write(encoded.raw);
}

bool Channel::receiveGreeting() const {
    constexpr std::size_t longest = 100;
    std::string line;
    while (!line.ends_with('\n') && line.size() < longest) {
        char next = 0;
        if (!fill(m_input, std::span(&next, 1)))
            return false;
        line += next;
    }
    if (trimmed(line) != greeting())
        throw ProtocolError(formatted("this is \"{}\", but the other side says \"{}\"; both programs must come from "
                                      "the same build",
                                      greeting(), printable(trimmed(line))));
    return true;
}

std::optional<Envelope> Channel::receive() {
    m_greeted = m_greeted || receiveGreeting();
    Header header{};
    if (!m_greeted || !fill(m_input, std::span(&header, 1)))
        return std::nullopt;
    if (header.structureBytes > maxStructureBytes || header.rawBytes > maxRawBytes)
        throw ProtocolError("a message is too large");
    EncodedMessage encoded{std::vector<std::uint8_t>(header.structureBytes), std::vector<std::byte>(header.rawBytes)};
    if (!fill(m_input, std::span(encoded.structure)) || !fill(m_input, std::span(encoded.raw)))
        return std::nullopt;
    return Envelope{header.id, decode(encoded)};
}

} // namespace kp::worker
