#include "sim/access.h"

#include "explain/field_path.h"
#include "sim/block.h"

#include <cstring>
#include <utility>

namespace kp::sim {

namespace {

using Cause = Incident::Cause;

struct Found {
    const Array* array = nullptr;
    std::int64_t offset = 0;
    int depth = 0;
};

Found find(const Warp& warp, Address address) {
    const Region& region = warp.regions[address >> regionShift & (regionCount - 1)];
    if (!region.array || (address ^ region.base) >> regionShift)
        return {.offset = static_cast<std::int64_t>(address)};
    Found found{region.array, static_cast<std::int64_t>(address - region.base)};
    if (const std::int64_t depth = (found.offset + (1 << (frameShift - 1))) >> frameShift; found.array->isInFrame) {
        found.depth =
            static_cast<int>(std::clamp<std::int64_t>(depth, 1, std::max<std::int64_t>(warp.frames.size(), 1)));
        found.offset -= std::int64_t{found.depth} << frameShift;
    }
    return found;
}

std::optional<Cause> refusal(const Warp& warp, const Found& found, int bytes, AccessKind access) {
    const Array* array = found.array;
    if (!array)
        return std::abs(found.offset >> 8) < std::int64_t{1} << 28 ? Cause::NullPointer : Cause::WildPointer;
    if (array->isFreed)
        return Cause::FreedPointer;
    if (found.offset < 0 || found.offset > array->facts.bytes - bytes)
        return Cause::OutsideArray;
    if ((array->base() + found.offset) & (bytes - 1))
        return Cause::Misaligned;
    const Allocation& layout = array->layout;
    if (layout.pitch != layout.columns && warp.block->grid().memory.guardsPadding() &&
        found.offset % (layout.pitch * layout.elementBytes) >= layout.columns * layout.elementBytes)
        return Cause::InPadding;
    if (access != AccessKind::Read && array->isReadOnly())
        return Cause::WriteToReadOnly;
    return std::nullopt;
}

std::size_t offsetInLocalMemory(const Warp& warp, const Found& found) {
    return warp.block->grid().code.startOfFrame(found.depth) + found.array->offset + found.offset;
}

/// A local array can lie in the frame of another kernel, or of a call that has not been made.
bool isBeyondFrames(const Warp& warp, const Found& found, std::size_t bytes) {
    return found.array->isLocal() &&
           divideRoundingUp<std::size_t>(offsetInLocalMemory(warp, found) + bytes, 4) * warpSize >
               warp.localMemory.size();
}

Place placeInArray(Warp& warp, int lane, const Found& found) {
    if (!found.array->isLocal())
        return {warp.hostOf(warp.regions[found.array->region]) + found.offset, false, 0};
    const std::size_t offset = offsetInLocalMemory(warp, found);
    return {reinterpret_cast<std::byte*>(&warp.localMemory[offset / 4 * warpSize + lane]), true,
            static_cast<unsigned>(offset % 4)};
}

/// Nothing where the lane has faulted instead.
std::optional<Place> placeFor(const Op* op, Warp& warp, int lane, const Found& found, int bytes, AccessKind access) {
    const Array* array = found.array;
    const std::optional<Cause> cause = refusal(warp, found, bytes, access);
    if (array && !cause && !isBeyondFrames(warp, found, bytes))
        return placeInArray(warp, lane, found);
    warp.fault(op, laneBit(lane),
               {.cause = cause.value_or(Cause::WildPointer),
                .array = array ? array->facts : ArrayFacts{},
                .offset = found.offset,
                .accessBytes = bytes});
    return std::nullopt;
}

/// The usual case of locate(): all lanes stay within one array that Region lets vector code touch.
bool locateInOneArray(const Op* op, Warp& warp, const LaneAddresses& addresses, LanePlaces& places) {
    const Detail& detail = *op->detail;
    const Mask lanes = warp.mask & warp.live;
    if (lanes == 0)
        return false;
    const Region& region = warp.regions[addresses[std::countr_zero(lanes)] >> regionShift & (regionCount - 1)];
    const Address bytes = detail.access == AccessKind::Read ? region.readableBytes : region.writableBytes;
    const Address size = detail.accessBytes();
    std::byte* host = warp.hostOf(region);
    alignas(64) std::array<std::uint32_t, warpSize> offsets{};
    for (const int lane : Lanes(lanes)) {
        const Address offset = addresses[lane] - region.base;
        if (bytes < size || offset > bytes - size || (addresses[lane] & (size - 1)) != 0)
            return false;
        offsets[lane] = static_cast<std::uint32_t>(offset);
        places[lane] = {host + offset, false, 0};
    }
    if (warp.observer)
        warp.observer->access(warp, {.op = op, .array = region.array, .lanes = lanes, .offsets = offsets.data()});
    return true;
}

/// Another core may be polling these bytes, and must never see half of them. A copy of a constant size is one move.
bool copyInOnePiece(void* to, const void* from, std::size_t bytes) {
    switch (bytes) {
    case 2: std::memcpy(to, from, 2); return true;
    case 4: std::memcpy(to, from, 4); return true;
    case 8: std::memcpy(to, from, 8); return true;
    default: return false;
    }
}

} // namespace

std::byte* Place::byteAt(std::size_t offset) const {
    const std::size_t at = m_byteInWord + offset;
    return m_isInterleaved ? m_host + at / 4 * bytesOf(Width::Word) + at % 4 : m_host + offset;
}

void Place::read(void* to, std::size_t bytes) const {
    if (!m_isInterleaved && copyInOnePiece(to, m_host, bytes))
        return;
    for (std::size_t done = 0; done + 4 <= bytes; done += 4)
        std::memcpy(static_cast<std::byte*>(to) + done, byteAt(done), 4);
    for (std::size_t done = 0; bytes < 4 && done < bytes; ++done)
        static_cast<std::byte*>(to)[done] = *byteAt(done);
}

void Place::write(const void* from, std::size_t bytes) const {
    if (!m_isInterleaved && copyInOnePiece(m_host, from, bytes))
        return;
    for (std::size_t done = 0; done + 4 <= bytes; done += 4)
        std::memcpy(byteAt(done), static_cast<const std::byte*>(from) + done, 4);
    for (std::size_t done = 0; bytes < 4 && done < bytes; ++done)
        *byteAt(done) = static_cast<const std::byte*>(from)[done];
}

void Place::readRange(std::span<std::byte> to) const {
    if (!m_isInterleaved)
        std::memcpy(to.data(), m_host, to.size());
    for (std::size_t at = 0; m_isInterleaved && at < to.size(); ++at)
        to[at] = *byteAt(at);
}

std::optional<Incident> refusalOfRange(const Warp& warp, Address address, std::size_t bytes) {
    const Found found = find(warp, address);
    std::optional<Cause> cause = refusal(warp, found, 1, AccessKind::Read);
    if (found.array && !cause && std::cmp_greater(bytes, found.array->facts.bytes - found.offset))
        cause = Cause::OutsideArray;
    if (found.array && !cause && isBeyondFrames(warp, found, bytes))
        cause = Cause::WildPointer;
    if (!cause)
        return std::nullopt;
    return Incident{.cause = *cause,
                    .array = found.array ? found.array->facts : ArrayFacts{},
                    .offset = found.offset,
                    .furthestOffset = static_cast<std::int64_t>(found.offset + bytes)};
}

Place startOfRange(Warp& warp, Address address, int lane) {
    const Found found = find(warp, address);
    return found.array ? placeInArray(warp, lane, found) : Place();
}

LaneAddresses addressesOf(const Op* op, const Warp& warp) {
    LaneAddresses addresses;
    const int form = op->detail->access == AccessKind::Atomic ? 0 : op->detail->mode.variant;
    for (int lane = 0; lane < warpSize; ++lane) {
        addresses[lane] = lanesAt<Address>(warp.registers, op->a)[lane] + op->immediate;
        if (form & isIndexed)
            addresses[lane] += scaledIndex(lanesAt<std::uint32_t>(warp.registers, op->b)[lane], form);
    }
    return addresses;
}

void followLocal(const Op* op, Warp& warp, const Array& array, std::int64_t offset, Mask lanes, int depth) {
    if (!array.startsUnset && !warp.unset)
        return;
    const Detail& detail = *op->detail;
    const std::size_t position = offsetInLocalMemory(warp, {&array, offset, depth});
    if (position + detail.accessBytes() > warp.localWritten.size())
        return;
    if (warp.unset)
        return warp.unset->accessLocal(op, {warp, std::countr_zero(lanes), array, offset, position}, lanes);
    const std::span written = std::span(warp.localWritten).subspan(position, detail.accessBytes());
    Mask unset = 0;
    for (std::size_t byte = 0; detail.access != AccessKind::Write && byte < written.size(); ++byte) {
        if (const Mask unwritten = lanes & ~written[byte]; unwritten && !isPadding(*array.type, offset + byte))
            unset |= unwritten;
    }
    if (unset)
        warp.meetUnset(op, unset, {.cause = Cause::UninitializedRead, .array = array.facts, .offset = offset});
    for (Mask& writers : detail.access == AccessKind::Read ? std::span<Mask>() : written)
        writers |= lanes;
}

void locate(const Op* op, Warp& warp, const LaneAddresses& addresses, LanePlaces& places) {
    if (locateInOneArray(op, warp, addresses, places))
        return;
    std::array<Found, warpSize> found;
    for (const int lane : Lanes(warp.mask)) {
        found[lane] = find(warp, addresses[lane]);
        places[lane] =
            placeFor(op, warp, lane, found[lane], op->detail->accessBytes(), op->detail->access).value_or(Place());
        if (warp.observer && (warp.live & laneBit(lane)) && found[lane].array->isLocal())
            followLocal(op, warp, *found[lane].array, found[lane].offset, laneBit(lane), found[lane].depth);
    }
    for (Mask left = warp.observer ? warp.mask & warp.live : 0; left;) {
        const Found& first = found[std::countr_zero(left)];
        alignas(64) std::array<std::uint32_t, warpSize> offsets{};
        WarpAccess access{
            .op = op, .array = first.array, .origin = first.offset & -largestFastArray, .offsets = offsets.data()};
        for (const int lane : Lanes(left)) {
            if (found[lane].array == first.array && (found[lane].offset & -largestFastArray) == access.origin) {
                access.lanes |= laneBit(lane);
                offsets[lane] = static_cast<std::uint32_t>(found[lane].offset - access.origin);
            }
        }
        left &= ~access.lanes;
        warp.observer->access(warp, access);
    }
}

bool readForLane(const Op* op, Warp& warp, int lane, Address address, void* to, int bytes) {
    const Found found = find(warp, address);
    const std::optional<Place> place = placeFor(op, warp, lane, found, bytes, AccessKind::Read);
    if (place)
        place->read(to, bytes);
    if (place && warp.unset)
        warp.unset->print(op, {warp, lane, *found.array, found.offset, offsetInLocalMemory(warp, found)}, bytes);
    return place.has_value();
}

const Op* loadCarefully(const Op* op, Registers registers, Warp& warp) {
    const Detail& detail = *op->detail;
    const int size = detail.componentBytes;
    LanePlaces places;
    locate(op, warp, addressesOf(op, warp), places);
    for (const int lane : Lanes(warp.mask & warp.live)) {
        std::array<std::byte, 64> bytes;
        places[lane].read(bytes.data(), detail.accessBytes());
        for (int component = 0; component < detail.components; ++component) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &bytes[component * size], 8);
            bits <<= 64 - 8 * size;
            writeLane(registers, detail.results[component], lane,
                      detail.isSigned ? static_cast<std::int64_t>(bits) >> (64 - 8 * size) : bits >> (64 - 8 * size));
        }
    }
    return warp.proceed(op);
}

const Op* storeCarefully(const Op* op, Registers registers, Warp& warp) {
    const Detail& detail = *op->detail;
    const std::span values = std::span(detail.operands).last(detail.components);
    LanePlaces places;
    locate(op, warp, addressesOf(op, warp), places);
    for (const int lane : Lanes(warp.mask & warp.live)) {
        std::array<std::byte, 64> bytes;
        for (int component = 0; component < detail.components; ++component) {
            const std::uint64_t bits = readLane(registers, values[component], lane);
            std::memcpy(&bytes[component * detail.componentBytes], &bits, 8);
        }
        places[lane].write(bytes.data(), detail.accessBytes());
    }
    return warp.proceed(op);
}

} // namespace kp::sim
