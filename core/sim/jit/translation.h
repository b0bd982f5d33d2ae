#pragma once

#include "sim/jit/instruction_writer.h"
#include "sim/jit/sites.h"

namespace kp::sim::jit {

/// A kernel in LLVM's language, with all that its code refers to.
struct Translation {
    std::string text; ///< Its @run is a CompiledFunction.
    std::vector<Site> sites;
    std::deque<LoneOp> loneOps;
    std::uint32_t parkedBytes = runningOffset + sizeof(Mask);
    /// Invariants whose forms hold only if no lane has wrapped around. A warp in which one has is left to the
    /// interpreter.
    std::vector<ParkedRegister> assumptions;
};

/// Whether translate() takes the code: it has no real calls, jump tables or loops that wait for other threads.
bool canBeTranslated(const Code& code);

/// Writes a function that runs one warp for a turn, exactly as the interpreter would: of the groups of lanes that
/// branches have parted, the hindmost runs first. `attributes` are those of the function.
Translation translate(const Code& code, const Analysis& analysis, std::string_view attributes);

} // namespace kp::sim::jit
