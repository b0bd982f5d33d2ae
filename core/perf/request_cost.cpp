#include "perf/request_cost.h"

#include <algorithm>
#include <bit>

namespace kp {

namespace {

/// Whether each lane wants what the lane `distance` away wants, if that is active.
bool agreeInPairs(const LaneAccesses& accesses, int distance) {
    for (int lane = 0; lane < warpSize; ++lane) {
        if (accesses.has(lane) && accesses.has(lane ^ distance) &&
            accesses.places[lane] != accesses.places[lane ^ distance])
            return false;
    }
    return true;
}

/// Lanes at one address take turns, and each turn counts its sectors anew.
RequestCost atomicSectorCost(LaneAccesses accesses) {
    std::uint32_t left = accesses.lanes;
    accesses.use = LaneAccesses::Use::Store;
    RequestCost cost{.ideal = sectorCost(accesses).ideal};
    while (left) {
        accesses.lanes = 0;
        for (std::uint32_t waiting = left; waiting;) {
            const int first = std::countr_zero(waiting);
            accesses.lanes |= 1U << first;
            for (int lane = first; lane < warpSize; ++lane)
                waiting &= ~(std::uint32_t{accesses.places[lane] == accesses.places[first]} << lane);
        }
        cost.actual += sectorCost(accesses).actual;
        left &= ~accesses.lanes;
    }
    return cost;
}

} // namespace

RequestCost sectorCost(const LaneAccesses& accesses) {
    if (accesses.use == LaneAccesses::Use::Atomic)
        return atomicSectorCost(accesses);
    // An open hash table of the sectors, with a bit for each byte that is wanted.
    constexpr unsigned slots = 64;
    std::array<std::uint64_t, slots> sectors;
    std::array<std::uint32_t, slots> wanted{};
    const auto ofLane = static_cast<std::uint32_t>((std::uint64_t{1} << accesses.bytes) - 1);
    int count = 0;
    int bytes = 0;
    for (std::uint32_t left = accesses.lanes; left; left &= left - 1) {
        const auto place = static_cast<std::uint64_t>(accesses.places[std::countr_zero(left)]);
        const std::uint64_t sector = place / sectorBytes;
        std::uint64_t slot = sector * 0x9E37'79B9'7F4A'7C15 >> 58;
        while (wanted[slot] && sectors[slot] != sector)
            slot = (slot + 1) % slots;
        const std::uint32_t own = ofLane << place % sectorBytes;
        count += wanted[slot] == 0;
        bytes += wanted[slot] & own ? 0 : accesses.bytes;
        sectors[slot] = sector;
        wanted[slot] |= own;
    }
    return {count, divideRoundingUp(bytes, sectorBytes)};
}

int lanesServedTogether(const LaneAccesses& accesses) {
    if (accesses.bytes <= bankBytes)
        return warpSize;
    const bool joinsParts =
        accesses.use == LaneAccesses::Use::Load && (agreeInPairs(accesses, 1) || agreeInPairs(accesses, 2));
    return bankCount * bankBytes / accesses.bytes * (joinsParts ? 2 : 1);
}

std::array<int, warpSize> wavefrontsOfLanes(const LaneAccesses& accesses) {
    // A wide access covers a run of banks, which then acts as one.
    const int shift = std::countr_zero<unsigned>(std::max(accesses.bytes, bankBytes));
    const int lastRun = (bankCount * bankBytes >> shift) - 1;
    const int together = lanesServedTogether(accesses);
    const bool sharesWords = accesses.use != LaneAccesses::Use::Atomic;
    std::array<int, warpSize> wavefronts{};
    for (int first = 0, end = 0; first < warpSize; first += together) {
        const int start = end;
        std::array<std::uint8_t, bankCount> depths{};
        std::array<std::array<std::int64_t, warpSize>, bankCount> words;
        for (int lane = first; lane < first + together; ++lane) {
            if (!accesses.has(lane))
                continue;
            const std::int64_t word = accesses.places[lane] >> shift;
            const std::int64_t run = word & lastRun;
            int depth = sharesWords ? 0 : depths[run];
            while (depth < depths[run] && words[run][depth] != word)
                ++depth;
            if (depth == depths[run])
                words[run][depths[run]++] = word;
            wavefronts[lane] = start + depth;
            end = std::max(end, start + depth + 1);
        }
    }
    return wavefronts;
}

RequestCost wavefrontCost(const LaneAccesses& accesses) {
    const int together = lanesServedTogether(accesses);
    int parts = 0;
    for (int first = 0; first < warpSize; first += together)
        parts += (accesses.lanes >> first & ~0U >> (warpSize - together)) != 0;
    return {std::ranges::max(wavefrontsOfLanes(accesses)) + 1, parts};
}

LaneAccesses accessesOf(const WarpRequest& request) {
    LaneAccesses accesses{.use = request.isWrite ? LaneAccesses::Use::Store : LaneAccesses::Use::Load,
                          .bytes = request.bytes,
                          .lanes = request.lanes};
    for (int lane = 0; lane < warpSize; ++lane)
        accesses.places[lane] = request.start + request.offsets.at(lane);
    // An atomic is a store but for its cost.
    if (request.isWrite && (request.isShared ? wavefrontCost(accesses) : sectorCost(accesses)).actual != request.cost)
        accesses.use = LaneAccesses::Use::Atomic;
    return accesses;
}

} // namespace kp
