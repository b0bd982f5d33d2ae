#pragma once

#include "model/geometry.h"
#include "perf/request_cost.h"

#include <unordered_map>

// What the sampled blocks of a launch did, as the simulator has recorded it for the estimate.
namespace kp::perf {

/// The caches keep sectors in lines of this size.
constexpr int lineBytes = 128;
constexpr int sectorsOfLine = lineBytes / sectorBytes;

/// A line of global or local memory that a block has touched.
struct TouchedLine {
    int array = 0;           ///< In Sample::arrayBytes; `ownMemory` for the threads' local memory.
    std::int64_t number = 0; ///< In its array.
    std::uint8_t loaded = 0; ///< A bit for each sector, as in `stored`.
    std::uint8_t stored = 0;
    std::array<std::uint32_t, sectorsOfLine> storedBytes{}; ///< A bit for each.

    static constexpr int ownMemory = -1;
    static std::uint64_t keyOf(int array, std::int64_t number) {
        return static_cast<std::uint64_t>(array + 1) << 40 | static_cast<std::uint64_t>(number);
    }
};

/// A request's part in one line.
struct LineUse {
    std::uint32_t line = 0;       ///< In BlockTrace::lines.
    std::uint8_t sectors = 0;     ///< A bit for each.
    std::uint8_t turns = 0;       ///< The most lanes at one address, whose atomics take turns.
    std::uint8_t sectorTurns = 0; ///< The same for each sector, added up.
};

/// What one instruction of a warp asked for, where only running it can tell.
struct Request {
    enum class Of : std::uint8_t { Global, Local, Shared, Constant };

    int instruction = 0; ///< In the Sketch.
    Of of = Of::Global;
    std::uint16_t wavefronts = 0; ///< Passes over the banks, which the L1 cache has too; of constants, their addresses.
    std::uint16_t ideal = 0;      ///< How few wavefronts of shared memory, or sectors of global memory, would do.
    std::uint32_t firstUse = 0;   ///< In WarpTrace::uses.
    std::uint32_t endUse = 0;
};

struct WarpTrace {
    struct Step {
        int stretch = 0; ///< In the Sketch.
        int lanes = 0;
        std::uint32_t firstRequest = 0; ///< Its requests reach up to those of the next step.
    };

    std::vector<Step> steps;
    std::vector<Request> requests;
    std::vector<LineUse> uses;
    /// Only the start of a long warp is recorded. The rest is taken to be like it.
    double recordedInstructions = 0;
    double instructions = 0;
};

struct BlockTrace {
    Dim3 place{};
    bool isExtra = false; ///< A neighbour of a drawn block, or an end of the grid. It is left out of averages.
    bool isLowerBound = false;
    std::vector<WarpTrace> warps;
    std::vector<TouchedLine> lines;
    std::unordered_map<std::uint64_t, std::uint32_t> linesByKey;

    const TouchedLine* find(int array, std::int64_t number) const {
        const auto found = linesByKey.find(TouchedLine::keyOf(array, number));
        return found == linesByKey.end() ? nullptr : &lines[found->second];
    }
    double instructions() const {
        double sum = 0;
        for (const WarpTrace& warp : warps)
            sum += warp.instructions;
        return sum;
    }
    /// All that it does, over what was recorded.
    double scale() const {
        double recorded = 0;
        for (const WarpTrace& warp : warps)
            recorded += warp.recordedInstructions;
        return recorded > 0 ? instructions() / recorded : 1;
    }
};

struct Sample {
    std::vector<BlockTrace> blocks;
    std::vector<double> arrayBytes;
};

/// The block beside this one along an axis on which the grid has several.
inline Dim3 neighbourOf(Dim3 place, int axis) {
    place[axis] += place[axis] > 0 ? -1 : 1;
    return place;
}

/// How a launch lies on a card.
struct Spread {
    Dim3 grid{};
    double blocks = 0;
    double ofMultiprocessor = 0; ///< The blocks of the busiest one…
    double resident = 0;         ///< …and how many of them it holds at once.
    double atOnce = 0;           ///< On the whole card.
    double l1Bytes = 0;          ///< What their shared memory leaves.
};

} // namespace kp::perf
