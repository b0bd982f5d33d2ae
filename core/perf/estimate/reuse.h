#pragma once

#include "perf/estimate/card.h"
#include "perf/estimate/trace.h"

namespace kp::perf {

/// The chance that a cache still holds something after so many other bytes. No cache drops exactly the oldest line.
double chanceToStay(double bytesSince, double cacheBytes);

/// What the blocks of a launch find in the caches because of each other, and of the launches before.
struct Reuse {
    /// For a block's first use of a line.
    struct OfArray {
        double inL1 = 0;       ///< The chance that it is there.
        double inMemory = 0;   ///< The chance that it is not in the L2 cache either, where it is not in L1.
        double loadBytes = 0;  ///< The traffic with memory for each line that a block loads, if the caches start empty…
        double storeBytes = 0; ///< …and for each that it stores.
    };

    std::vector<OfArray> arrays;
    double warmShare = 0; ///< Of that traffic, which an earlier launch spares it.
    double ownShare = 1;  ///< Of a block's lines, which no other block brings.
};

Reuse findReuse(const Sample& sample, const Spread& spread, const Card& card);

} // namespace kp::perf
