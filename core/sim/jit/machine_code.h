#pragma once

#include "sim/jit/llvm.h"
#include "sim/jit/translation.h"

namespace kp::sim::jit {

/// A kernel that has been compiled for this processor, for one shape of block.
class MachineCode {
public:
    /// canBeTranslated() must hold. `code` outlives it.
    MachineCode(const Code& code, const Analysis& analysis, const Llvm& llvm, InstructionSet limit);

    /// Runs a warp that has a ready group, for as much of its turn as compiled code can. Returns the operation at which
    /// the interpreter goes on, or null where the turn is over. Safe from any thread.
    const Op* takeTurn(Warp& warp) const;

private:
    int takeOver(Warp& warp) const;
    static void handOver(const Site& site, const Op* running, Warp& warp);

    const Code& m_code;
    Translation m_translation;
    std::vector<int> m_siteAt; ///< By operation: the site at which a warp can be taken over there, or -1.
    std::shared_ptr<void> m_function;
};

} // namespace kp::sim::jit
