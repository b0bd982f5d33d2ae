#pragma once

#include "arguments.h"
#include "exit_status.h"

namespace kp {

// These throw UsageError, FileError, InputError or Unavailable.
ExitStatus runTimeCommand(const Arguments& arguments);
ExitStatus runEstimateCommand(const Arguments& arguments);
ExitStatus runVersionsCommand(const Arguments& arguments);
ExitStatus runSweepCommand(const Arguments& arguments);
ExitStatus runCodeCommand(const Arguments& arguments);

} // namespace kp
