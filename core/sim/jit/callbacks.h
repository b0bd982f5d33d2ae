#pragma once

#include "sim/warp.h"

namespace kp::sim::jit {

// What compiled code calls. No exception can pass through it, so one that is thrown here ends the warp, and is kept.

/// Runs one operation for these lanes. The operation after it must be `stop`.
void runAlone(const Op* op, Warp* warp, Mask lanes) noexcept;
/// Tells the observer of an access whose halves start at these offsets.
void announceHalves(const Op* op, Warp* warp, const Region* region, Mask lanes, std::uint32_t first,
                    std::uint32_t second, Shape shape) noexcept;

/// Throws what has been kept on this thread, if anything.
void rethrowFromCallback();

} // namespace kp::sim::jit
