#pragma once

#include "experiments/versions/version.h"
#include "model/outcome.h"

// The text and the JSON of kpad estimate and kpad versions.
namespace kp {

// The report of these two has an estimate.
std::string estimateText(const Outcome& outcome);
std::string withEstimateJson(const std::string& runJson, const Outcome& outcome);

std::string versionsText(std::span<const Version> versions);
std::string versionsJson(std::span<const Version> versions, const DeviceInfo& device);

} // namespace kp
