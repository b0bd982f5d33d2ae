#pragma once

#include "arguments.h"
#include "exit_status.h"

namespace kp {

/// `kpad run` and `kpad check`. Throws UsageError, FileError, InputError or Unavailable before it prints anything.
ExitStatus runPlaygroundCommand(const Arguments& arguments);

} // namespace kp
