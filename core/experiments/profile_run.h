#pragma once

#include "run/session.h"

namespace kp {

/// A run with checks, or on a GPU, counts nothing. This gives its report a profile from a second run, of the optimised
/// code on the simulator. It does nothing where the first run did not get to its end in time.
void addProfile(RunRequest request, const DeviceInfo& device, const RunControl& control, Report& report);

} // namespace kp
