#pragma once

#include "experiments/comparison.h"
#include "shown_sources.h"

// What `kpad run --other-order` adds to the report of the usual run.
namespace kp {

std::string withOtherOrderJson(const std::string& runJson, const Comparison& orders);
std::string describeOtherOrder(const Comparison& orders, const ShownSources& sources);

} // namespace kp
