#pragma once

#include "experiments/versions/version.h"
#include "model/program.h"

namespace kp {

/// A version for each kernel of `whole` that does the same job as another, all on the same buffers. Empty where there
/// are no such kernels. `program` was compiled for `whole`.
///
/// Those are kernels with the same types of parameters: either the set-up launches them with some buffers in common
/// and others of their own, or it launches one and leaves the others out.
std::vector<Version> rivalKernelsOf(const Version& whole, const Program& program);

} // namespace kp
