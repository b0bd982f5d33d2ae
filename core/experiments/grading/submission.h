#pragma once

#include "experiments/engine.h"
#include "model/program.h"

namespace kp {

/// Compiles the kernels of a submission. Its main() is not run, so a header that cannot be had or compiled is left out
/// if the kernels do without it.
Program compileSubmission(CompileRequest request, Engine& engine);

} // namespace kp
