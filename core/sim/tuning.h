#pragma once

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
    bool onlyEstimates = false; ///< Launches are held against the watchdog, and not run.
    bool profiles = false;
    Watcher* watcher = nullptr;
    bool inOtherOrder = false; ///< With checks, a launch that races leaves what it does when its last threads go first.
};

} // namespace kp
