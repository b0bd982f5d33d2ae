#pragma once

#include "ptx/module.h"

namespace kp::gpu {

/// Whether the loop that this backward jump closes can make only a few hundred turns, as one of `k < 256 && …` does. It
/// then needs no look at the order to stop: any loop around it has one.
bool isSureToEndSoon(const ptx::Function& function, const ptx::Statement& jump);

} // namespace kp::gpu
