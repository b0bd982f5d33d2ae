#pragma once

#include "compile/host_functions.h"
#include "compile/nvcc.h"
#include "model/program.h"

namespace kp {

/// Builds a whole program for `program.architecture`, and fills in the rest. Where the request names functions, its
/// main() is one that calls `functions`. Throws FindingError, and InputError where the compiler's output cannot be
/// read.
void buildProgram(const CompileRequest& request, std::span<const HostFunction> functions, const Nvcc& nvcc,
                  Program& program);

/// Gives a compiled program its `referenceExecutable`, or else the reference's errors. Throws as above.
void buildReference(CompileRequest request, const HostFunction& reference, const Nvcc& nvcc, Program& program);

} // namespace kp
