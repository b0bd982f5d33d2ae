#include "sim/jit/hot_kernel.h"

#include "sim/jit/machine_code.h"

namespace kp::sim::jit {

namespace {

// Roughly what LLVM takes. These decide only when a kernel is compiled.
constexpr double secondsToOpenLlvm = 0.014;
constexpr double secondsForAnyKernel = 0.003;
constexpr double secondsForInstruction = 0.0003;
/// A compile cannot be interrupted, and the end of a run waits for it.
constexpr std::size_t mostInstructions = 6000;

/// Calling the interpreter for an instruction costs about as much as doing one without it saves.
bool isMostlyCalls(const ir::Function& kernel) {
    std::ptrdiff_t balance = 0;
    for (const ir::Block& block : kernel.blocks) {
        for (const ir::Instruction& instruction : block.body)
            balance += instruction.operation && !formulaOf(instruction) ? 1 : -1;
    }
    return balance > 0;
}

} // namespace

std::jthread openLlvmAhead() {
    return std::jthread([] { Llvm::instance(); });
}

HotKernel::HotKernel(const Code& code, const Dim3& blockSize, const Memory& memory, ThreadTeam& team,
                     const SimulatorTuning& tuning)
    : m_code(code), m_blockSize(blockSize), m_memory(memory), m_team(team), m_instructionSet(tuning.instructionSet),
      m_isDecided(tuning.compiling == Compiling::Never || code.ops.size() > mostInstructions || !canBeTranslated(code)),
      m_secondsToCompile(secondsForAnyKernel + secondsForInstruction * static_cast<double>(code.ops.size())) {
    if (m_isDecided || tuning.compiling != Compiling::AtOnce)
        return;
    m_isDecided = true;
    if (const Llvm* llvm = Llvm::instance())
        m_machineCode = std::make_unique<MachineCode>(code, Analysis(code.decoded->unit, blockSize, memory), *llvm,
                                                      m_instructionSet);
    m_ready = m_machineCode.get();
}

HotKernel::~HotKernel() = default;

void HotKernel::noteProgress(double seconds, double share) {
    // A launch's first moments, in which memory is touched for the first time, say little about the rest.
    const double foreseen = seconds > 0.002 && share > 0 ? seconds * (1 - share) / share : 0;
    const double cost = m_secondsToCompile + (Llvm::isOpen() ? 0 : secondsToOpenLlvm);
    if (!m_isDecided && (m_secondsInterpreted + seconds > cost || foreseen > 2 * cost))
        start();
}

void HotKernel::noteLaunch(double seconds) {
    noteProgress(seconds, 1);
    m_secondsInterpreted += seconds;
}

void HotKernel::start() {
    m_isDecided = true;
    if (isMostlyCalls(m_code.decoded->unit.functions[0]))
        return;
    // The analysis looks at the device's memory, so it is made on this thread.
    m_compiler = std::jthread([this, analysis = Analysis(m_code.decoded->unit, m_blockSize, m_memory)] {
        const ThreadTeam::Loan core(m_team);
        try {
            if (const Llvm* llvm = Llvm::instance())
                m_machineCode = std::make_unique<MachineCode>(m_code, analysis, *llvm, m_instructionSet);
            m_ready.store(m_machineCode.get(), std::memory_order_release);
        } catch (const std::exception&) {
            return; // The interpreter gives the same results.
        }
    });
}

} // namespace kp::sim::jit
