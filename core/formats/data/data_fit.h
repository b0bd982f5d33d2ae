#pragma once

#include "model/number.h"
#include "model/report.h"

// Whether the numbers of a data file are what a buffer can hold. A wrong guess here would run a kernel on other data
// than the user's, without a word.
namespace kp {

using Shape = std::vector<std::int64_t>;

/// "4 × 6"
std::string describeShape(const Shape& shape);

/// Throws InputError unless `shape` has as many `things` as `wanted`, and not its axes in another order. Axes may be
/// joined or split. Unless `keepsRows`, the things may also be laid out in quite other rows, as in a long list.
void requireShape(const Shape& shape, const Shape& wanted, std::string_view things, bool keepsRows = false);

/// Whether storing the number loses no more than a float's last digits.
bool fits(Number number, const Leaf& leaf);
/// Of a number that does not fit: "an unsigned char holds 0 to 255; …"
std::string whyItDoesNotFit(Number number, const Leaf& leaf, const Type& type);

} // namespace kp
