#pragma once

#include "compile/diagnostics.h"
#include "model/program.h"

// A set-up's names of types and of instances go to the compiler with the source. A mistake in one is the set-up's.
namespace kp {

/// Whether it can stand in source text, where a line of its own could include any file.
bool canBePasted(std::string_view name);

/// Leaves out the names that cannot, each with a refusal in the program.
CompileRequest withSoundNames(CompileRequest request, Program& program);

/// Moves the first name that the compiler objects to from the request to the program's refusals.
bool dropRefusedName(const std::vector<Diagnostic>& diagnostics, CompileRequest& request, Program& program);

/// What NVRTC calls the file in which it writes the instances, sorted, from line 2 on.
constexpr std::string_view fileOfInstances = "__nv_name_map";

} // namespace kp
