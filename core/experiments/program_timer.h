#pragma once

#include "device/device.h"
#include "model/report.h"
#include "run/run_request.h"

#include <memory>

namespace kp {

/// Runs a whole program again and again, each time on a device from `openDevice`, and times its launches. `report` is
/// that of a run without errors, which was the warm-up. It gets its timing, or whatever ended a repetition.
void timeProgram(const RunRequest& request, const DeviceInfo& info,
                 const std::function<std::unique_ptr<Device>()>& openDevice, const Supervision& supervision,
                 const std::function<void(const Progress&)>& onProgress, Report& report);

} // namespace kp
