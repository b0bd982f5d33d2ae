#pragma once

#include "model/geometry.h"

#include <span>
#include <string>

// How numbers and names are put into messages, so that every part of the program words them alike.
namespace kp {

/// "262,144"
std::string withCommas(std::int64_t number);
/// "1 thread", "1,024 threads"
std::string counted(std::int64_t number, std::string_view noun);
/// "512 bytes", "48 KiB", "1.5 GiB"
std::string formatBytes(std::int64_t bytes);
/// "12.3 µs", "4.56 ms", "1.20 s"
std::string formatDuration(double milliseconds);
/// "256", "16 × 16": trailing ones are left out.
std::string formatExtents(const Dim3& extents);
/// "(3,0,0)"
std::string formatPlace(const Dim3& place);
std::string joined(std::span<const std::string> items, std::string_view joint);
/// "a, b and c"
std::string listOf(std::span<const std::string> items, std::string_view lastJoint = "and");
/// "did you mean addOne?", or nothing where no candidate is close.
std::string didYouMean(std::string_view name, std::span<const std::string> candidates);

} // namespace kp
