#pragma once

#include <string>

namespace kp {

/// What the edited text needs.
constexpr const char* unsetVariablesHeader = "kernelpad_unset.h";

/// AddressSanitizer does not know what was never set, and compilers miss `float sum; for (…) sum += x;`. So where the
/// first mention of a host function's number reads it, the variable starts with a mark, which that place looks for.
/// Local arrays and structs, and plain objects from `new`, start unset, as memory from malloc does.
std::string withChecksOfUnsetVariables(std::string_view source);

} // namespace kp
