#pragma once

#include "model/device_info.h"
#include "run/run_request.h"

namespace kp {

DeviceList listDevices();

/// Takes what --device takes. Throws InputError for a name that means nothing, and Unavailable for a missing GPU.
DeviceInfo chooseDevice(std::string_view name);

/// The simulator's profile of the GPU's own generation, which accepts the same launches; else the usual one.
const DeviceInfo& simulatorLike(const DeviceInfo& gpu);

/// Makes it a checked run on the simulator, as stepping and tracing need. A profile that it names already stays.
void moveToSimulator(RunRequest& request);

} // namespace kp
