#pragma once

#include "run/session.h"

namespace kp {

/// Answers a request that is for the estimate alone, on a simulator's profile. The report has no buffers.
///
/// Launches are only sampled, so their size hardly matters. They are also run where later ones depend on their results,
/// or where the results decide how long a loop goes on, and where that can be done in some seconds.
Report estimateAlone(RunRequest request, const RunControl& control);

} // namespace kp
