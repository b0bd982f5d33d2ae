#include "host/runtime/host_memory.h"

#include "ptx/module.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::host {

using kpad::Message;

namespace {

constexpr std::size_t mostTextBytes = 1 << 16;

std::string textOf(std::span<const std::byte> data, std::size_t bytes) {
    return {reinterpret_cast<const char*>(data.data()), std::min(bytes, mostTextBytes)};
}

} // namespace

std::span<std::byte> HostMemory::fetch(Address address, std::size_t bytes) const {
    m_process.ask(Message::Read, {address, bytes});
    return staging(bytes);
}

void HostMemory::storeStaged(Address address, std::size_t bytes) const {
    m_process.ask(Message::Write, {address, bytes});
}

void HostMemory::read(Address address, std::span<std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size(); done += kpad::dataBytes)
        std::ranges::copy(fetch(address + done, std::min(kpad::dataBytes, bytes.size() - done)), &bytes[done]);
}

void HostMemory::write(Address address, std::span<const std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size(); done += kpad::dataBytes) {
        const std::span piece = bytes.subspan(done, std::min(kpad::dataBytes, bytes.size() - done));
        std::ranges::copy(piece, m_process.data().begin());
        storeStaged(address + done, piece.size());
    }
}

std::string HostMemory::textAt(Address address) const {
    return textOf(m_process.data(), m_process.ask(Message::ReadText, {address, mostTextBytes}).words[0]);
}

std::vector<std::byte> HostMemory::gatherArguments(Address pointers, const Kernel& kernel) const {
    if (kernel.parameters.empty())
        return {};
    if (kernel.parameterBytes > kpad::gatheredAt / sizeof(kpad::Piece))
        throw FindingError({.kind = FindingKind::LaunchConfig, .message = "the kernel's parameters are too large"});
    auto* place = reinterpret_cast<kpad::Piece*>(m_process.data().data());
    for (const Parameter& parameter : kernel.parameters)
        *place++ = {static_cast<std::uint32_t>(parameter.offset), static_cast<std::uint32_t>(parameter.type.size)};
    const std::span gathered = m_process.data().subspan(kpad::gatheredAt, kernel.parameterBytes);
    std::ranges::fill(gathered, std::byte{0});
    m_process.ask(Message::Gather, {pointers, kernel.parameters.size()});
    return {gathered.begin(), gathered.end()};
}

bool HostMemory::isMapped(Address address) const {
    return m_process.ask(Message::Check, {address, 1}).words[0] != static_cast<kpad::Word>(kpad::Reach::Unmapped);
}

std::optional<Address> HostMemory::firstForbidden(Address address, std::size_t bytes) const {
    const kpad::Letter answer = m_process.ask(Message::Check, {address, bytes});
    if (answer.words[0] != static_cast<kpad::Word>(kpad::Reach::Usable))
        return answer.words[1];
    const bool isPossible = address < endOfHostMemory && bytes <= endOfHostMemory - address;
    return isPossible ? std::nullopt : std::optional(address);
}

HostArray HostMemory::arrayAt(Address address) {
    const kpad::Letter answer = m_process.ask(Message::Locate, {address});
    // What no array can be would overflow the sums of those who use it.
    if (answer.words[1] >= endOfHostMemory || answer.words[2] >= endOfHostMemory)
        return {};
    const std::string name = textOf(m_process.data(), 256);
    return {.storage = static_cast<kpad::Storage>(answer.words[0]),
            .start = answer.words[1],
            .bytes = static_cast<std::int64_t>(answer.words[2]),
            .isFreed = answer.words[3] != 0,
            // The compiler's own temporaries and literals have names such as <unknown> and *.LC0.
            .name = name.find_first_of("<*") == 0 ? "" : name.substr(0, name.find('\0')),
            .line = lineOf(answer)};
}

int HostMemory::lineOf(const kpad::Letter& letter) {
    for (const Address returnAddress : std::span(letter.frames, letter.frameCount)) {
        if (const int line = lineOf(returnAddress))
            return line;
    }
    return 0;
}

int HostMemory::lineOf(Address returnAddress) {
    if (const auto known = m_lines.find(returnAddress); known != m_lines.end())
        return known->second;
    const std::string places = textOf(m_process.data(), m_process.ask(Message::Symbolize, {returnAddress}).words[0]);
    for (const std::string_view place : splitLines(places)) {
        const std::size_t colon = place.rfind(':');
        const std::optional<int> file = ptx::numberOfUserFile(place.substr(0, colon));
        const std::int64_t line = parseInteger(place.substr(colon + 1)).value_or(0);
        if (file && *file <= mostSourceFiles && line > 0 && line < 1 << lineBits)
            return m_lines[returnAddress] = lineInFileNumber(*file, static_cast<int>(line));
    }
    return m_lines[returnAddress] = 0;
}

} // namespace kp::host
