#pragma once

#include "formats/number_table.h"
#include "model/report.h"

namespace kp {

/// Reads a table as people save it: with commas, semicolons, tabs or spaces, decimal commas, quotes, a title or
/// header, and empty rows. `expectedCount` decides whether a lone "1,5" is one number or two. What can be read in
/// two ways, or not at all, is an InputError that names the line.
NumberTable readCsv(std::string_view file, std::int64_t expectedCount);

/// A line for each row of a 2-D or 3-D buffer, and for each element of a 1-D one. `elements` are dense, and
/// start at the flat index `first`.
std::string writeCsv(const BufferLayout& layout, std::span<const std::byte> elements, std::int64_t first = 0);

} // namespace kp
