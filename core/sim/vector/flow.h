#pragma once

#include "sim/vector/chunk.h"

namespace kp::sim {
namespace {

[[gnu::noinline]] const Op* meetOthers(const Op* target, Registers, Warp& warp) {
    warp.add({target, warp.mask, warp.depth});
    return warp.fuel > 0 ? warp.runNext() : nullptr;
}

KERNELPAD_INLINE const Op* jumpBy(std::int32_t distance, const Op* op, Registers registers, Warp& warp) {
    const Op* target = op->at(distance);
    if (distance <= 0 ? --warp.fuel <= 0 : target >= warp.reconvergence)
        return meetOthers(target, registers, warp);
    return continueAt(target, registers, warp);
}

[[gnu::noinline]] const Op* diverge(const Op* op, Registers registers, Warp& warp, Mask taking) {
    auto nearer = op->immediate;
    auto further = static_cast<std::int32_t>(op->result);
    if (further < nearer) {
        std::swap(nearer, further);
        taking ^= warp.mask;
    }
    const Op* later = op->at(further);
    if (later->detail->isEnd) {
        warp.retire(warp.mask ^ taking);
    } else {
        warp.add({later, warp.mask ^ taking, warp.depth});
        warp.reconvergence = later < warp.reconvergence ? later : warp.reconvergence;
    }
    warp.run(taking);
    return jumpBy(nearer, op, registers, warp);
}

KERNELPAD_INLINE const Op* branchOn(Mask holds, const Op* op, Registers registers, Warp& warp) {
    const Mask taking = holds & warp.mask;
    if (taking == warp.mask)
        return jumpBy(op->immediate, op, registers, warp);
    if (taking == 0)
        return jumpBy(static_cast<std::int32_t>(op->result), op, registers, warp);
    return diverge(op, registers, warp, taking);
}

const Op* jump(const Op* op, Registers registers, Warp& warp) { return jumpBy(op->immediate, op, registers, warp); }

const Op* branch(const Op* op, Registers registers, Warp& warp) {
    return branchOn(*lanesAt<Mask>(registers, op->a), op, registers, warp);
}

const Op* leave(const Op*, Registers, Warp& warp) {
    warp.retire(warp.mask);
    return warp.runNext();
}

} // namespace
} // namespace kp::sim
