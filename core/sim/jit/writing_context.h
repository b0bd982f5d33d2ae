#pragma once

#include "sim/jit/register_values.h"
#include "sim/warp.h"

#include <deque>
#include <functional>

namespace kp::sim::jit {

/// An operation of the interpreter that compiled code calls, and the `stop` that keeps it from running on.
using LoneOp = std::array<Op, 2>;

/// What is at hand wherever in a kernel an instruction is being written.
struct WritingContext {
    Writer& out;
    const DecodedKernel& kernel;
    const Analysis& analysis;
    RegisterValues& registers;
    std::deque<LoneOp>& loneOps;
    /// Writes the way out to the interpreter, at the instruction under way. Nothing of that may have been done yet.
    std::function<void()> handOver;
    Value runningVariable = out.variable("i32");
    int block = 0;

    static Value warp() { return {"ptr", 1, "%warp"}; }

    template <class Field> Value placeOf(Field Warp::* field) {
        static const Warp any;
        return out.offset(warp(),
                          reinterpret_cast<std::intptr_t>(&(any.*field)) - reinterpret_cast<std::intptr_t>(&any));
    }

    /// The mask of the running lanes.
    Value running() { return out.load(runningVariable, "i32"); }
    void handOverIf(const Value& condition) { out.leaveIf(condition, Writer::Odds::Rare, handOver); }

    /// Gives the running lanes of a register their values.
    void define(ir::Register reg, Pattern value, RegisterValues::Nans nans = RegisterValues::Nans::Canonical) {
        registers.write(reg, std::move(value),
                        analysis.isNeededByOthers(reg, block) ? std::optional(running()) : std::nullopt, nans);
    }
};

} // namespace kp::sim::jit
