#pragma once

#include "plan/plan.h"

// What a plan does with its buffers.
namespace kp {

/// Where a device cannot tell which cells were written, those of an output start out as these bytes. Zeros would be
/// taken for a result.
constexpr std::byte unwrittenMark{0xCD};

/// Whether it has no fill, and its memory is compared with an `expect`: its own, or after a swap another's.
bool isUnsetOutput(const Plan& plan, int buffer);

/// The names of the filled buffers that the kernels get, and get only through pointers to const.
std::vector<std::string> readOnlyBuffersOf(const Plan& plan);

} // namespace kp
