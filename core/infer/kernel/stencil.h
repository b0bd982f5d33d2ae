#pragma once

#include "infer/kernel/kernel_facts.h"

namespace kp::infer {

/// A kernel that works each cell out from its neighbours. The two arrays may be one.
struct Stencil {
    std::string input;
    std::string output;
};

std::optional<Stencil> stencilIn(const KernelFacts& facts);

} // namespace kp::infer
