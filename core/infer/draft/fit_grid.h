#pragma once

#include "model/setup.h"

namespace kp {

/// The grid that gives each cell of `shape` a thread, as expressions that round up: "(n + 255) / 256".
/// Where the launch has fewer dimensions than the shape, its last one covers all the slower extents.
std::vector<Expr> gridCovering(const std::vector<Expr>& shape, const LaunchSpec& launch);

} // namespace kp
