#pragma once

#include "model/finding.h"

namespace kp {

/// Of each stage: reading, compiling, planning and running.
constexpr std::size_t maxFindings = 1000;

/// Keeps the earliest in their order, errors rather than warnings, and ends with a warning that counts the rest.
void limitFindings(std::vector<Finding>& findings);

} // namespace kp
