#pragma once

#include "compile/program/staging.h"

namespace kp {

/// g++ leaves a plain use of a global variable unchecked, which would hide that the host and a stream's callback share
/// it. So in a program with callbacks, this puts a probe at each use in a function of the host. It goes by the looks of
/// the text, and the result may fail to compile. False where there is nothing to probe.
bool probeCallbackVariables(StagedProgram& staged);

} // namespace kp
