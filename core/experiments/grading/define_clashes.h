#pragma once

#include "model/program.h"

namespace kp {

/// For a submission that was compiled under a task's set-up. Whatever redefines, undefines or declares one of the
/// task's defines becomes an error that names it. `ownDefines` are those of the submission's own, ignored set-up.
void reportDefineClashes(const CompileRequest& request, std::span<const NamedExpr> ownDefines, Program& program);

} // namespace kp
