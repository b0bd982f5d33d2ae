#pragma once

#include "plan/plan.h"

#include <set>

// What a plan does with its buffers.
namespace kp {

/// Where a device cannot tell which cells were written, those of an output start out as these bytes. Zeros would be
/// taken for a result.
constexpr std::byte unwrittenMark{0xCD};

/// Whether it has an `init`, `data` or a file.
bool isFilled(const BufferPlan& buffer);

/// Whether it has no fill, and its memory is compared with an `expect`: its own, or after a swap another's.
bool isUnsetOutput(const Plan& plan, int buffer);

/// The buffers that the launch gets through a pointer which is not const.
std::set<int> writableBuffersOf(const LaunchPlan& launch);

/// The names of the filled buffers that the kernels get, and get only through pointers to const.
std::vector<std::string> readOnlyBuffersOf(const Plan& plan);

} // namespace kp
