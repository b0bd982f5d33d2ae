#include "perf/estimate/hot_atomics.h"

#include <algorithm>
#include <cmath>

namespace kp::perf {

namespace {

/// Of one place, in the sampled blocks.
struct Queue {
    double cycles = 0;
    double blocks = 0;
    const BlockTrace* lastBlock = nullptr;
    int line = 0;

    void add(double more, const BlockTrace& block, int ownLine) {
        cycles += more;
        blocks += lastBlock != &block;
        lastBlock = &block;
        line = ownLine;
    }
};

} // namespace

HotAtomics findHotAtomics(const Sample& sample, const Sketch& sketch, const Spread& spread, const Card& card) {
    // One unit serves a group of lines a sector at a time. An addition of floats also waits for the one before it.
    std::unordered_map<std::uint64_t, Queue> ofGroups;
    std::unordered_map<std::uint64_t, Queue> ofFloats;
    const auto linesOfGroup = std::max<std::int64_t>(std::llround(card.atomicGroupBytes / lineBytes), 1);
    double sampled = 0;
    for (const BlockTrace& block : sample.blocks) {
        if (block.isExtra)
            continue;
        ++sampled;
        const double scale = block.scale();
        for (const WarpTrace& warp : block.warps) {
            for (const Request& request : warp.requests) {
                const Instruction& instruction = sketch.instructions[request.instruction];
                for (std::uint32_t at = request.firstUse; instruction.isAtomic && at < request.endUse; ++at) {
                    const LineUse& use = warp.uses[at];
                    const TouchedLine& line = block.lines[use.line];
                    ofGroups[TouchedLine::keyOf(line.array, line.number / linesOfGroup)].add(
                        scale * use.sectorTurns * card.atomicCycles, block, instruction.line);
                    if (instruction.isOfFloats)
                        ofFloats[TouchedLine::keyOf(line.array, line.number) * 16 + use.sectors].add(
                            scale * use.turns * card.floatAtomicCycles, block, instruction.line);
                }
            }
        }
    }

    HotAtomics hottest;
    for (const auto* queues : {&ofGroups, &ofFloats}) {
        for (const auto& [place, queue] : *queues) {
            // A place that most of the sampled blocks use is taken to be everybody's, and any other to be their own.
            const bool isCommon = queue.blocks > 1 && 2 * queue.blocks > sampled;
            const double cycles = isCommon ? queue.cycles * spread.blocks / sampled : queue.cycles;
            if (std::pair(cycles, queue.line) > std::pair(hottest.cycles, hottest.line))
                hottest = {cycles, queue.line};
        }
    }
    return hottest;
}

} // namespace kp::perf
