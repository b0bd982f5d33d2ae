// How unset values go from memory to registers and back.
#include "explain/field_path.h"
#include "sim/block.h"
#include "sim/unset/followers.h"
#include "sim/unset/tracker.h"

namespace kp::sim {

namespace {

bool isGlobal(const Array& array) { return !array.isLocal() && !array.isShared(); }

/// The registers that a store or an atomic takes its values from.
std::span<const Slot> valuesOf(const Detail& detail) {
    return std::span(detail.operands).last(detail.access == AccessKind::Atomic ? 2 : detail.components);
}

/// The compiler marks only some loads of padding, and the type is known only of variables.
std::uint64_t paddingBitsOf(const Detail& detail, const LaneLocation& start, int firstByte, int bytes) {
    const Type* type = start.array.type.get();
    std::uint64_t bits = 0;
    for (int byte = firstByte; byte < firstByte + bytes; ++byte) {
        if (detail.paddingBytes >> byte & 1 || (type && isPadding(*type, start.offset + byte)))
            bits |= bitsOfBytes(1) << 8 * (byte - firstByte);
    }
    return bits;
}

} // namespace

void UnsetTracker::access(Warp& warp, const WarpAccess& access) {
    const Op* op = access.op;
    const AccessKind kind = op->detail->access;
    const auto locationOf = [&](int lane) { return LaneLocation{warp, lane, *access.array, access.offsetOf(lane)}; };
    const Mask storesUnset = kind == AccessKind::Read ? 0 : unsetValueLanes(warp, op) & access.lanes;
    if (kind == AccessKind::Write) {
        m_memory.storeSet(access);
        for (const int lane : Lanes(storesUnset))
            store(op, locationOf(lane));
    } else if ((kind == AccessKind::Read && isExplained(op)) || (!storesUnset && m_memory.isAllSet(access))) {
        // The usual read or atomic, which brings nothing unset into a register.
        if (warp.holdsUnset)
            setResults(warp, op, access.lanes);
    } else {
        for (const int lane : Lanes(access.lanes)) {
            if (kind == AccessKind::Read) {
                load(op, locationOf(lane), access.bytes());
                continue;
            }
            WarpAccess ofLane = access;
            ofLane.lanes = laneBit(lane);
            update(op, locationOf(lane), [&] { m_memory.storeSet(ofLane); });
        }
    }
    flushReport();
}

void UnsetTracker::accessLocal(const Op* op, const LaneLocation& location, Mask lanes) {
    Warp& warp = location.warp;
    const int bytes = op->detail->accessBytes();
    const AccessKind kind = op->detail->access;
    const auto locationOf = [&](int lane) {
        return LaneLocation{warp, lane, location.array, location.offset, location.localPosition};
    };
    if (kind == AccessKind::Write) {
        m_memory.storeSet(location, bytes, lanes);
        for (const int lane : Lanes(unsetValueLanes(warp, op) & lanes))
            store(op, locationOf(lane));
    } else if (kind == AccessKind::Atomic) {
        for (const int lane : Lanes(lanes))
            update(op, locationOf(lane), [&] { m_memory.storeSet(location, bytes, laneBit(lane)); });
    } else if (!m_memory.isAllSet(location, bytes, lanes)) {
        for (const int lane : Lanes(lanes))
            load(op, locationOf(lane), bytes);
    } else if (warp.holdsUnset) {
        setResults(warp, op, lanes);
    }
    flushReport();
}

void UnsetTracker::print(const Op* op, const LaneLocation& location, int bytes) {
    if (const UnsetValue value = read(op, location, 0, bytes); value.bits)
        report(location.warp, op, location.lane, value, Outcome::Printed);
    flushReport();
}

Mask UnsetTracker::unsetValueLanes(const Warp& warp, const Op* op) const {
    return warp.holdsUnset && isFollowedAccess(op) ? unsetLanes(warp, valuesOf(*op->detail)) : 0;
}

UnsetValue UnsetTracker::read(const Op* op, const LaneLocation& start, int firstByte, int bytes) {
    const LaneLocation location = start + firstByte;
    UnsetValue value = m_memory.storedAt(location, bytes);
    std::uint64_t unwritten = m_memory.unwrittenBits(location, bytes);
    if (unwritten != 0 || value.bits != 0) {
        const std::uint64_t padding = paddingBitsOf(*op->detail, start, firstByte, bytes);
        unwritten &= ~padding;
        value.bits &= ~padding;
    }
    if (unwritten == 0 || isExplained(op))
        return value;
    // A loop may sum thousands of these for one report, so once it is reported, each uses up some of the allowance.
    if (const auto reported = m_reports.find(op); reported != m_reports.end())
        ++reported->second;
    const LaneLocation firstUnset = location + std::countr_zero(unwritten) / 8;
    // A buffer of bytes is also what a library keeps its structs in, and what is cast to any other type.
    const bool isPlainByte =
        location.array.facts.elementBytes == 1 && op->detail->accessBytes() == 1 && !isLibrarysOwn(op);
    const UnsetOrigin origin{.op = op,
                             .array = &location.array,
                             .offset = firstUnset.offset,
                             .line = location.warp.lineOf(op, location.lane),
                             .thread = static_cast<std::int16_t>(location.warp.index * warpSize + location.lane),
                             .isPartOfStruct = !isPlainByte && m_memory.isPartOfStruct(firstUnset)};
    // The types in a library's own storage are not known, so this may be padding.
    if (origin.isPartOfStruct && isLibrarysOwn(op))
        return value;
    return {value.bits | unwritten, origin, value.isCopy};
}

void UnsetTracker::load(const Op* op, const LaneLocation& location, int bytes) {
    const Detail& detail = *op->detail;
    // What a texture unit or a library's kernel makes of a value is not followed, and a flag is there to be tested.
    const bool mattersAtOnce =
        !isFollowedAccess(op) || (isLibrarysOwn(op) && isGlobal(location.array)) || detail.isRelaxed;
    if (mattersAtOnce) {
        UnsetValue value;
        for (int done = 0; done < bytes && value.bits == 0; done += 8)
            value = read(op, location, done, std::min(bytes - done, 8));
        if (value.bits)
            report(location.warp, op, location.lane, value, Outcome::Unknown);
        return setResults(location.warp, op, laneBit(location.lane));
    }
    const int size = detail.componentBytes;
    for (int component = 0; component < detail.components; ++component) {
        UnsetValue value = read(op, location, component * size, size);
        // The copies of an unset sign bit are unset.
        // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): a load has at least one byte.
        if (detail.isSigned && value.bits >> (8 * size - 1))
            value.bits |= ~bitsOfBytes(size);
        put(location.warp, detail.results[component], location.lane, value);
    }
}

void UnsetTracker::store(const Op* op, const LaneLocation& location) {
    const Detail& detail = *op->detail;
    for (int component = 0; component < detail.components; ++component)
        storeValue(op, location + component * detail.componentBytes,
                   m_warps[location.warp.index].registers.at(valuesOf(detail)[component], location.lane));
}

void UnsetTracker::storeValue(const Op* op, const LaneLocation& location, UnsetValue value) {
    const int size = op->detail->componentBytes;
    value.bits &= bitsOfBytes(size);
    if (value.bits == 0)
        return;
    if (!isGlobal(location.array))
        return m_memory.storeUnset(location, size, value);

    // A struct may be moved about before all its fields are set. The fields then stay unset in their new place.
    const UnsetOrigin& origin = value.origin;
    const bool isPartlySet = value.bits != bitsOfBytes(size);
    const bool copiesByteByByte = size == 1 && origin.array && origin.array->facts.elementBytes > 1;
    const bool mayHoldStructs = location.array.facts.elementBytes != size || copiesByteByByte;
    const bool isCopyOfStruct = origin.isPartOfStruct && (mayHoldStructs || isPartlySet);
    // To set a bit field, a thread loads its word and stores it back, with the other bits as unset as they were.
    const bool goesBack =
        origin.array == &location.array && origin.offset >= location.offset && origin.offset < location.offset + size;
    const bool setsBitField = goesBack && isPartlySet;
    if (!value.isCopy || !(isCopyOfStruct || setsBitField))
        return report(location.warp, op, location.lane, value, Outcome::Stored);
    m_memory.storeUnset(location, size, value);
    // A field of the user's own variable was more likely forgotten than left for later, and gets a warning.
    if (origin.array->type && !pathTo(*origin.array->type, origin.offset).isOftenUnset)
        report(location.warp, op, location.lane, value, Outcome::Stored, true);
}

void UnsetTracker::update(const Op* op, const LaneLocation& location, const std::function<void()>& markSet) {
    const Detail& detail = *op->detail;
    UnsetValue old = read(op, location, 0, detail.componentBytes);
    UnsetValue given;
    for (const Slot slot : unsetValueLanes(location.warp, op) ? valuesOf(detail) : std::span<const Slot>())
        given = given.bits ? given : m_warps[location.warp.index].registers.at(slot, location.lane);
    // Nothing remembers where a value in global memory came from, and a barrier's word is there to be tested.
    if (old.bits && !detail.overwrites && (isGlobal(location.array) || detail.releases))
        report(location.warp, op, location.lane, std::exchange(old, {}), Outcome::Unknown);
    markSet();
    // The new value is wholly unset if it is made from anything unset. The thread gets the old one.
    const UnsetValue& cause = old.bits && !detail.overwrites ? old : given;
    if (cause.bits)
        storeValue(op, location, {~std::uint64_t{0}, cause.origin, false});
    if (!detail.results.empty())
        put(location.warp, detail.results[0], location.lane, old);
}

} // namespace kp::sim
