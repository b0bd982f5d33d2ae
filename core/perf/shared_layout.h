#pragma once

#include "ptx/module.h"

namespace kp {

struct PlacedVariable {
    const ptx::Variable* variable = nullptr;
    std::int64_t start = 0;
};

/// Where a GPU keeps a kernel's shared variables: packed in the order of their declarations, and then the dynamic ones.
std::vector<PlacedVariable> layOutShared(const ptx::Module& module, const ptx::Function& kernel);

} // namespace kp
