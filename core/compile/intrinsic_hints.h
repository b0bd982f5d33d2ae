#pragma once

#include "model/finding.h"
#include "syntax/lexer.h"

namespace kp {

/// The hint for a diagnostic whose line misuses something of CUDA's own, in a way that the compiler's words hide.
/// Empty for any other. `tokens` are those of the finding's file.
std::string hintAtMisuse(const Finding& finding, std::span<const Token> tokens);

} // namespace kp
