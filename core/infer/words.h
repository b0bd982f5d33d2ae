#pragma once

#include "syntax/text.h"

#include <initializer_list>
#include <string>
#include <string_view>

namespace kp::infer {

std::string lowerCase(std::string_view text);

/// Whether one of the parts of a name such as "numRows" or "NUM_ROWS" is among these lower-case words.
bool hasPart(std::string_view name, Words words);

/// Judged by the name alone.
bool namesSize(std::string_view name);

/// The expression in brackets, unless it is one name, one number or in brackets already.
std::string asOperand(const std::string& expression);

} // namespace kp::infer
