#pragma once

#include "host/runtime/context.h"

namespace kp::host {

/// Of a texture over plain memory in one dimension.
std::int64_t mostLinearTexels(const DeviceInfo& device);

/// Fails the call for a CUDA array that is larger than the device allows.
void requireArrayFits(Context& context, const kpad::Texels& texels);
/// The same for a texture over linear or pitched memory, which must also be aligned. It begins `offset` bytes into
/// its allocation.
void requireTextureFits(Context& context, const kpad::Texels& texels, std::int64_t offset);

} // namespace kp::host
