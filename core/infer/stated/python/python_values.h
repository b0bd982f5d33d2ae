#pragma once

#include "infer/stated/host_state.h"

namespace kp::infer {

// What is Python's own in host code: modules, types as values, lists, and scalars that have a type.

/// None, True, a type or a module. With `importsNames`, NumPy's types need no "np." before them.
std::optional<StatedValue> pythonName(const std::string& name, bool importsNames);
StatedValue pythonAttribute(HostState& host, const StatedValue& owner, const std::string& name);
/// Nothing where the call is not known.
std::optional<StatedValue> followPythonCall(HostState& host, const HostCall& call);
/// Nothing where neither operand is an array or a list.
std::optional<StatedValue> pythonBinary(StatedFacts& facts, const std::string& mark, const StatedValue& left,
                                        const StatedValue& right);

/// Adds a finding for a memcpy_htod() or memcpy_dtoh() that goes the wrong way, or copies more than was allocated.
void checkPyCudaCopy(HostState& host, const HostCall& call);

} // namespace kp::infer
