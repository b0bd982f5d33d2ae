#pragma once

#include <string>
#include <string_view>

namespace kp {

/// The blanks that a line of C++ should start with. `above` is the text up to the start of the line, and `line` is
/// what has been typed of the line itself. It follows the habits of the text: tabs or spaces, and how many.
std::string indentationFor(std::string_view above, std::string_view line);

} // namespace kp
