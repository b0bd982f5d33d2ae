#include "sim/unset/unset_memory.h"

#include "sim/checks/pass.h"

#include <algorithm>

namespace kp::sim {

namespace {

constexpr int wordBytes = 4;
/// No padding is wider than this.
constexpr std::int64_t nearbyBytes = 16;

std::int64_t startInWhole(const Array& array) { return array.whole ? array.offset : 0; }

/// In bytes, in the thread's local memory or the block's shared memory.
std::size_t positionOf(const LaneLocation& location) {
    return location.array.isLocal() ? location.localPosition
                                    : static_cast<std::size_t>(location.array.offset + location.offset);
}

/// Its place in the Words of that memory.
std::size_t wordOf(const LaneLocation& location) {
    const std::size_t word = positionOf(location) / wordBytes;
    return location.array.isLocal() ? word * warpSize + location.lane : word;
}

/// Calls `visit(offset, bytes)` for stretches that make up what the lanes touch.
template <class Visit> void forStretches(const WarpAccess& access, Visit visit) {
    const int size = access.bytes();
    for (Mask left = access.lanes; left;) {
        const int lane = std::countr_zero(left);
        // A stretch is one lane, or unless they are scattered, the neighbouring lanes up to the end of their half.
        const int inHalf = halfWarp - lane % halfWarp;
        const int count = access.shape == Shape::Scattered ? 1 : std::min(std::countr_one(left >> lane), inHalf);
        visit(access.offsetOf(lane), access.shape == Shape::Contiguous ? count * size : size);
        left &= ~(allLanes >> (warpSize - count) << lane);
    }
}

} // namespace

void UnsetMemory::startLaunch(const Grid& grid) {
    m_grid = &grid;
    m_globalStates.clear();
}

void UnsetMemory::startBlock(std::size_t warps) {
    // How a library uses shared memory is its own business.
    m_sharedStates.assign(m_grid->sharedBytes, m_grid->launch.kernel->isLibrarys ? State::Set : State::Unset);
    for (const Array& array : m_grid->code.sharedArrays) {
        if (isReservedShared(array))
            std::fill_n(m_sharedStates.begin() + array.offset, array.facts.bytes, State::Set);
    }
    m_sharedWords.clear();
    m_localWords.resize(warps);
    std::ranges::for_each(m_localWords, &Words::clear);
}

LaunchWrites::State* UnsetMemory::statesOf(const Array& array) {
    if (array.isShared())
        return m_sharedStates.data() + array.offset;
    const Array& whole = array.wholeArray();
    if (!whole.shadow || (whole.shadow->isAllSet() && !m_grid->writes->hasUnset()))
        return nullptr;
    State*& states = m_globalStates[&whole];
    if (!states)
        states = m_grid->writes->statesOf(whole);
    return states + startInWhole(array);
}

bool UnsetMemory::isAllSet(const WarpAccess& access) {
    const Array& array = *access.array;
    const State* states = statesOf(array);
    bool isSet = !array.isShared() || m_sharedWords.empty();
    if (!states || !isSet)
        return isSet;
    const Shadow* shadow = array.wholeArray().shadow;
    // The shadow knows only what was set before the launch, which holds until the launch stores something unset.
    const bool trustsShadow = shadow && !m_grid->writes->hasUnset();
    forStretches(access, [&](std::int64_t offset, int bytes) {
        isSet = isSet && ((trustsShadow && shadow->allSet(startInWhole(array) + offset, bytes)) ||
                          std::count(states + offset, states + offset + bytes, State::Set) == bytes);
    });
    return isSet;
}

bool UnsetMemory::isAllSet(const LaneLocation& local, int bytes, Mask lanes) const {
    const std::span written = std::span(local.warp.localWritten).subspan(local.localPosition, bytes);
    const auto isWrittenByAll = [lanes](Mask writers) { return (lanes & ~writers) == 0; };
    const bool liesBeyondStoredValues =
        m_localWords[local.warp.index].size() <= local.localPosition / wordBytes * warpSize;
    return liesBeyondStoredValues && (!local.array.startsUnset || std::ranges::all_of(written, isWrittenByAll));
}

bool UnsetMemory::isWritten(const LaneLocation& location) {
    if (location.array.isLocal())
        return !location.array.startsUnset ||
               location.warp.localWritten[location.localPosition] & laneBit(location.lane);
    const State* states = statesOf(location.array);
    if (states && states[location.offset] == State::AsBefore)
        return location.array.wholeArray().shadow->anySet(startInWhole(location.array) + location.offset, 1);
    return !states || states[location.offset] == State::Set;
}

std::uint64_t UnsetMemory::unwrittenBits(const LaneLocation& location, int bytes) {
    std::uint64_t bits = 0;
    for (int byte = 0; byte < bytes; ++byte)
        bits |= isWritten(location + byte) ? 0 : bitsOfBytes(1) << 8 * byte;
    return bits;
}

UnsetValue UnsetMemory::storedAt(const LaneLocation& location, int bytes) {
    UnsetValue value;
    if (!location.array.isLocal() && !location.array.isShared())
        return value;
    const Words& words = wordsOf(location);
    for (int done = 0; done < bytes; done += wordBytes) {
        const std::size_t word = wordOf(location + done);
        const std::uint64_t bits = word < words.size() ? words[word].bits >> 8 * (positionOf(location) % wordBytes) : 0;
        if (const std::uint64_t own = bits << 8 * done & bitsOfBytes(bytes))
            value = {value.bits | own, words[word].origin, value.isCopy && words[word].isCopy};
    }
    return value;
}

bool UnsetMemory::isPartOfStruct(const LaneLocation& location) {
    const Array& array = location.array;
    const auto element = array.type ? static_cast<std::int64_t>(array.type->element().size) : array.facts.elementBytes;
    const bool isTyped = element > 1 || (array.type && element == 1);
    const std::int64_t first = isTyped ? location.offset - location.offset % element : location.offset - nearbyBytes;
    const std::int64_t end = std::min(isTyped ? first + element : location.offset + nearbyBytes, array.facts.bytes);
    for (std::int64_t at = std::max<std::int64_t>(first, 0); at < end; ++at) {
        if (isWritten(location + (at - location.offset)))
            return true;
    }
    return false;
}

void UnsetMemory::storeSet(const WarpAccess& access) {
    const Array& array = *access.array;
    State* states = statesOf(array);
    if (!states)
        return;
    forStretches(access, [&](std::int64_t offset, int bytes) {
        std::fill_n(states + offset, bytes, State::Set);
        if (!array.isShared())
            return;
        // What is overwritten no longer holds the unset value that was stored there.
        const auto end = std::min<std::size_t>(array.offset + offset + bytes, m_sharedWords.size() * wordBytes);
        for (auto at = static_cast<std::size_t>(array.offset + offset); at < end; ++at)
            m_sharedWords[at / wordBytes].bits &= ~(bitsOfBytes(1) << 8 * (at % wordBytes));
    });
}

void UnsetMemory::storeSet(const LaneLocation& local, int bytes, Mask lanes) {
    for (Mask& writers : std::span(local.warp.localWritten).subspan(local.localPosition, bytes))
        writers |= lanes;
    forgetStored(local.warp, local.localPosition, bytes, lanes);
}

void UnsetMemory::forgetStored(const Warp& warp, std::size_t localPosition, std::size_t bytes, Mask lanes) {
    Words& words = m_localWords[warp.index];
    const std::size_t end = std::min(localPosition + bytes, words.size() / warpSize * wordBytes);
    for (std::size_t at = localPosition; at < end; at += wordBytes - at % wordBytes) {
        const auto count = static_cast<int>(std::min(end - at, wordBytes - at % wordBytes));
        for (const int lane : Lanes(lanes))
            words[at / wordBytes * warpSize + lane].bits &= ~(bitsOfBytes(count) << 8 * (at % wordBytes));
    }
}

void UnsetMemory::storeUnset(const LaneLocation& location, int bytes, const UnsetValue& value) {
    if (!location.array.isLocal() && !location.array.isShared()) {
        // Global memory knows only whole bytes, and not where they came from.
        m_grid->writes->willUnset();
        State* states = statesOf(location.array);
        for (int byte = 0; states && byte < bytes; ++byte) {
            if ((value.bits >> 8 * byte & 0xFF) == 0xFF)
                states[location.offset + byte] = State::Unset;
        }
        return;
    }
    Words& words = wordsOf(location);
    words.resize(std::max(words.size(), roundUp<std::size_t>(wordOf(location + (bytes - 1)) + 1, warpSize)));
    for (int done = 0; done < bytes; done += wordBytes) {
        UnsetValue& word = words[wordOf(location + done)];
        if (const std::uint64_t bits = value.bits >> 8 * done & bitsOfBytes(std::min(bytes, wordBytes)))
            word = {word.bits | bits << 8 * (positionOf(location) % wordBytes), value.origin, value.isCopy};
    }
}

} // namespace kp::sim
