#pragma once

#include "model/type.h"

#include <string_view>

namespace kp {

/// How a cell is written everywhere: "u[3][7]", with a subscript for each extent of `shape`. `index` is flat and counts
/// no padding. One that lies outside the shape belongs to no row, and stays flat.
std::string cellName(std::string_view array, std::span<const std::int64_t> shape, std::int64_t index);

/// The extents of an array type, slowest first. Empty for any other type.
std::vector<std::int64_t> extentsOf(const Type& type);

} // namespace kp
