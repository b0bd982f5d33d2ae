#pragma once

#include "syntax/text_edits.h"

#include <string>
#include <string_view>
#include <vector>

namespace kp {

/// The blanks that a line of C++ should start with. `above` is the text up to the start of the line, and `line` is
/// what has been typed of the line itself. It follows the habits of the text: tabs or spaces, and how many.
std::string indentationFor(std::string_view above, std::string_view line);

/// The edits that give each line of code the indentation that typing it would have given. Directives, and the insides
/// of comments and strings, stay as they are. It is too slow for the window's thread.
std::vector<TextEdit> reindentationOf(std::string_view text);

} // namespace kp
