#include "worker/remote/trunk.h"

#include "platform/streams.h"

namespace kp::remote {

namespace {

struct Header {
    Frame::Kind kind;
    std::uint32_t worker;
    std::uint32_t size;
};

constexpr std::size_t largestFrame = 64 << 10;

} // namespace

bool Trunk::send(Frame::Kind kind, std::uint32_t worker, std::string_view bytes) {
    const Header header{kind, worker, static_cast<std::uint32_t>(bytes.size())};
    // One write, since each can become a packet.
    std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
    frame += bytes;
    const std::lock_guard lock(m_sending);
    return m_output.write(std::as_bytes(std::span(frame)));
}

void Trunk::forward(const Descriptor& source, std::uint32_t worker) {
    std::string piece(largestFrame, '\0');
    while (const std::size_t count = readSome(source, std::as_writable_bytes(std::span(piece)))) {
        if (!send(Frame::Kind::Data, worker, std::string_view(piece).substr(0, count)))
            return;
    }
}

bool Trunk::fill(std::span<std::byte> bytes, std::optional<std::chrono::seconds> patience) const {
    while (!bytes.empty()) {
        const std::size_t count = !patience || waitForInput(m_input, *patience) ? readSome(m_input, bytes) : 0;
        if (count == 0)
            return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

std::optional<Frame> Trunk::receive(std::optional<std::chrono::seconds> patience) const {
    Header header{};
    if (!fill(std::as_writable_bytes(std::span(&header, 1)), patience) || header.kind > Frame::Kind::Ping ||
        header.size > largestFrame)
        return std::nullopt;
    Frame frame{header.kind, header.worker, std::string(header.size, '\0')};
    if (!fill(std::as_writable_bytes(std::span(frame.bytes)), patience))
        return std::nullopt;
    return frame;
}

} // namespace kp::remote
