#pragma once

#include "arguments.h"
#include "executor.h"
#include "exit_status.h"
#include "experiments/comparison.h"

namespace kp {

/// `kpad compare`. Throws UsageError, FileError, InputError or Unavailable before it prints anything.
ExitStatus runCompareCommand(const Arguments& arguments);

} // namespace kp
