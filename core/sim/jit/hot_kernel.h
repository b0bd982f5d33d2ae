#pragma once

#include "platform/thread_team.h"
#include "sim/code.h"
#include "sim/memory.h"
#include "sim/tuning.h"

#include <atomic>
#include <memory>
#include <thread>

namespace kp::sim::jit {

class MachineCode;

/// For a run that is likely to be long: opens LLVM on a thread of its own, so that the first compile need not.
std::jthread openLlvmAhead();

/// Decides when a kernel is worth compiling for one shape of block, and has that done on a thread of its own. The
/// interpreter runs meanwhile, and warps change over at their next turn.
class HotKernel {
public:
    /// `code`, `memory` and `team` outlive it. The compile borrows a core from the team.
    HotKernel(const Code& code, const Dim3& blockSize, const Memory& memory, ThreadTeam& team,
              const SimulatorTuning& tuning);
    ~HotKernel();

    /// Null until it is ready. Safe from any thread.
    const MachineCode* machineCode() const { return m_ready.load(std::memory_order_acquire); }

    bool isUndecided() const { return !m_isDecided; }
    /// A launch has run for so long, and done about this share of its blocks.
    void noteProgress(double seconds, double share);
    void noteLaunch(double seconds);

private:
    void start();

    const Code& m_code;
    Dim3 m_blockSize;
    const Memory& m_memory;
    ThreadTeam& m_team;
    InstructionSet m_instructionSet;
    bool m_isDecided = false;
    double m_secondsToCompile = 0;   ///< As far as that can be foreseen.
    double m_secondsInterpreted = 0; ///< In earlier launches.
    std::unique_ptr<MachineCode> m_machineCode;
    std::atomic<const MachineCode*> m_ready = nullptr;
    std::jthread m_compiler;
};

} // namespace kp::sim::jit
