#pragma once

#include "sim/memory.h"
#include "sim/op.h"

namespace kp::sim {

class Block;

constexpr int halfWarp = warpSize / 2;

/// How the addresses in each half of a warp lie. Halves, since a block of 16 × 16 puts two rows into a warp.
enum class Shape : std::uint8_t { Contiguous, Broadcast, Scattered };

/// How an asynchronous copy has come to its end.
enum class Completion : std::uint8_t {
    None,
    ByWait,    ///< Its own thread has waited, and must tell the others as of any access.
    ByBarrier, ///< Some thread has passed the mbarrier that it reports to.
};

/// Lanes of a warp touch one array, within its bounds. The kind and size are in the operation's detail.
struct WarpAccess {
    const Op* op = nullptr;
    const Array* array = nullptr;
    Mask lanes = 0;
    Shape shape = Shape::Scattered;
    Completion completion = Completion::None; ///< Only the checks make such accesses, and only for themselves.
    std::uint8_t texelBytes = 0;              ///< Of a fetch, whose size only the texture knows.
    std::int64_t origin = 0;                  ///< Added to each offset.
    /// In bytes, by lane. Unless the shape is Scattered, only the first lane of each half has one.
    const std::uint32_t* offsets = nullptr;

    std::int64_t offsetOf(int lane) const {
        if (shape == Shape::Scattered)
            return origin + offsets[lane];
        return origin + offsets[lane & halfWarp] +
               (shape == Shape::Contiguous ? lane % halfWarp * op->detail->accessBytes() : 0);
    }
    std::int64_t offsetInWhole(int lane) const { return (array->whole ? array->offset : 0) + offsetOf(lane); }
    int bytes() const { return texelBytes ? texelBytes : op->detail->accessBytes(); }
};

/// The usual kind of WarpAccess, in few bytes: each half of the warp is contiguous or a broadcast. Only within an
/// AccessLog can it be scattered.
struct RegularAccess {
    const Op* op;
    const Region* region;
    std::array<std::uint32_t, 2> starts; ///< The offset of each half.
    Mask lanes;
    std::uint8_t warp;
    Shape shape;
    bool isWrite;
    std::uint8_t unused = 0; ///< In place of padding, so that two can be compared by their bytes.

    /// The result points into `offsets`.
    WarpAccess inFull(std::array<std::uint32_t, warpSize>& offsets) const {
        offsets[0] = starts[0];
        offsets[halfWarp] = starts[1];
        return {.op = op, .array = region->array, .lanes = lanes, .shape = shape, .offsets = offsets.data()};
    }
};

/// The free part of an observer's list of accesses. A warp appends to it where Region::loggedIn allows, and tells
/// nobody.
struct LogRoom {
    RegularAccess* next = nullptr;
    RegularAccess* end = nullptr;
};

/// Whether an operation's accesses are of the plain kind that may be logged.
inline bool isLoggable(const Traits& access) {
    return !access.isAsync && !access.isIncoherent && access.use != ValueUse::Guessing && access.scope == Scope::Device;
}

/// Which accesses an observer has to hear of. It has its verdict on the others already.
enum class Hearing : std::uint8_t { All, AllButAlikeShared, None };

/// Hears what the warps of one block do, before they do it. Override only what is needed.
class Observer {
public:
    virtual ~Observer() = default;

    /// Null for an observer that never sets Region::loggedIn.
    virtual LogRoom* logRoom() { return nullptr; }

    virtual void blockStarts(Block&) {}
    virtual void blockEnds(Block&) {}
    /// The block has been waiting for others for a long time, and may never end.
    virtual void blockStalls() {}
    /// The block has run for a while, and the clock is about to be looked at.
    virtual void blockPauses() {}
    /// It need not hear of a plain read once it has set Region::quietIn.
    virtual void access(Warp&, const WarpAccess&) {}
    /// Unless it is overridden, this calls access().
    virtual void regularAccess(Warp& warp, const RegularAccess& regular);
    /// A read through a texture.
    virtual void fetch(Warp&, const WarpAccess&) {}
    /// Every thread that is left has come to a barrier.
    virtual void barrier(Block&) {}
    /// Every block has come to a grid.sync(). Only the observer of the last hears of it.
    virtual void gridBarrier() {}
    virtual void warpSync(Warp&, Mask /*lanes*/) {}
    /// These two are of the running lanes.
    virtual void fence(Warp&, const Traits&) {}
    virtual void awaitCopies(Warp&, const Op&) {}
    /// Lanes come to, or leave, a barrier that only a part of the block takes part in.
    virtual void countedBarrier(Warp&, Mask /*lanes*/, unsigned /*barrier*/, bool /*isLeaving*/) {}
    /// Only in code that is decoded for the stepper or the estimate.
    virtual void probe(Warp&, const Op*) {}
    virtual void incident(Block&, const Incident&) {}
};

} // namespace kp::sim
