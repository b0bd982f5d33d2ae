#pragma once

#include "infer/draft/symbol_values.h"

namespace kp::infer {

// A sentence such as "my image is 640x480" names no variable, so which of the kernel's numbers it gives is a guess.

using SizesBySymbol = std::map<std::string, std::int64_t>;

/// The open symbols that the size of the data, which the paste must state, is likely to be meant for.
SizesBySymbol sizesFromProse(const LaunchFacts& known, const SymbolValues& values);

/// Whether the simulator would need more than some seconds. A correct kernel would meet the time limit for a mere
/// guess.
bool runsTooLongWith(const SizesBySymbol& sizes, const LaunchFacts& known, const SymbolValues& values);

} // namespace kp::infer
