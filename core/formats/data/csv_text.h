#pragma once

#include <string>
#include <string_view>

namespace kp {

/// A quoted cell of CSV on one line, which no spreadsheet takes for a formula.
std::string csvTextCell(std::string_view text);

} // namespace kp
