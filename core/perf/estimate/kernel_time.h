#pragma once

#include "model/program.h"
#include "perf/estimate/block_costs.h"
#include "perf/estimate/hot_atomics.h"

namespace kp::perf {

struct LaunchShape {
    const Kernel& kernel;
    Dim3 grid{};
    std::int64_t threads = 0; ///< Of a block.
    std::int64_t sharedBytes = 0;
};

/// What a sample tells of a launch. It also serves for launches of the same kernel with another number of blocks.
class SampledKernel {
public:
    SampledKernel(const Sample& sample, const Sketch& sketch, const LaunchShape& shape, const Card& card);

    KernelEstimate estimate(const LaunchShape& shape, const Card& card) const;

private:
    std::map<int, LineCosts> m_lines; ///< Of the average block, as the next three.
    LineCosts m_total;
    double m_cycles = 0;
    HotAtomics m_atomics;
    double m_longestCycles = 0;
    bool m_isLowerBound = false;
};

} // namespace kp::perf
