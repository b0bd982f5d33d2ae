#pragma once

#include "model/setup.h"

namespace kp {

/// Turns the numbers of the launches' block into values, so that a sweep can vary them. A grid such as
/// (n + 255) / 256, and shared bytes such as 256 * sizeof(float), then follow the block.
///
/// Returns the names of the new values. There are none, and nothing changes, unless all launches have the same block
/// and it is given as plain numbers.
std::vector<std::string> nameBlockSizes(Setup& setup);

} // namespace kp
