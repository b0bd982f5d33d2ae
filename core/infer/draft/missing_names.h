#pragma once

#include "infer/stated/clues.h"
#include "model/setup.h"

namespace kp {

/// Adds a define or a texture for a name that the source uses and nothing declares. False where it cannot be one.
bool declareMissingName(std::string_view name, std::string_view source, const Clues& clues, Setup& setup);

} // namespace kp
