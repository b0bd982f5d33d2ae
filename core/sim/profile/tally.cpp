#include "sim/profile/tally.h"

#include "sim/profile/notes.h"

#include <utility>

namespace kp::sim {

namespace {

std::pair<std::uint64_t, std::int64_t> momentOf(const Warp& warp) {
    return {warp.block->grid().serial, warp.block->index()};
}

int countOf(Mask lanes) { return lanes == allLanes ? warpSize : std::popcount(lanes); }

bool isCounted(const Array& array) { return !array.isLocal() && !array.isReadOnly(); }

void add(Tally::Requests& requests, RequestCost cost) {
    ++requests.count;
    requests.cost += cost.actual;
    requests.idealCost += cost.ideal;
}

bool differ(const std::uint32_t* values, Mask lanes) {
    bool differs = false;
    for (const int lane : Lanes(lanes))
        differs |= values[lane] != values[std::countr_zero(lanes)];
    return differs;
}

} // namespace

const Op* passStretchNote(const Op* op, Registers registers, Warp& warp) {
    Tally::StretchCounts& counts = static_cast<Tally*>(warp.observer)->stretchAt(op);
    ++counts.warps;
    counts.threads += countOf(warp.mask);
    if (const std::vector<Slot>& operands = op->detail->operands; !operands.empty()) {
        const std::uint32_t* values = lanesAt<std::uint32_t>(registers, op->a);
        const Mask taking = *values & warp.mask;
        counts.divergences +=
            operands[0].width == Width::Predicate ? taking != 0 && taking != warp.mask : differ(values, warp.mask);
    }
    return op + 1;
}

const Op* passAccessNote(const Op* op, Registers, Warp& warp) {
    static_cast<Tally*>(warp.observer)->expect(static_cast<Assembled>(op->immediate));
    return op + 1;
}

inline std::int64_t Tally::startOf(const Array& array) const {
    if (array.isShared())
        return m_sharedStarts[array.region];
    // Rows lie in their buffer as they would on a GPU, and buffers far apart.
    return (std::int64_t{(array.whole ? *array.whole : array).region} << regionShift) + array.offset;
}

[[gnu::always_inline]] inline Tally::Requests& Tally::requestsOf(const Op* op, bool isShared) {
    std::unique_ptr<Requests>& requests = m_counts[op - m_ops].requests[isShared];
    if (!requests) [[unlikely]]
        requests = std::make_unique<Requests>();
    return *requests;
}

// Every load and store comes here, and mostly goes no further.
void Tally::access(Warp& warp, const WarpAccess& access) {
    const bool isWanted = m_next != Assembled::Absorbed && isCounted(*access.array);
    KnownCost* place = nullptr;
    if (access.lanes == (warp.mask & warp.live) && (!isWanted || countIfKnown(warp, access, place)))
        m_next = Assembled::AsWritten;
    else
        countAnew(warp, access, place);
}

[[gnu::noinline]] void Tally::countAnew(const Warp& warp, const WarpAccess& access, KnownCost* place) {
    if (m_next != Assembled::Absorbed && isCounted(*access.array))
        gather(access);
    m_heard |= access.lanes;
    if (m_heard != (warp.mask & warp.live))
        return;
    for (const bool isShared : {false, true}) {
        if (m_gathered[isShared].array)
            countGathered(access.op, warp, isShared, place);
    }
    m_heard = 0;
    m_next = Assembled::AsWritten;
}

/// Where the cost is not known, `place` is ready for it.
[[gnu::always_inline]] inline bool Tally::countIfKnown(const Warp& warp, const WarpAccess& access, KnownCost*& place) {
    const bool isScattered = access.shape == Shape::Scattered;
    const std::uint32_t* offsets = access.offsets;
    const std::uint32_t first = offsets[isScattered ? std::countr_zero(access.lanes) : 0];
    const Pattern pattern{access.lanes, access.shape,
                          static_cast<std::uint32_t>(startOf(*access.array) + first) % sectorBytes,
                          offsets[halfWarp] - first};
    Requests& requests = requestsOf(access.op, access.array->isShared());
    KnownCost& known = requests.known[(pattern.inSector / 4 + (pattern.lanes * 0x9E37'79B9 >> 28)) % 16];
    std::uint32_t differences = known.pattern != pattern;
    if (isScattered) {
        std::array<std::uint32_t, warpSize> distances;
        for (int lane = 0; lane < warpSize; ++lane) {
            distances[lane] = offsets[lane] - first;
            differences |= distances[lane] ^ known.distances[lane];
        }
        if (differences)
            known.distances = distances;
    }
    if (differences || requests.example.losesTo(known.rank, momentOf(warp))) {
        known.pattern = pattern;
        place = &known;
        return false;
    }
    add(requests, known.cost);
    return true;
}

void Tally::gather(const WarpAccess& access) {
    auto& [array, accesses] = m_gathered[access.array->isShared()];
    if (!array) {
        const Detail& detail = *access.op->detail;
        const bool takesTurns = detail.access == AccessKind::Atomic && m_next == Assembled::AsWritten;
        array = access.array;
        accesses.lanes = 0;
        accesses.use = takesTurns                          ? LaneAccesses::Use::Atomic
                       : detail.access == AccessKind::Read ? LaneAccesses::Use::Load
                                                           : LaneAccesses::Use::Store;
        accesses.bytes = std::max(widthOf(m_next), detail.accessBytes());
    }
    const std::int64_t start = startOf(*access.array);
    accesses.lanes |= access.lanes;
    for (const int lane : Lanes(access.lanes))
        accesses.places[lane] = (start + access.offsetOf(lane)) & -std::int64_t{accesses.bytes};
}

void Tally::countGathered(const Op* op, const Warp& warp, bool isShared, KnownCost* place) {
    const Array& array = *std::exchange(m_gathered[isShared].array, nullptr);
    const LaneAccesses& accesses = m_gathered[isShared].accesses;
    const RequestCost cost = isShared ? wavefrontCost(accesses) : sectorCost(accesses);
    const int rank = (cost.actual - cost.ideal) * 2 * warpSize + countOf(accesses.lanes);
    Requests& requests = requestsOf(op, isShared);
    add(requests, cost);
    if (place) {
        place->cost = cost;
        place->rank = rank;
    }
    if (!requests.example.losesTo(rank, momentOf(warp)))
        return;
    const Array& whole = array.whole ? *array.whole : array;
    std::vector<std::int64_t> offsets(warpSize);
    for (const int lane : Lanes(accesses.lanes))
        offsets[lane] = accesses.places[lane] - startOf(whole);
    requests.example = {.request = {.isShared = isShared,
                                    .isWrite = accesses.use != LaneAccesses::Use::Load,
                                    .bytes = accesses.bytes,
                                    .elementBytes = whole.facts.elementBytes,
                                    .block = warp.block->place(),
                                    .warp = warp.index,
                                    .lanes = accesses.lanes,
                                    .start = isShared ? startOf(whole) : 0,
                                    .offsets = std::move(offsets),
                                    .cost = cost.actual,
                                    .idealCost = cost.ideal},
                        .array = &whole,
                        .rank = rank,
                        .when = momentOf(warp)};
}

} // namespace kp::sim
