#include "perf/estimate/reuse.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

// A block shares lines mostly with its neighbours in the grid, so those are sampled with it. What it shares with other
// blocks shows only in that all blocks together would touch more than the array holds.
namespace kp::perf {

namespace {

/// Memory is read and written in halves of lines.
constexpr int halfBytes = lineBytes / 2;
constexpr std::array<std::uint8_t, 2> sectorsOfHalves{0b0011, 0b1100};

using Sectors = std::uint8_t TouchedLine::*;

/// One array's loads, or its stores, in all blocks of the launch.
struct Flow {
    double lines = 0;       ///< Those of each block, added up.
    double halves = 0;      ///< The same in halves…
    double freshHalves = 0; ///< …and without those that a neighbour has brought.
    double freshBytes = 0;  ///< What those cost.
};

struct ArrayFlows {
    Flow loads;
    Flow stores;
    double storedBytes = 0;
    double span = 0; ///< From the lowest to the highest address of one block.
};

struct Neighbour {
    const BlockTrace* block;
    double shareWithout; ///< Of all blocks, which lie at the grid's edge and so lack this neighbour.
};

double halvesNotIn(const BlockTrace& block, const BlockTrace& other) {
    double halves = 0;
    for (const TouchedLine& line : block.lines) {
        const TouchedLine* same = other.find(line.array, line.number);
        for (const std::uint8_t half : sectorsOfHalves)
            halves += ((line.loaded | line.stored) & half) && !(same && ((same->loaded | same->stored) & half));
    }
    return halves * block.scale();
}

/// Those that start so shortly before it that the L2 cache still has their lines. Nothing unless all were sampled.
std::optional<std::vector<Neighbour>> neighboursOf(const BlockTrace& block, const Sample& sample, const Spread& spread,
                                                   const Card& card) {
    std::vector<Neighbour> neighbours;
    double blocksBetween = 1;
    double bytesOfEach = 0;
    for (int axis = 0; axis < 3; blocksBetween *= static_cast<double>(spread.grid[axis++])) {
        if (spread.grid[axis] == 1)
            continue;
        const auto found = std::ranges::find(sample.blocks, neighbourOf(block.place, axis), &BlockTrace::place);
        if (found == sample.blocks.end())
            return std::nullopt;
        if (blocksBetween <= spread.atOnce || blocksBetween * bytesOfEach <= card.l2Bytes)
            neighbours.push_back({&*found, 1 / static_cast<double>(spread.grid[axis])});
        const double bytes = halvesNotIn(block, *found) * halfBytes;
        bytesOfEach = blocksBetween == 1 ? bytes : std::min(bytesOfEach, bytes);
    }
    return neighbours;
}

/// Whether nothing next to the line is used at about the same time, so that memory opens a row for it alone.
bool isLone(const TouchedLine& line, const BlockTrace& block, std::span<const Neighbour> neighbours) {
    const auto hasAdjacent = [&](const BlockTrace& other) {
        return other.find(line.array, line.number + 1) || other.find(line.array, line.number - 1);
    };
    return !hasAdjacent(block) && std::ranges::none_of(neighbours, [&](const Neighbour& neighbour) {
        return neighbour.block->find(line.array, line.number) || hasAdjacent(*neighbour.block);
    });
}

void addLine(Flow& flow, const TouchedLine& line, Sectors sectors, const BlockTrace& block,
             std::span<const Neighbour> neighbours, double weight, const Card& card) {
    if (line.*sectors == 0)
        return;
    double fresh = 0;
    for (const std::uint8_t half : sectorsOfHalves) {
        if (!(line.*sectors & half))
            continue;
        double share = 1;
        for (const Neighbour& neighbour : neighbours) {
            if (const TouchedLine* same = neighbour.block->find(line.array, line.number);
                same && (same->*sectors & half))
                share *= neighbour.shareWithout;
        }
        flow.halves += weight;
        fresh += share;
    }
    const double bytes = fresh * halfBytes;
    flow.lines += weight;
    flow.freshHalves += weight * fresh;
    flow.freshBytes += weight * (fresh == 1 && isLone(line, block, neighbours) ? card.memoryLoneBytes : bytes);
}

std::vector<ArrayFlows> flowsOf(const Sample& sample, const Spread& spread, const Card& card) {
    std::vector<std::pair<const BlockTrace*, std::vector<Neighbour>>> judged;
    for (const BlockTrace& block : sample.blocks) {
        if (auto neighbours = block.isExtra ? std::nullopt : neighboursOf(block, sample, spread, card))
            judged.emplace_back(&block, std::move(*neighbours));
    }
    if (judged.empty())
        judged.emplace_back(&sample.blocks.front(), std::vector<Neighbour>());

    std::vector<ArrayFlows> flows(sample.arrayBytes.size());
    for (const auto& [block, neighbours] : judged) {
        const double weight = block->scale() * spread.blocks / static_cast<double>(judged.size());
        std::vector<std::pair<std::int64_t, std::int64_t>> ranges(flows.size(), {INT64_MAX, 0});
        for (const TouchedLine& line : block->lines) {
            if (line.array == TouchedLine::ownMemory)
                continue;
            ArrayFlows& array = flows[line.array];
            addLine(array.loads, line, &TouchedLine::loaded, *block, neighbours, weight, card);
            addLine(array.stores, line, &TouchedLine::stored, *block, neighbours, weight, card);
            for (const std::uint32_t bytes : line.storedBytes)
                array.storedBytes += weight * std::popcount(bytes);
            auto& [lowest, highest] = ranges[line.array];
            lowest = std::min(lowest, line.number);
            highest = std::max(highest, line.number);
            array.span = std::max(array.span, static_cast<double>((highest - lowest + 1) * lineBytes));
        }
    }
    return flows;
}

} // namespace

double chanceToStay(double bytesSince, double cacheBytes) {
    return std::clamp(1.5 - bytesSince / cacheBytes, 0.0, 1.0);
}

Reuse findReuse(const Sample& sample, const Spread& spread, const Card& card) {
    const std::vector<ArrayFlows> flows = flowsOf(sample, spread, card);
    // An array that is gone through more than once competes for the cache with all others of which that is true.
    double contested = 0;
    for (std::size_t array = 0; array < flows.size(); ++array) {
        if (std::max(flows[array].loads.freshBytes, flows[array].stores.freshBytes) > 1.1 * sample.arrayBytes[array])
            contested += flows[array].span;
    }
    const double repeatsMissed = contested > card.l2Bytes ? 1 - card.l2Bytes / contested : 0;

    Reuse reuse;
    double footprint = 0;
    double halves = 0;
    double moved = 0;
    for (std::size_t array = 0; array < flows.size(); ++array) {
        const auto& [loads, stores, storedBytes, span] = flows[array];
        const double size = sample.arrayBytes[array];
        const auto trafficOf = [&](const Flow& flow) {
            return std::min(flow.freshBytes, size) + repeatsMissed * std::max(flow.freshBytes - size, 0.0);
        };
        const double loaded = trafficOf(loads);
        double stored = trafficOf(stores);
        // A sector that leaves the cache only partly written has to be read first.
        if (const bool leavesGaps = storedBytes < 0.6 * stored; leavesGaps)
            stored += std::max(stored - loaded, 0.0);

        // A small table is read by one block of each multiprocessor, and the others find it there.
        const double passes = loads.halves * halfBytes / size / static_cast<double>(card.device.multiprocessors);
        const double inL1 =
            passes > 1 && stores.lines == 0 ? (1 - 1 / passes) * std::min(spread.l1Bytes / size, 1.0) : 0;
        const double halvesPastL1 = std::max(loads.halves * (1 - inL1), 1.0);
        const double loadedShare = loads.freshBytes > 0 ? loaded / loads.freshBytes : 0;
        reuse.arrays.push_back({.inL1 = inL1,
                                .inMemory = std::min(loads.freshHalves * loadedShare / halvesPastL1, 1.0),
                                .loadBytes = loads.lines > 0 ? loaded / loads.lines : 0,
                                .storeBytes = stores.lines > 0 ? stored / stores.lines : 0});
        footprint += std::min(std::max(loads.freshHalves, stores.freshHalves) * halfBytes, size);
        halves += std::max(loads.halves, stores.halves);
        moved += std::max(loads.freshHalves, stores.freshHalves);
    }
    reuse.warmShare = chanceToStay(footprint, card.l2Bytes);
    reuse.ownShare = halves > 0 ? moved / halves : 1;
    return reuse;
}

} // namespace kp::perf
