#pragma once

#include "model/finding.h"

#include <functional>

namespace kp {

/// Says how this process tells of work that got out of hand. Unless this is called, it writes to standard error.
void setLastWords(std::function<void(const Finding&)> tell);

/// For work that nothing else can end. Tells of the finding, and ends the process with status 1. Safe from any thread.
[[noreturn]] void endProcessWith(const Finding& finding);

/// Never returns once the last words have begun.
void haltIfProcessIsEnding();

} // namespace kp
