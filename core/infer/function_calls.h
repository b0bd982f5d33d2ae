#pragma once

#include "model/program.h"
#include "model/setup.h"
#include "syntax/functions.h"

// Guesses the arguments of host functions: of a reference, and of a solve() that makes its own launches.
namespace kp {

/// A call of this function or kernel. It gets the arguments of a launch with the same types of parameters, and else
/// whatever has its parameters' names. An argument that neither gives stays empty. `functions` are all of the source.
LaunchSpec callOf(const FunctionText& function, std::span<const FunctionText> functions, const Setup& setup);

/// The calls of the functions and kernels that the set-up does not launch, and whose parameters fit it. Plain functions
/// come first.
std::vector<LaunchSpec> fittingReferences(std::span<const FunctionText> functions, const Setup& setup);

/// Gives a call one argument for each parameter: defaults for those that lack one, and no more.
void completeCall(Setup& setup, LaunchSpec& call, const Kernel& callee);

/// The solve() of a source that was written for an online judge, which gives it device pointers. Nothing where it has
/// none, has a main(), or copies its arguments to the device itself.
std::optional<std::string> entryPointOf(std::string_view source);

/// A set-up that was inferred for the kernels that `entryPoint` launches, with a call of that in their place.
Setup withEntryPointCalled(Setup setup, const Kernel& entryPoint);

} // namespace kp
