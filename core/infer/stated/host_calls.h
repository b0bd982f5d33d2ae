#pragma once

#include "infer/stated/host_state.h"

namespace kp::infer {

// What the calls that are known do to the state. A function that gives nothing, or false, does not know the call.

// launch_calls.cpp

/// The launches of the runtime, the driver, JCuda, PyCUDA and CuPy.
bool followLaunchCall(HostState& host, const HostCall& call);
/// A launch of no known kernel, whose `kernel` is empty, only makes the contents of its arrays unknown.
void addLaunch(HostState& host, StatedLaunch launch);
/// JCuda wraps each argument in an array and a pointer.
StatedValue unwrapped(const StatedValue& value);

// memory_calls.cpp

/// Those that allocate, copy, set and bind memory.
std::optional<StatedValue> followMemoryCall(HostState& host, const HostCall& call);
void followCopy(HostState& host, const StatedValue& target, const StatedValue& source);

// library_calls.cpp

/// dim3(), rand(), conversions, and the mathematical functions that a set-up has too.
std::optional<StatedValue> followArithmeticCall(const HostState& host, const HostCall& call);
/// Methods and algorithms on arrays that know their size: those of Java, std::vector and Thrust's vectors.
std::optional<StatedValue> followContainerCall(HostState& host, const HostCall& call);
/// The new vector, where a variable's type is one.
std::optional<StatedValue> declareVector(HostState& host, const Node& declaration, const StatedValue& given);

// element_stores.cpp

/// Follows `array[subscripts…] = value`, inside the loops of the state. A subscript is empty where it is not known.
void followStore(HostState& host, const StatedValue& array, const std::vector<Expr>& subscripts,
                 const StatedValue& value);

} // namespace kp::infer
