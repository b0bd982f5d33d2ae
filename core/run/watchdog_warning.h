#pragma once

#include "plan/plan.h"
#include "run/run_request.h"

#include <stop_token>

namespace kp {

class ThreadTeam;

/// For a GPU that drives a display. The simulator samples the launches of the first iteration, on the buffers as they
/// are filled, and `report` gets a warning for each that would outlast the watchdog.
void warnOfWatchdog(const RunRequest& request, Plan plan, const DeviceInfo& gpu, ThreadTeam& team,
                    const std::stop_token& stop, Report& report);

} // namespace kp
