#pragma once

#include "plan/plan.h"

namespace kp {

/// An estimate of a run's traffic with memory: each launch moves each buffer that it is given once, whole, and twice
/// where its code both loads from it and stores to it. `launchCounts` go by LaunchPlan::number.
std::int64_t bytesMovedBy(const Plan& plan, const Program& program, std::span<const std::int64_t> launchCounts);

} // namespace kp
