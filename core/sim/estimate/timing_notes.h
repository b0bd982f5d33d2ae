#pragma once

#include "perf/estimate/sketch.h"
#include "sim/op.h"

// Statements that are written into the PTX before it is decoded, so that a Recorder hears where each warp is.
namespace kp::sim {

struct TimingNote {
    enum class Before : std::uint8_t {
        Stretch,
        Access,
        LoopBranch, ///< Its registers are the branch's predicate, and then those that the loop's comparison has.
    };

    Before before = Before::Stretch;
    int number = 0;            ///< Of the stretch, the instruction or the loop in the sketch.
    bool isNegated = false;    ///< The branch is taken where its predicate is false.
    std::int64_t constant = 0; ///< What a loop's counter is compared with, if that is no register.
};

/// Operands: the place of its TimingNote, and then registers.
constexpr std::string_view timingNote = "_timing";

/// `sketch` is that of the module as it is now.
std::vector<TimingNote> writeTimingNotes(ptx::Module& module, const perf::Sketch& sketch);

/// Tells the warp's observer through probe(). Op::immediate is the note's first operand.
const Op* passTimingNote(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
