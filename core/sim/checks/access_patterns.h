#pragma once

#include "sim/decode/ir.h"

namespace kp::sim {

/// Works out what the kernel's accesses depend on, and sets Traits::isAlikeInBlocks. The unit has one function, whose
/// blocks are in order, and no loop that polls.
///
/// Whether accesses race follows from which thread makes them, at which address, and between which barriers. The values
/// that they move play no part. So where all that is sure to be as before, so is the verdict.
AccessPatterns findAccessPatterns(const Memory& memory, ir::Unit& unit);

} // namespace kp::sim
