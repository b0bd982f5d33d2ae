#pragma once

#include "infer/draft/symbol_values.h"

// Python hands a kernel bare addresses and bytes, and nothing checks them against its parameters.
namespace kp::infer {

/// How the dtype of an array goes with what the kernel points to.
enum class DtypeFit {
    Unknown, ///< One of the two is not known, or is only a guess.
    Same,    ///< Also float32 for a float4 or a complex number.
    Bytes,   ///< The array only provides room, or holds a packed struct.
    Wrong,
};

DtypeFit dtypeFitOf(const StatedMemory& memory, const Array& array, const LaunchFacts& known);

/// Findings for the arguments of a launch from Python that the kernel would misread.
std::vector<Finding> misfitsIn(const LaunchFacts& known, const SymbolValues& values);

} // namespace kp::infer
