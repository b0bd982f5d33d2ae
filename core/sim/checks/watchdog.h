#pragma once

#include "model/device_info.h"
#include "sim/decode/ir.h"

namespace kp::sim {

/// Starts each basic block with an operation that adds its cost to Warp::work, for perf/watchdog_estimate.h.
void countWork(ir::Unit& unit, const DeviceInfo& device);

} // namespace kp::sim
