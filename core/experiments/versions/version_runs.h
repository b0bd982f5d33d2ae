#pragma once

#include "experiments/engine.h"
#include "experiments/versions/version.h"

namespace kp {

/// The versions that playgrounds hold: the rival kernels of each, or else itself.
std::vector<Version> versionsIn(std::span<const Version> playgrounds, const DeviceInfo& device, Engine& engine);

/// Gives each version its figures and its result, and calls `onChange` after each. It runs with the checks, and is held
/// against the first that has no error. On a GPU it is also timed. Throws what `engine` throws.
void runVersions(std::span<Version> versions, const DeviceInfo& device, std::optional<double> timeoutSeconds,
                 Engine& engine, const std::stop_token& stop, const std::function<void()>& onChange);

} // namespace kp
