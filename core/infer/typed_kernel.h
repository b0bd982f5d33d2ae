#pragma once

#include "model/program.h"
#include "model/setup.h"

namespace kp {

/// What suggestSetup() gives, unless the names of the first kernel's sizes do not tell which buffers they measure, as
/// in a product's M, N and K. The shapes then come from how the kernel indexes. Nothing is compiled or run.
Setup setupForTypedKernel(const Program& program);

} // namespace kp
