#pragma once

#include "model/finding.h"
#include "model/setup.h"

namespace kp {

/// Does all of a fix but its edits of the main source, and nothing for a launch that is gone.
void applyFix(const Finding& finding, Setup& setup);

} // namespace kp
