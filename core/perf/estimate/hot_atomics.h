#pragma once

#include "perf/estimate/sketch.h"
#include "perf/estimate/trace.h"

namespace kp::perf {

struct HotAtomics {
    double cycles = 0;
    int line = 0;
};

/// The time that the launch's atomics queue at the busiest place in global memory.
HotAtomics findHotAtomics(const Sample& sample, const Sketch& sketch, const Spread& spread, const Card& card);

} // namespace kp::perf
