#pragma once

#include "infer/kernel/kernel_facts.h"

namespace kp::infer {

/// A part of an index that runs from 0 to below `count`, and is multiplied by `stride`.
struct Dimension {
    Polynomial stride;
    Polynomial count;
    bool isGuarded = false; ///< A condition or a loop gives the count, and not the size of the launch.
};

/// How far an index goes, for one way through the kernel's branches. Under `y < h` and `x < w`, `y * w + x + 1` has the
/// dimensions {stride w, count h} and {stride 1, count w}, and the offset 1.
struct Reach {
    std::vector<Dimension> dimensions; ///< No two have the same stride.
    Polynomial offset;
    bool isSure = true; ///< False where a part of the index was not understood.

    /// One more than the largest index.
    Polynomial end() const;
};

/// The symbol for one more than the largest number in an array or a field.
std::string rangeSymbol(const std::string& origin);

/// At least one.
std::vector<Reach> reachesOf(const Polynomial& index, const Limits& limits, const KernelFacts& facts);

} // namespace kp::infer
