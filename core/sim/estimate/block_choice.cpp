#include "sim/estimate/block_choice.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kp::sim {

namespace {

struct Effort {
    double blocks;
    double instructions;
};
constexpr Effort usualEffort{16, 200'000};
/// Where the blocks differ so much that their mean is less sure than `wantedPrecision`.
constexpr Effort effortForUnevenBlocks{256, 4'000'000};
constexpr double wantedPrecision = 0.05;
/// So many of the first blocks get their neighbours, while the usual effort lasts. The first always does.
constexpr int blocksWithNeighbours = 3;

bool isEnough(const std::vector<perf::BlockTrace>& blocks, double instructions) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const perf::BlockTrace& block : blocks) {
        if (block.isExtra)
            continue;
        ++count;
        sum += block.instructions();
        squares += block.instructions() * block.instructions();
    }
    if (count < 2)
        return false;
    const double mean = sum / count;
    const double errorOfMean = std::sqrt(std::max(squares / count - mean * mean, 0.0) / count);
    const Effort& effort = errorOfMean > wantedPrecision * mean ? effortForUnevenBlocks : usualEffort;
    return count >= effort.blocks || instructions >= effort.instructions;
}

} // namespace

std::optional<BlockChoice::Next> BlockChoice::after(const std::vector<perf::BlockTrace>& blocks, double instructions) {
    const auto has = [&](const Dim3& place) { return std::ranges::count(blocks, place, &perf::BlockTrace::place) > 0; };
    const std::int64_t count = volume(m_grid);
    // The neighbours of a small grid would be most of it, so there they count in the averages too.
    const bool isSmall = static_cast<double>(count) <= 2 * usualEffort.blocks;
    const int withNeighbours = instructions < usualEffort.instructions ? blocksWithNeighbours : 1;
    int drawn = 0;
    for (const perf::BlockTrace& block : blocks) {
        if (block.isExtra || drawn++ >= withNeighbours)
            continue;
        for (int axis = 0; axis < 3; ++axis) {
            if (const Dim3 place = perf::neighbourOf(block.place, axis); m_grid[axis] > 1 && !has(place))
                return Next{(place[2] * m_grid[1] + place[1]) * m_grid[0] + place[0], !isSmall};
        }
    }
    // Multiples of the golden ratio spread evenly however few they are, and keep in step with no row's length.
    while (std::ssize(blocks) < count && !isEnough(blocks, instructions)) {
        const double share = std::fmod(0.5 + m_draws++ * std::numbers::phi, 1);
        const auto index = static_cast<std::int64_t>(share * static_cast<double>(count));
        if (!has(placeOf(index, m_grid)))
            return Next{index};
    }
    // Kernels often leave a job to their first or last block alone, which no random draw would meet.
    for (const std::int64_t index : {std::int64_t{0}, count - 1}) {
        if (!has(placeOf(index, m_grid)))
            return Next{index, true};
    }
    return std::nullopt;
}

} // namespace kp::sim
