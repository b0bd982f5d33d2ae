#pragma once

#include "model/estimate.h"
#include "perf/estimate/demand.h"
#include "perf/estimate/reuse.h"
#include "perf/estimate/sketch.h"

#include <map>

namespace kp::perf {

/// What a line of the source does in one block.
struct LineCosts {
    Demand demand;
    WorkDone work;
    double idealSectors = 0;
    double idealWavefronts = 0;

    void add(const LineCosts& other, double times) {
        demand.add(other.demand, times);
        work.add(other.work, times);
        idealSectors += times * other.idealSectors;
        idealWavefronts += times * other.idealWavefronts;
    }
};

struct BlockCosts {
    double cycles = 0; ///< From its start to its end, if it has a multiprocessor to itself.
    std::map<int, LineCosts> lines;
};

/// All that the replay of a block needs beside its trace.
struct Surroundings {
    const Sketch& sketch;
    const Card& card;
    const Spread& spread;
    const Reuse& reuse;
    int registers = 0; ///< Of a thread.
};

/// Goes through the block's warps in turn, and keeps for each register the cycle at which its value is ready.
BlockCosts replay(const BlockTrace& block, const Surroundings& around);

} // namespace kp::perf
