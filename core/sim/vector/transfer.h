#pragma once

#include "sim/vector/chunk.h"

// Loads and stores whose lanes all stay within one array. Anything else goes to sim/access.h.
namespace kp::sim {
namespace {

/// Checks the running lanes' accesses of `size` bytes, and leaves their offsets in the warp. Null if any is unusual.
template <bool IsIndexed, bool IsWrite>
KERNELPAD_INLINE const Region* locateAll(const Op* op, Registers registers, Warp& warp, U32 size) {
    const U64* addresses = lanesAt<U64>(registers, op->a);
    const Address first = addresses[IsIndexed ? 0 : __builtin_ctz(warp.mask)];
    const Region& region = warp.regions[first >> regionShift & (regionCount - 1)];
    const U32 bytes = IsWrite ? region.writableBytes : region.readableBytes;
    const Address start = first + op->immediate - region.base;
    if (bytes < size || (IsIndexed && start + regionLowWord >= 2 * Address{regionLowWord}))
        return nullptr;

    const auto base = static_cast<U32>(region.base);
    const auto immediate = static_cast<U32>(op->immediate);
    const auto high = static_cast<U32>(region.base >> 32);
    const U32* indexLanes = lanesAt<U32>(registers, op->b);
    // An index must be small enough for 32 bits to hold its offset.
    const int shift = op->form & indexShiftMask;
    const U32 reachBelow = op->form & indexIsSigned ? regionLowWord >> shift : 0;
    Mask fine = 0;
    for (int lane = 0; lane < warpSize; lane += chunkLanes) {
        Chunk offsets;
        Mask inRange = 0;
        if constexpr (IsIndexed) {
            const Chunk indices = loadChunk(indexLanes + lane);
            offsets = (indices << shift) + static_cast<U32>(start);
            inRange = below(indices + reachBelow, splat(reachBelow + (2 * regionLowWord >> shift))) &
                      equal((offsets + base) & (size - 1), Chunk{});
        } else {
            const Chunk low = wordsOf<0>(addresses + lane) + immediate;
            offsets = low - base;
            inRange = equal((wordsOf<1>(addresses + lane) ^ high) | (low & (size - 1)), Chunk{});
        }
        fine |= (inRange & below(offsets, splat(bytes - size + 1))) << lane;
        storeChunk(&warp.offsets[lane], offsets);
    }
    return warp.mask & ~fine ? nullptr : &region;
}

[[gnu::noinline]] void announce(const Op* op, const Region& region, Warp& warp) {
    warp.observer->access(warp, {.op = op, .array = region.array, .lanes = warp.mask, .offsets = warp.offsets.data()});
}

/// The row of local memory where all running lanes access whole words of the same variable; else null.
template <bool IsIndexed> KERNELPAD_INLINE U32* commonLocalRow(const Op* op, Registers registers, Warp& warp) {
    const U64* addresses = lanesAt<U64>(registers, op->a);
    const int leader = __builtin_ctz(warp.mask);
    const Array* array = warp.regions[addresses[leader] >> regionShift & (regionCount - 1)].array;
    if (!array || !array->isLocal() || array->isInFrame || op->detail->componentBytes < 4)
        return nullptr;
    Address address = addresses[leader] + op->immediate;
    Mask same = 0;
    if constexpr (IsIndexed) {
        const U32* indices = lanesAt<U32>(registers, op->b);
        same = lanesWhere([&](int lane) { return indices[lane] == indices[leader]; });
        address += scaledIndex(indices[leader], op->form);
    } else {
        same = lanesWhere([&](int lane) { return addresses[lane] == addresses[leader]; });
    }
    const Address size = op->detail->accessBytes();
    const Address offset = address - array->base();
    const auto bytes = static_cast<Address>(array->facts.bytes);
    const bool fits = offset < bytes && size <= bytes - offset && (address & (size - 1)) == 0 &&
                      (array->offset + bytes) / 4 * warpSize <= warp.localMemory.size();
    if (!fits || (warp.mask & ~same) != 0)
        return nullptr;
    if (warp.observer)
        followLocal(op, warp, *array, static_cast<std::int64_t>(offset), warp.mask);
    return &warp.localMemory[(array->offset + offset) / 4 * warpSize];
}

template <bool IsIndexed> [[gnu::noinline]] const Op* loadElsewhere(const Op* op, Registers registers, Warp& warp) {
    const U32* row = commonLocalRow<IsIndexed>(op, registers, warp);
    if (!row)
        return loadCarefully(op, registers, warp);
    for (const Slot& slot : op->detail->results) {
        if (slot.width == Width::Word)
            writeLanes(lanesAt<U32>(registers, slot.offset), warp.writable | op->spare,
                       [row](int lane) { return row[lane]; });
        else
            writeLanes(lanesAt<U64>(registers, slot.offset), warp.writable | op->spare,
                       [row](int lane) { return packed(row[lane], row[warpSize + lane]); });
        row += bytesOf(slot.width) / 4;
    }
    return op + 1;
}

template <bool IsIndexed> [[gnu::noinline]] const Op* storeElsewhere(const Op* op, Registers registers, Warp& warp) {
    U32* row = commonLocalRow<IsIndexed>(op, registers, warp);
    if (!row)
        return storeCarefully(op, registers, warp);
    for (const Slot& slot : std::span(op->detail->operands).subspan(1 + IsIndexed)) {
        const U32* words = lanesAt<U32>(registers, slot.offset);
        const U64* wides = lanesAt<U64>(registers, slot.offset);
        if (slot.width == Width::Word) {
            writeLanes(row, warp.mask, [words](int lane) { return words[lane]; });
        } else {
            writeLanes(row, warp.mask, [wides](int lane) { return static_cast<U32>(wides[lane]); });
            writeLanes(row + warpSize, warp.mask, [wides](int lane) { return highWord(wides[lane]); });
        }
        row += bytesOf(slot.width) / 4;
    }
    return op + 1;
}

template <class T> KERNELPAD_INLINE T valueAt(const std::byte* host) {
    T value;
    std::memcpy(&value, host, sizeof value);
    return value;
}

template <class T> KERNELPAD_INLINE void putAt(std::byte* host, T value) { std::memcpy(host, &value, sizeof value); }

template <class T> KERNELPAD_INLINE void gather(Stored<T>* to, const std::byte* host, const U32* offsets, Mask lanes) {
    if (lanes == allLanes) {
        for (int lane = 0; lane < warpSize; ++lane)
            to[lane] = toStored(valueAt<T>(host + offsets[lane]));
        return;
    }
    for (const int lane : Lanes(lanes))
        to[lane] = toStored(valueAt<T>(host + offsets[lane]));
}

template <class T>
KERNELPAD_INLINE void scatter(std::byte* host, const U32* offsets, const Stored<T>* from, Mask lanes) {
    for (const int lane : Lanes(lanes))
        putAt(host + offsets[lane], static_cast<T>(from[lane]));
}

template <class T, bool IsIndexed>
[[gnu::noinline]] const Op* loadScattered(const Op* op, Registers registers, Warp& warp) {
    const Detail& detail = *op->detail;
    const Region* region = locateAll<IsIndexed, false>(op, registers, warp, detail.accessBytes());
    if (!region)
        return loadElsewhere<IsIndexed>(op, registers, warp);
    if (warp.observer && !Region::holds(region->quietIn, warp.serial) && !warp.goesUnheard(detail, *region))
        announce(op, *region, warp);
    const std::byte* host = warp.hostOf(*region);
    for (const Slot& slot : detail.results)
        gather<T>(lanesAt<Stored<T>>(registers, slot.offset), std::exchange(host, host + sizeof(T)),
                  warp.offsets.data(), warp.mask);
    return op + 1;
}

template <class T, bool IsIndexed>
[[gnu::noinline]] const Op* storeScattered(const Op* op, Registers registers, Warp& warp) {
    const Detail& detail = *op->detail;
    const Region* region = locateAll<IsIndexed, true>(op, registers, warp, detail.accessBytes());
    if (!region)
        return storeElsewhere<IsIndexed>(op, registers, warp);
    if (warp.observer && !warp.goesUnheard(detail, *region))
        announce(op, *region, warp);
    std::byte* host = warp.hostOf(*region);
    for (const Slot& slot : std::span(detail.operands).subspan(1 + IsIndexed))
        scatter<T>(std::exchange(host, host + sizeof(T)), warp.offsets.data(),
                   lanesAt<Stored<T>>(registers, slot.offset), warp.mask);
    return op + 1;
}

/// Whether in each half of the warp every lane holds `Step` more than the one before. Lanes that do not run count
/// too: that is quicker to test, and they mostly carry on the pattern.
template <int Step, class T> KERNELPAD_INLINE bool advancesBy(const T* lanes) {
    Chunk differences{};
    for (int half = 0; half < warpSize; half += halfWarp) {
        const Chunk first = sizeof(T) == 8 ? (Chunk)(WideChunk{} + lanes[half]) : splat(lanes[half]);
        // A carry out of a pointer's low word fails the test, and no valid pointer has one.
        for (std::size_t lane = 0; lane < halfWarp; lane += sizeof(Chunk) / sizeof(T))
            differences |=
                loadChunk(lanes + half + lane) ^ (Step == 0 ? first : first + loadChunk(&laneSteps<T, Step>[lane]));
    }
    return isZero(differences);
}

template <bool IsIndexed> KERNELPAD_INLINE bool looksContiguous(const Op* op, Registers registers) {
    if constexpr (IsIndexed)
        return lanesAt<U32>(registers, op->b)[0] != lanesAt<U32>(registers, op->b)[1];
    else
        return lanesAt<U64>(registers, op->a)[0] != lanesAt<U64>(registers, op->a)[1];
}

/// Finds the offsets at which the halves of a warp start. Null unless the access has that shape, and is in order.
template <int Size, bool IsIndexed, bool IsWrite, bool IsContiguous>
KERNELPAD_INLINE const Region* locateHalves(const Op* op, Registers registers, const Warp& warp, Address& first,
                                            Address& second) {
    const U64* addresses = lanesAt<U64>(registers, op->a);
    const Region& region = warp.regions[addresses[0] >> regionShift & (regionCount - 1)];
    if constexpr (IsIndexed) {
        const U32* indices = lanesAt<U32>(registers, op->b);
        const int shift = IsContiguous ? std::countr_zero<unsigned>(Size) : op->form & indexShiftMask;
        // Small indices mean the same whether signed or not, and cannot wrap around within a half.
        if (!advancesBy<IsContiguous>(indices) || (indices[0] | indices[halfWarp]) >> 30 ||
            (op->form & indexShiftMask) != shift)
            return nullptr;
        first = addresses[0] + op->immediate + (Address{indices[0]} << shift);
        second = addresses[0] + op->immediate + (Address{indices[halfWarp]} << shift);
    } else {
        if (!advancesBy<IsContiguous ? Size : 0>(addresses))
            return nullptr;
        first = addresses[0] + op->immediate;
        second = addresses[halfWarp] + op->immediate;
    }
    if ((first | second) & (Size - 1))
        return nullptr;
    first -= region.base;
    second -= region.base;
    const S64 lastStart =
        S64{IsWrite ? region.writableBytes : region.readableBytes} - (IsContiguous ? halfWarp * Size : Size);
    return static_cast<S64>(first | second | (lastStart - first) | (lastStart - second)) < 0 ? nullptr : &region;
}

template <bool IsContiguous>
KERNELPAD_INLINE void announce(const Op* op, const Region& region, Address first, Address second, Warp& warp) {
    warp.announce(op, region, {static_cast<U32>(first), static_cast<U32>(second)}, warp.mask,
                  IsContiguous ? Shape::Contiguous : Shape::Broadcast);
}

template <class T> KERNELPAD_INLINE void loadHalf(Stored<T>* lanes, const std::byte* host, bool isContiguous) {
    if (!isContiguous) {
        const Stored<T> value = toStored(valueAt<T>(host));
        for (int lane = 0; lane < halfWarp; ++lane)
            lanes[lane] = value;
    } else if constexpr (sizeof(T) >= 4) {
        constexpr int lanesPerChunk = sizeof(Chunk) / sizeof(T);
        for (int lane = 0; lane < halfWarp; lane += lanesPerChunk)
            storeChunk(lanes + lane, loadChunk(host + lane * sizeof(T)));
    } else {
        KERNELPAD_INDEPENDENT_LANES
        for (int lane = 0; lane < halfWarp; ++lane)
            lanes[lane] = toStored(valueAt<T>(host + lane * sizeof(T)));
    }
}

template <class T> [[gnu::noinline]] const Op* keepLoaded(const Op* op, Registers registers, Warp& warp) {
    const auto* loaded = reinterpret_cast<const T*>(warp.staging.data());
    writeLanes(lanesAt<T>(registers, op->result), warp.mask, [loaded](int lane) { return loaded[lane]; });
    return continueAt(op + 1, registers, warp);
}

template <class T, bool IsIndexed, bool IsObserved, bool IsContiguous>
[[gnu::noinline]] const Op* loadHalves(const Op* op, Registers registers, Warp& warp) {
    Address first = 0;
    Address second = 0;
    const Region* region = locateHalves<sizeof(T), IsIndexed, false, IsContiguous>(op, registers, warp, first, second);
    if (!region) [[unlikely]]
        return loadScattered<T, IsIndexed>(op, registers, warp);
    if (IsObserved && !Region::holds(region->quietIn, warp.serial))
        announce<IsContiguous>(op, *region, first, second, warp);
    const std::byte* host = warp.hostOf(*region);
    const bool isWhole = (warp.writable | op->spare) == allLanes;
    auto* lanes =
        isWhole ? lanesAt<Stored<T>>(registers, op->result) : reinterpret_cast<Stored<T>*>(warp.staging.data());
    loadHalf<T>(lanes, host + first, IsContiguous);
    loadHalf<T>(lanes + halfWarp, host + second, IsContiguous);
    return isWhole ? continueAt(op + 1, registers, warp) : keepLoaded<Stored<T>>(op, registers, warp);
}

template <class T, bool IsIndexed, bool IsObserved> const Op* load(const Op* op, Registers registers, Warp& warp) {
    return looksContiguous<IsIndexed>(op, registers) ? loadHalves<T, IsIndexed, IsObserved, true>(op, registers, warp)
                                                     : loadHalves<T, IsIndexed, IsObserved, false>(op, registers, warp);
}

template <class T> KERNELPAD_INLINE void storeHalf(std::byte* host, const Stored<T>* lanes, Mask running) {
    if (running == allLanes >> halfWarp) {
        KERNELPAD_INDEPENDENT_LANES
        for (int lane = 0; lane < halfWarp; ++lane)
            putAt(host + lane * sizeof(T), static_cast<T>(lanes[lane]));
#if KERNELPAD_VECTOR_BYTES == 64
    } else if (sizeof(T) == 4) {
        _mm512_mask_storeu_epi32(host, running, (__m512i)loadChunk(lanes));
#endif
    } else { // The other lanes' memory must not be touched: another core may be writing it.
        for (const int lane : Lanes(running))
            putAt(host + lane * sizeof(T), static_cast<T>(lanes[lane]));
    }
}

template <class T, bool IsIndexed, bool IsObserved> const Op* store(const Op* op, Registers registers, Warp& warp) {
    Address first = 0;
    Address second = 0;
    const Region* region = locateHalves<sizeof(T), IsIndexed, true, true>(op, registers, warp, first, second);
    if (!region) [[unlikely]]
        return storeScattered<T, IsIndexed>(op, registers, warp);
    if constexpr (IsObserved)
        announce<true>(op, *region, first, second, warp);
    std::byte* host = warp.hostOf(*region);
    const auto* lanes = lanesAt<Stored<T>>(registers, IsIndexed ? op->c : op->b);
    const Mask running = warp.mask;
    storeHalf<T>(host + first, lanes, running & allLanes >> halfWarp);
    storeHalf<T>(host + second, lanes + halfWarp, running >> halfWarp);
    return continueAt(op + 1, registers, warp);
}

template <class T, bool IsIndexed> Handler chooseAccess(const Traits& traits, bool isObserved) {
    using Bits = Unsigned<T>;
    if (traits.access == AccessKind::Write)
        return traits.components > 1 ? storeScattered<Bits, IsIndexed>
               : isObserved          ? store<Bits, IsIndexed, true>
                                     : store<Bits, IsIndexed, false>;
    return traits.components > 1 ? loadScattered<T, IsIndexed>
           : isObserved          ? load<T, IsIndexed, true>
                                 : load<T, IsIndexed, false>;
}

template <class T> Handler chooseAccess(const Traits& traits, bool isObserved) {
    return traits.mode.variant & isIndexed ? chooseAccess<T, true>(traits, isObserved)
                                           : chooseAccess<T, false>(traits, isObserved);
}

Handler accessHandler(const Traits& traits, bool isObserved) {
    switch (traits.componentBytes) {
    case 1: return traits.isSigned ? chooseAccess<S8>(traits, isObserved) : chooseAccess<U8>(traits, isObserved);
    case 2: return traits.isSigned ? chooseAccess<S16>(traits, isObserved) : chooseAccess<U16>(traits, isObserved);
    case 4: return chooseAccess<U32>(traits, isObserved);
    default: return chooseAccess<U64>(traits, isObserved);
    }
}

} // namespace
} // namespace kp::sim
