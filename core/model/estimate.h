#pragma once

#include "model/profile.h"

#include <optional>

// The time that a card would take, as perf/estimate works it out from a sample of blocks. docs/estimate.md explains it.
namespace kp {

/// What holds a launch back.
enum class Limit : std::uint8_t {
    Memory,
    L2Cache,
    L1Cache,
    SharedMemory,
    ConstantCache,
    Atomics,
    Instructions, ///< The rate at which they are issued, whatever their kinds.
    Floats,
    Doubles,
    Integers,
    SpecialFunctions,
    Divisions,
    TensorCores,
    Latency,
    FewBlocks,
    BlockStarts,
    Launch,
};

/// Of all blocks together, scaled up from the sample.
struct WorkDone {
    double instructions = 0; ///< These three as in LineProfile.
    double sectors = 0;
    double wavefronts = 0;
    double threadInstructions = 0;
    double floatOperations = 0; ///< A fused multiply-add is two.
    double memoryBytes = 0;     ///< To and from the card's memory, if the caches start empty.

    void add(const WorkDone& other, double times = 1) {
        instructions += times * other.instructions;
        sectors += times * other.sectors;
        wavefronts += times * other.wavefronts;
        threadInstructions += times * other.threadInstructions;
        floatOperations += times * other.floatOperations;
        memoryBytes += times * other.memoryBytes;
    }
};

/// One launch of a kernel, without the time that it takes to start it.
struct KernelEstimate {
    double milliseconds = 0;
    bool isLowerBound = false; ///< A sampled block was cut short, and nothing told how long it would go on.
    Limit limit = Limit::Launch;
    double nearness = 0; ///< The share of the time that the limit alone would take.
    int line = 0;        ///< That which adds most to the limit; 0 where no line does.
    double waste = 1;    ///< Sectors or wavefronts of that line, over those that would do.
    double occupancy = 0;
    std::int64_t blocks = 0;
    double shareOfCard = 1;   ///< Of its multiprocessors' room, which other streams cannot use meanwhile.
    bool followsData = false; ///< Its branches or addresses depend on what it loads.
    WorkDone work;
    std::vector<LineProfile> lines; ///< Without examples.
};

/// All the times that one entry of Report::launches was made.
struct LaunchEstimate {
    double times = 0;        ///< 0 where it was never made, or could not be sampled.
    double milliseconds = 0; ///< With their starts.
    WorkDone work;
    KernelEstimate longest;
};

struct Estimate {
    std::string device;      ///< The DeviceInfo::id of a simulator.
    double milliseconds = 0; ///< What `kpad time` would give.
    std::optional<double> iterationMilliseconds;
    std::vector<LaunchEstimate> launches;
    bool isLowerBound = false;      ///< Some launch is cut short, or missing.
    std::vector<std::string> notes; ///< Sentences on what had to be assumed.
};

} // namespace kp
