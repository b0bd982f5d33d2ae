#pragma once

#include "model/program.h"
#include "model/setup.h"

// Keeps a launch's arguments with their parameters while the source changes.
namespace kp {

/// Updates the launches whose kernel differs between `before` and `program`. An argument follows its parameter by name,
/// or by place where that was renamed; a new parameter gets a default; and a launch follows a renamed kernel.
///
/// Returns the `before` of the next call: the program's kernels, and launched ones that are missing for now.
std::vector<Kernel> followSignatures(Setup& setup, const std::vector<Kernel>& before, const Program& program);

/// Points the `index`th of kernelLaunches() at another kernel, keeping the arguments that both kernels name.
void switchKernel(Setup& setup, std::size_t index, const std::string& kernelName, const Program& program);

/// Gives that launch one argument for each parameter: defaults for those that lack one, and no more.
void completeArguments(Setup& setup, std::size_t index, const Program& program);

} // namespace kp
