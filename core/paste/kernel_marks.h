#pragma once

#include "paste/repaired_text.h"

namespace kp::paste {

/// Restores the __global__ of definitions and prototypes that have lost it altogether.
void markKernels(RepairedText& post);

} // namespace kp::paste
