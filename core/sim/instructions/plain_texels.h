#pragma once

#include "sim/instructions/texture.h"

namespace kp::sim {

/// Makes the usual kind of fetch for a whole warp at once, with the results of a Sampler: unfiltered texels of 32-bit
/// channels, from inside one flat texture. For any other kind it does nothing, and returns false.
bool fetchPlainTexels(const Op* op, Registers registers, Warp& warp);

/// The checks take only accesses that are aligned to their size, as all but texels of three channels are.
std::uint8_t alignedTexelBytes(const Texture& texture);

/// Whether anyone wants to know which texels the warp reads.
inline bool areFetchesHeard(const Warp& warp) { return warp.observer && warp.hearing != Hearing::None; }

} // namespace kp::sim
