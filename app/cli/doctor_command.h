#pragma once

#include "arguments.h"
#include "exit_status.h"

namespace kp {

/// `kpad doctor`. Throws InputError, or Unavailable where a fetch fails.
ExitStatus runDoctorCommand(const Arguments& arguments);

} // namespace kp
