#pragma once

#include "device/device.h"
#include "gpu/driver.h"

namespace kp::gpu {

/// The GPU's context, which is made current. Making one takes a quarter of a second, so it is kept for later runs.
std::shared_ptr<ContextTag> enterContextOf(const DeviceInfo& info);

/// For a run that fixes the size of the heap or changes a limit, which no call can undo. The context then ends with
/// its last user, so that the next run starts as a new program does.
void stopKeepingContextOf(const DeviceInfo& info);

} // namespace kp::gpu
