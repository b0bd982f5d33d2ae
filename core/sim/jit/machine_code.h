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

    // The parts of a turn, for a block whose warps are in step. Their lists of groups stay empty between the turns.

    /// Whether runWhole() may start this warp, in any block of the launch.
    bool canStart(Warp& warp) const;
    /// From the kernel's start, or from a site at which it waitsWholeAt(). Returns the site that it reaches.
    int runWhole(Warp& warp, int site) const {
        runningLanesOf(warp) = warp.existing;
        return runFrom(warp, site);
    }
    /// Whether all lanes of a warp that has reached this site stand at a __syncthreads().
    bool waitsWholeAt(int site, Warp& warp) const {
        return m_isAtSyncThreads[site] != 0 && (runningLanesOf(warp) & warp.live) == warp.existing;
    }
    /// Puts the groups of a warp that has reached this site into its lists. Returns as takeTurn().
    const Op* endTurn(Warp& warp, int end) const;
    /// The same for a warp that runWhole() was about to run from this site.
    void makeReady(Warp& warp, int site) const;

private:
    static Mask& runningLanesOf(Warp& warp) { return *reinterpret_cast<Mask*>(warp.parked.bytes() + runningOffset); }
    int runFrom(Warp& warp, int site) const {
        warp.readyCount = 0;
        warp.depth = 0;
        return reinterpret_cast<CompiledFunction>(m_function.get())(&warp, warp.registers, warp.parked.bytes(), site);
    }
    bool suits(Warp& warp) const;
    int takeOver(Warp& warp) const;
    static void handOver(const Site& site, const Op* running, Warp& warp);

    const Code& m_code;
    Translation m_translation;
    std::vector<int> m_siteAt; ///< By operation: the site at which a warp can be taken over there, or -1.
    std::shared_ptr<void> m_function;
    std::vector<std::uint8_t> m_isAtSyncThreads; ///< By site.
};

} // namespace kp::sim::jit
