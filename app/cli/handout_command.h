#pragma once

#include "arguments.h"
#include "exit_status.h"

namespace kp {

/// Throws UsageError, FileError or Unavailable before it prints anything.
ExitStatus runHandoutCommand(const Arguments& arguments);

} // namespace kp
