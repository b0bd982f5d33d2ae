#pragma once

#include "perf/estimate/sketch.h"

namespace kp::perf {

/// What a statement becomes, whatever stands around it.
Instruction translate(const ptx::Statement& statement, int computeCapability);

} // namespace kp::perf
