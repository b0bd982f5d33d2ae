#include "host/runtime/twins.h"

#include <algorithm>
#include <utility>

namespace kp::host {

namespace {

using kpad::arenaStart;
using kpad::Message;

constexpr std::size_t chunkBytes = 256 << 10;
constexpr std::size_t alignment = 512;
constexpr std::int64_t gapBytes = 4096;
/// Forbidding freed memory costs the program an eighth of its size.
constexpr std::int64_t mostForbiddenBytes = 16 << 20;

std::size_t chunkOf(Address address) { return (address - arenaStart) / chunkBytes; }

} // namespace

Address Twins::reserve(std::int64_t bytes) {
    // A loop with rows and columns swapped steps up to a row beyond its array, and is then still nearest to that one.
    const std::int64_t space = std::clamp(bytes, gapBytes / 2, mostForbiddenBytes / 2) * 2;
    const Address start = roundUp(m_top + gapBytes, alignment);
    const Address end = start + bytes;
    if (bytes > m_context.process.mostMemoryBytes() || end + space + gapBytes - arenaStart > kpad::arenaBytes)
        return 0;
    m_context.process.ask(Message::Poison, {m_top, start - m_top});
    m_top = roundUp(end + space, alignment);
    m_context.process.ask(Message::Poison, {end, m_top - end});
    m_context.process.mailbox().arenaTop = end;
    m_isOnDevice.resize(chunkOf(end) + 1);
    return start;
}

Twins::Access Twins::accessTo(std::size_t chunk) const {
    if (chunk < m_isOnDevice.size() && m_isOnDevice[chunk])
        return Access::None;
    const auto found = m_onHost.find(chunk);
    return found == m_onHost.end() ? Access::ReadWrite : found->second;
}

void Twins::protect(std::size_t firstChunk, std::size_t count, Access access) {
    if (!m_context.process.hasEnded() &&
        m_context.process
                .ask(Message::Protect,
                     {arenaStart + firstChunk * chunkBytes, count * chunkBytes, static_cast<kpad::Word>(access)})
                .words[0] == 0)
        m_context.end(FindingKind::Unsupported, "the program's managed memory is in too many pieces",
                      "allocate less of it");
}

void Twins::grant(std::size_t chunk, Access access) {
    const Access before = accessTo(chunk);
    if (before == Access::None)
        copyChunk(chunk, false);
    m_isOnDevice[chunk] = false;
    m_onHost[chunk] = access;
    if (before != access)
        protect(chunk, 1, access);
}

void Twins::add(const Block& block) {
    if (block.kind == Block::Kind::Registered) {
        m_registered.push_back(&block);
        return;
    }
    // Before it is listed, so that its empty twin is not copied over it.
    for (std::size_t chunk = chunkOf(block.onHost); chunk <= chunkOf(block.onHost + block.bytes - 1); ++chunk)
        grant(chunk, Access::ReadWrite);
    m_blocks[block.onHost] = &block;
}

void Twins::release(const Block& block) {
    if (block.kind == Block::Kind::Registered) {
        std::erase(m_registered, &block);
        return;
    }
    m_blocks.erase(block.onHost);
    m_context.process.arena().discard(block.onHost - arenaStart, block.bytes);
    m_context.process.ask(Message::Poison,
                          {block.onHost, static_cast<kpad::Word>(std::min(block.bytes, mostForbiddenBytes))});
}

void Twins::sendPiece(const Block& block, Address start, std::span<const std::byte> bytes) {
    const Address twin = block.onDevice + (start - block.onHost);
    const std::vector<ByteRange> unset = m_unset.find(start, bytes);
    if (!block.holdsPointers && unset.empty())
        return m_context.device.write(twin, bytes);
    std::vector<std::byte> changed(bytes.begin(), bytes.end());
    UnsetMemory::clear(changed, unset);
    if (block.holdsPointers)
        m_translate(changed, true);
    m_context.device.write(twin, changed);
    m_unset.markOnDevice(block, twin, std::ssize(bytes), unset);
    if (!unset.empty())
        m_partlyUnset.insert(start);
}

void Twins::fetchPiece(const Block& block, Address start, std::span<std::byte> bytes) {
    const Address twin = block.onDevice + (start - block.onHost);
    m_context.device.read(twin, bytes);
    if (block.holdsPointers)
        m_translate(bytes, false);
    if (m_partlyUnset.contains(start) && !m_unset.markOnHost(twin, bytes) && !m_context.process.hasEnded()) {
        m_partlyUnset.erase(start);
        m_context.process.ask(Message::SetUnset, {start, bytes.size(), false});
    }
}

void Twins::copyChunk(std::size_t chunk, bool toDevice) {
    const Address chunkStart = arenaStart + chunk * chunkBytes;
    const auto after = m_blocks.upper_bound(chunkStart);
    for (auto at = after == m_blocks.begin() ? after : std::prev(after);
         at != m_blocks.end() && at->first < chunkStart + chunkBytes; ++at) {
        const Block& block = *at->second;
        const Address start = std::max(block.onHost, chunkStart);
        const Address end = std::min(block.onHost + block.bytes, chunkStart + chunkBytes);
        if (start >= end)
            continue;
        const std::span bytes(m_context.process.arena().data() + (start - arenaStart), end - start);
        if (toDevice)
            sendPiece(block, start, bytes);
        else
            fetchPiece(block, start, bytes);
    }
}

void Twins::handToDevice() {
    if (!m_context.process.hasEnded())
        copyRegistered(true);
    // Translating a pointer can give a pinned block its twin, whose chunks then take another round.
    while (!m_onHost.empty()) {
        const std::map<std::size_t, Access> chunks = std::exchange(m_onHost, {});
        // Before the copies, as the program's other threads may be writing.
        for (auto run = chunks.begin(); run != chunks.end();) {
            const std::size_t first = run->first;
            std::size_t count = 0;
            for (; run != chunks.end() && run->first == first + count; ++run)
                ++count;
            protect(first, count, Access::None);
        }
        for (const auto& [chunk, access] : chunks) {
            if (access == Access::ReadWrite)
                copyChunk(chunk, true);
        }
        for (const auto& [chunk, access] : chunks) {
            if (m_onHost.contains(chunk))
                protect(chunk, 1, Access::ReadWrite);
            else
                m_isOnDevice[chunk] = true;
        }
    }
}

void Twins::returnRegistered() { copyRegistered(false); }

void Twins::copyRegistered(bool toDevice) {
    // The list can grow meanwhile.
    for (std::size_t done = 0; done < m_registered.size();) {
        const Block& block = *m_registered[done++];
        // A program may free such memory without unregistering it.
        if (m_context.host.firstForbidden(block.onHost, block.bytes))
            continue;
        std::vector<std::byte> bytes;
        for (Address start = block.onHost; start < block.onHost + block.bytes; start += bytes.size()) {
            bytes.resize(std::min<std::size_t>(kpad::dataBytes, block.onHost + block.bytes - start));
            if (toDevice) {
                m_context.host.read(start, bytes);
                sendPiece(block, start, bytes);
            } else {
                // Writing makes all of it count as set, so it may not hold the mark.
                m_partlyUnset.erase(start);
                fetchPiece(block, start, bytes);
                m_context.host.write(start, std::span<const std::byte>(bytes));
            }
        }
    }
}

bool Twins::onTouch(Address address) {
    const std::size_t chunk = chunkOf(address);
    if (chunk >= m_isOnDevice.size())
        return false;
    // Reading is tried first, so that what the host only looks at need not go back. Another thread may have been here.
    const Access before = accessTo(chunk);
    if (before != Access::ReadWrite)
        grant(chunk, before == Access::None ? Access::Read : Access::ReadWrite);
    return true;
}

void Twins::fetch(Address address, std::size_t bytes) {
    for (std::size_t chunk = chunkOf(address); chunk < m_isOnDevice.size() && chunk <= chunkOf(address + bytes);
         ++chunk) {
        if (accessTo(chunk) != Access::ReadWrite)
            grant(chunk, Access::ReadWrite);
    }
}

} // namespace kp::host
