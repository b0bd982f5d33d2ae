#pragma once

#include "syntax/tokens.h"

#include <functional>

namespace kp {

/// The tokens without directives and with macros expanded. Both sides of an #if stay, and a macro's first definition
/// holds. One that `isKept`, and that is one number or in brackets, becomes `auto NAME = …;` instead.
std::vector<Token> expandMacros(Tokens tokens, const std::function<bool(std::string_view)>& isKept = {});

} // namespace kp
