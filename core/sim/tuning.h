#pragma once

#include <cmath>

namespace kp {

class Watcher;

enum class InstructionSet { Portable, Avx2, Avx512 };

/// When kernels are compiled to machine code. The results are the same.
enum class Compiling { Never, WhenHot, AtOnce };

/// What KERNELPAD_MACHINE_CODE asks for: "never", "always", or else WhenHot.
Compiling usualCompiling();

/// Ways to run the simulator.
struct SimulatorTuning {
    bool decodePasses = true;
    InstructionSet instructionSet = InstructionSet::Avx512;
    Compiling compiling = usualCompiling();
    /// Where estimates are wanted, a launch of more instructions than these is not run. At 0, buffers are filled on
    /// demand.
    double mostInstructionsToRun = INFINITY;
    bool profiles = false;
    Watcher* watcher = nullptr;
    bool inOtherOrder = false; ///< With checks, a launch that races leaves what it does when its last threads go first.
};

} // namespace kp
