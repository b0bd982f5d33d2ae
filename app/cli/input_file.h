#pragma once

#include "arguments.h"
#include "paste/input_file.h"

namespace kp {

/// The FILE of a command. Throws UsageError, FileError, InputError or Unavailable.
InputFile readInputFile(const Arguments& arguments);

} // namespace kp
