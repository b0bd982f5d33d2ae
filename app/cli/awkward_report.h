#pragma once

#include "experiments/awkward_sizes.h"

// What `kpad run --awkward` adds to the report of a run.
namespace kp {

/// `runJson` with the key "awkward".
std::string withAwkwardJson(const std::string& runJson, const AwkwardTrial& trial);

/// The sizes and the verdict, safe to write to a terminal.
std::string describeTrial(const AwkwardTrial& trial);

} // namespace kp
