#pragma once

#include "syntax/tokens.h"

namespace kp {

/// The tokens that are no part of a preprocessor directive.
std::vector<Token> withoutDirectives(Tokens tokens);

} // namespace kp
