#pragma once

#include "host/runtime/textures.h"
#include "model/setup.h"

namespace kp::host {

/// A set-up that makes the same launch, on buffers that hold what the program's hold now.
Setup extractSetup(const Launch& launch, Allocations& allocations, const Textures& textures);

} // namespace kp::host
