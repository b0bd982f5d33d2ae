#pragma once

#include "model/setup.h"

namespace kp {

/// The set-up's textures that the source fetches from and never declares, each with its type: "texture<float, 2>".
std::vector<NamedExpr> undeclaredTextures(std::string_view source, const Setup& setup);

} // namespace kp
