#pragma once

#include "sim/warp.h"

// Accesses of up to 128 bits that no other core sees in part. A quad word is two wide registers, the low half first.
namespace kp::sim {

const Op* loadInOnePiece(const Op* op, Registers registers, Warp& warp);
const Op* storeInOnePiece(const Op* op, Registers registers, Warp& warp);
/// Operands: the address, for a compare-and-swap the expected value, and the new one. Results: the old value.
const Op* exchangeQuadWord(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
