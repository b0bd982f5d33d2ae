#pragma once

#include "model/device_info.h"
#include "run/session.h"

namespace kp {

/// Only the simulator counts, and only in the optimised code. Any other run needs a second one for its profile.
bool countsByItself(const RunRequest& request, const DeviceInfo& device);

/// Makes that second run, unless the first did not get to its end in time, and adds its lines to the first's report.
void addProfile(RunRequest request, const DeviceInfo& device, const RunControl& control, Report& report);

/// Whether the second run got to its end.
bool hasWholeProfile(const Report& report);

} // namespace kp
