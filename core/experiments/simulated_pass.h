#pragma once

#include "model/device_info.h"
#include "run/session.h"

// A GPU cannot see races or unset values. Whoever has one, and left the device to us, must not get fewer checks for it.
namespace kp {

constexpr double simulatedPassSeconds = 2;

/// Whether the run that a GPU has done should be followed by addSimulatedPass().
bool wantsSimulatedPass(const RunRequest& request, const Report& report);

/// Begins the run again on the simulator, for at most so long. The report gets the faults that only the simulator
/// saw, and how far it got.
void addSimulatedPass(RunRequest request, const DeviceInfo& gpu, double seconds, const std::stop_token& stop,
                      Report& report);

} // namespace kp
