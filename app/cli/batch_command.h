#pragma once

#include "arguments.h"
#include "exit_status.h"

namespace kp {

/// Whether `kpad run` was given several files, or a flag that asks for verdicts.
bool isBatch(const Arguments& arguments);

/// Throws UsageError, FileError, InputError or Unavailable before it prints anything.
ExitStatus runBatchCommand(const Arguments& arguments);

} // namespace kp
