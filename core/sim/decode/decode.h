#pragma once

#include "sim/code.h"
#include "sim/decode/allocation.h"
#include "sim/decode/image.h"

namespace kp::sim {

struct DecodeOptions {
    bool passes = true;
    bool checks = false;       ///< Its warps will have an Observer.
    bool isOptimised = false;  ///< Then it is no mistake to pass on a register that was never set.
    bool followsUnset = false; ///< Only with checks; see sim/unset.
    bool probes = false;       ///< For the stepper, and only without the passes.
    bool isObserved = false;   ///< Its warps will have an Observer, though there are no checks.
};

/// What a Code was written from, for sim/jit to write it once more.
struct DecodedKernel {
    ir::Unit unit; ///< It has one function.
    RegisterFile file;
    std::vector<int> blockStarts; ///< Places in Code::ops. Each instruction of a block is one operation.
    bool isObserved = false;
    bool usesHeap = false; ///< Then regions come and go while it runs.
};

/// Throws InputError for a kernel that no GPU could run either.
Code decode(Image& image, const ptx::Function& kernel, const DecodeOptions& options);

} // namespace kp::sim
