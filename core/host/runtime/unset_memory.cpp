#include "host/runtime/unset_memory.h"

#include "host/runtime/host_faults.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cstring>

namespace kp::host {

namespace {

constexpr std::int64_t wordBytes = sizeof kpad::unsetWord;
constexpr std::int64_t neverWrittenBytes = 256 << 10;

bool isUnsetWord(const std::byte* word) { return std::memcmp(word, &kpad::unsetWord, wordBytes) == 0; }

/// The first member of a struct that is wholly unset, and that the device's code reads and never assigns.
std::string unsetMemberIn(SourceLines& source, const Type& type, std::span<const std::byte> bytes) {
    for (const Field& field : type.fields) {
        if (field.offset + field.type.size > bytes.size())
            continue;
        const std::span own = bytes.subspan(field.offset, field.type.size);
        bool isUnset = own.size() >= wordBytes && field.bitCount == 0;
        for (std::size_t at = 0; isUnset && at + wordBytes <= own.size(); at += wordBytes)
            isUnset = isUnsetWord(&own[at]);
        if (isUnset && source.useOnDevice(field.name).isRead && !source.useOnDevice(field.name).isAssigned)
            return field.name;
        if (const std::string inner = unsetMemberIn(source, field.type, own); !inner.empty())
            return field.name + '.' + inner;
    }
    return {};
}

} // namespace

std::vector<ByteRange> UnsetMemory::find(Address address, std::span<const std::byte> bytes) const {
    const auto first = static_cast<std::int64_t>(-address % wordBytes);
    const std::int64_t words = (std::ssize(bytes) - first) / wordBytes;
    bool hasCandidate = false;
    for (std::int64_t word = 0; word < words && m_context.checks; ++word)
        hasCandidate |= isUnsetWord(&bytes[first + word * wordBytes]);
    if (!hasCandidate)
        return {};

    // Once the program has ended, the values alone must tell.
    const bool asks = !m_context.process.hasEnded();
    if (asks)
        m_context.process.ask(kpad::Message::ListUnset, {address + first, static_cast<kpad::Word>(words)});
    const std::span<const unsigned char> bits = m_context.process.mailbox().unsetBits;
    std::vector<ByteRange> ranges;
    for (std::int64_t word = 0; word < words; ++word) {
        const std::int64_t offset = first + word * wordBytes;
        if (!isUnsetWord(&bytes[offset]))
            continue;
        // The copy of a struct may have the marks without their codes. Two in a row are no chance.
        const bool hasTwin = (word > 0 && isUnsetWord(&bytes[offset - wordBytes])) ||
                             (word + 1 < words && isUnsetWord(&bytes[offset + wordBytes]));
        if (asks && !hasTwin && !(bits[word / 8] >> word % 8 & 1))
            continue;
        if (ranges.empty() || ranges.back().end() != offset)
            ranges.push_back({offset});
        ranges.back().bytes += wordBytes;
    }
    return ranges;
}

void UnsetMemory::clear(std::span<std::byte> bytes, std::span<const ByteRange> ranges) {
    for (const ByteRange& range : ranges)
        std::ranges::fill(bytes.subspan(range.offset, range.bytes), std::byte{0});
}

void UnsetMemory::markOnDevice(const Block& block, Address target, std::int64_t copiedBytes,
                               std::span<const ByteRange> ranges) {
    if (m_context.info.kind != DeviceKind::Simulator)
        return;
    constexpr std::int64_t longerThanPadding = 256;
    for (const ByteRange& range : ranges) {
        const ByteRange inBlock{static_cast<std::int64_t>(target - block.onDevice) + range.offset, range.bytes};
        if (range.bytes == copiedBytes || (!block.isTyped && range.bytes >= longerThanPadding))
            markBytes(target + range.offset, range.bytes);
        else if (block.isTyped)
            markRange(block, inBlock);
        else if (!block.onHost)
            m_awaitingType[block.tag].push_back(inBlock);
    }
}

void UnsetMemory::markBytes(Address start, std::int64_t bytes) {
    for (std::int64_t done = 0; done < bytes; done += neverWrittenBytes) {
        if (!m_neverWritten)
            m_neverWritten = m_context.device.allocate({.columns = neverWrittenBytes, .pitch = neverWrittenBytes});
        m_context.device.copy(start + done, m_neverWritten, std::min(neverWrittenBytes, bytes - done));
    }
}

void UnsetMemory::markRange(const Block& block, ByteRange range) {
    const Type& type = block.layout.type;
    const auto size = static_cast<std::int64_t>(type.size);
    const std::int64_t firstWhole = roundUp(range.offset, size);
    const std::int64_t endOfWhole = range.end() / size * size;
    markBytes(block.onDevice + firstWhole, endOfWhole - firstWhole);
    if (range.offset < firstWhole)
        markMembers(block, type, firstWhole - size, range);
    if (range.end() > endOfWhole && endOfWhole >= firstWhole)
        markMembers(block, type, endOfWhole, range);
}

/// Padding and spare members are unset in sound structs, which a kernel may copy whole. So a member is marked only if
/// the device's code reads it by name, and has no way to set it first.
void UnsetMemory::markMembers(const Block& block, const Type& type, std::int64_t start, ByteRange range) {
    for (const Field& field : type.fields) {
        const ByteRange member{start + static_cast<std::int64_t>(field.offset),
                               static_cast<std::int64_t>(field.type.size)};
        if (member.offset < range.offset || member.end() > range.end()) {
            if (member.offset < range.end() && member.end() > range.offset)
                markMembers(block, field.type, member.offset, range);
        } else if (const auto [isRead, isAssigned] = m_context.source.useOnDevice(field.name); isRead && isAssigned) {
            m_context.noteGap(formatted("the host leaves {} unset in {}, and whether the kernels set it before they "
                                        "read it was not checked",
                                        field.name, block.variable));
        } else if (isRead) {
            markBytes(block.onDevice + member.offset, member.bytes);
        }
    }
}

void UnsetMemory::noteType(const Block& block) {
    if (!block.isTyped)
        return;
    if (const auto awaiting = m_awaitingType.extract(block.tag)) {
        for (const ByteRange& range : awaiting.mapped())
            markRange(block, range);
    }
}

void UnsetMemory::noteOverwritten(const Block& block, ByteRange range) {
    if (const auto awaiting = m_awaitingType.find(block.tag); awaiting != m_awaitingType.end())
        std::erase_if(awaiting->second,
                      [&](ByteRange unset) { return unset.offset < range.end() && unset.end() > range.offset; });
}

void UnsetMemory::checkArguments(const Launch& launch) {
    for (const Parameter& parameter : launch.kernel->parameters) {
        const std::string member =
            unsetMemberIn(m_context.source, parameter.type,
                          std::span(launch.arguments).subspan(parameter.offset, parameter.type.size));
        if (!member.empty())
            m_context.add(
                {.kind = FindingKind::UninitializedRead,
                 .severity = Severity::Warning,
                 .message = formatted("this launch passes {}.{}, which nothing has set", parameter.name, member),
                 .hint = "the device's code reads a member of that name: give it a value before the launch",
                 .line = m_context.call.line,
                 .buffer = parameter.name});
    }
}

bool UnsetMemory::markOnHost(Address source, std::span<std::byte> bytes) const {
    std::vector<std::uint8_t> written(bytes.size() / wordBytes);
    if (!m_context.device.readWritten(source, wordBytes, written))
        return false;
    for (std::size_t word = 0; word < written.size(); ++word) {
        if (!written[word])
            std::memcpy(&bytes[word * wordBytes], &kpad::unsetWord, wordBytes);
    }
    return std::ranges::count(written, 0) > 0;
}

void UnsetMemory::noteCopyToHost(Address destination, std::int64_t bytes, const Block& source) {
    constexpr std::size_t mostCopies = 1024;
    if (m_copies.size() == mostCopies)
        m_copies.clear();
    m_copies[destination] = {m_context.call.line, bytes, &source};
}

std::string UnsetMemory::causeIn(const HostArray& array, const Block* block) const {
    if (const auto found = m_copies.find(array.start); found != m_copies.end() && found->second.bytes < array.bytes) {
        const auto& [line, bytes, source] = found->second;
        const Type& element = source->layout.type;
        const bool lacksSizeof =
            bytes * static_cast<std::int64_t>(element.size) == std::min(array.bytes, source->bytes);
        return formatted("{} copies only {} of its {}{}", m_context.describe(line), withCommas(bytes),
                         counted(array.bytes, "byte"),
                         lacksSizeof ? formatted(": multiply the size by sizeof({})", element.name) : "");
    }
    if (block && block->kind == Block::Kind::Managed)
        return "managed memory need not start at 0: set it first, or check that the grid covers all of it";
    return formatted("{} holds whatever was there before: set it first, or copy the results back with cudaMemcpy",
                     block                                  ? "pinned memory"
                     : array.storage == kpad::Storage::Heap ? "memory from malloc or new"
                                                            : "a local variable");
}

void UnsetMemory::report(const Block* block, Address address, std::int64_t bytes) {
    const HostArray array = block ? HostArray{.start = block->onHost, .bytes = block->bytes, .name = block->variable}
                                  : namedHostArray(m_context, address);
    const std::string name = array.name.empty() ? m_context.source.subscriptedName(m_context.call.line) : array.name;
    const std::int64_t index = static_cast<std::int64_t>(address - array.start) / std::max<std::int64_t>(bytes, 1);
    const bool isMember = m_context.source.mentions(m_context.call.line, "->") ||
                          (!name.empty() && !m_context.source.elementOf(name, m_context.call.line));
    const std::string what = name.empty() || array.bytes == 0 ? "a number"
                             : isMember                       ? "a part of " + name
                                                              : formatted("{}[{}]", name, index);
    m_context.add({.kind = FindingKind::UninitializedRead,
                   .message = formatted("the host reads {}, which nothing has set", what),
                   .hint = causeIn(array, block),
                   .line = m_context.call.line,
                   .buffer = block ? block->layout.name : name,
                   .index = what.ends_with(']') ? std::optional(index) : std::nullopt});
    // One finding is enough, and the program goes on with zeros.
    m_context.process.ask(kpad::Message::SetUnset, {array.start, static_cast<kpad::Word>(array.bytes), true});
}

} // namespace kp::host
