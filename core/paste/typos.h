#pragma once

#include "paste/scan.h"

namespace kp::paste {

/// Small changes at the place of an error, any of which might clear it. Only the compiler can tell.
std::vector<Change> fixesFor(const Finding& error, const Scan& scan);

} // namespace kp::paste
