#include "perf/estimate/block_memory.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace kp::perf {

namespace {

double sectorsIn(std::span<const LineUse> uses, bool takeTurns) {
    double sectors = 0;
    for (const LineUse& use : uses)
        sectors += takeTurns ? use.sectorTurns : std::popcount(use.sectors);
    return sectors;
}

bool isDue(double& owed, double chance) {
    owed += chance;
    const bool isWhole = owed >= 1;
    owed -= isWhole;
    return isWhole;
}

} // namespace

double BlockMemory::serve(const Request& request, const WarpTrace& warp, double now, LineCosts& costs) {
    const Instruction& instruction = m_around.sketch.instructions[request.instruction];
    const double wavefronts = request.wavefronts;
    if (request.of == Request::Of::Constant) {
        // A constant at a fixed address is an operand of the instruction that uses it.
        const bool isOperand = instruction.operands.empty();
        const double cycles = isOperand ? 0 : wavefronts * m_card.costOf(Kind::Constant).cycles;
        costs.demand[Unit::Constants] += cycles;
        return isOperand ? now : now + m_card.costOf(Kind::Constant).latency + cycles;
    }
    if (request.of == Request::Of::Shared) {
        const double cycles =
            wavefronts * (instruction.isAtomic && instruction.isOfFloats ? m_card.sharedFloatAtomicCycles : 1);
        costs.demand[Unit::Shared] += cycles;
        costs.work.wavefronts += wavefronts;
        costs.idealWavefronts += request.ideal;
        return now + m_card.sharedLatency + cycles - 1;
    }

    const std::span uses = std::span(warp.uses).subspan(request.firstUse, request.endUse - request.firstUse);
    const double sectors = sectorsIn(uses, instruction.isAtomic);
    const double cycles = std::max({wavefronts, m_card.l1LineCycles * static_cast<double>(uses.size()),
                                    instruction.isTexture ? m_card.textureCycles : 0});
    costs.demand[Unit::L1] += cycles;
    if (request.of == Request::Of::Global && !instruction.isTexture) {
        costs.work.sectors += sectors;
        costs.idealSectors += request.ideal;
    }
    if (instruction.isLoad)
        return load(instruction, uses, now, costs) + cycles - 1;
    store(uses, costs);
    if (instruction.isAtomic)
        costs.demand[Unit::SpreadAtomics] += sectors * m_card.spreadAtomicCycles;
    return now + m_card.l2Latency + cycles;
}

void BlockMemory::addTraffic(double bytes, double warmShare, LineCosts& costs) const {
    costs.work.memoryBytes += bytes;
    costs.demand[Unit::Memory] += bytes * (1 - warmShare) / m_card.memoryBytesPerCycle;
}

BlockMemory::Misses BlockMemory::missesOf(const LineUse& use, LineCosts& costs) const {
    const CachedLine& cached = m_lines[use.line];
    const int array = m_block.lines[use.line].array;
    const Reuse& reuse = m_around.reuse;
    const bool isFirstUse = (use.sectors & ~cached.sectors) != 0;
    if (isFirstUse && array != TouchedLine::ownMemory) {
        const Reuse::OfArray& shared = reuse.arrays[array];
        if (cached.sectors == 0)
            addTraffic(shared.loadBytes, reuse.warmShare, costs);
        // Memory has brought both sectors of a half line.
        const int halves = cached.sectors | (cached.sectors & 0b0101) << 1 | (cached.sectors & 0b1010) >> 1;
        const bool hasCome = (use.sectors & ~halves) == 0;
        return {1 - shared.inL1, hasCome ? 0 : (1 - shared.inL1) * shared.inMemory * (1 - reuse.warmShare)};
    }
    // The blocks that run beside this one have fetched as much meanwhile.
    const double bytesSince = (m_linesFetched - cached.linesBefore) * lineBytes;
    const Spread& spread = m_around.spread;
    const double l1 = 1 - chanceToStay(bytesSince * spread.resident, spread.l1Bytes);
    const double stays =
        std::max(chanceToStay(bytesSince * spread.atOnce * reuse.ownShare, m_card.l2Bytes), reuse.warmShare);
    const double l2 = l1 * (1 - stays) * reuse.ownShare;
    addTraffic(l2 * sectorBytes * std::popcount(use.sectors), 0, costs);
    return {l1, l2};
}

double BlockMemory::load(const Instruction& instruction, std::span<const LineUse> uses, double now, LineCosts& costs) {
    double lines = 0;
    double sectors = 0;
    double allInL1 = 1;
    double allInL2 = 1;
    double ready = now;
    for (const LineUse& use : uses) {
        const Misses misses = missesOf(use, costs);
        const double pastL1 = instruction.skipsL1 ? 1 : misses.l1;
        const CachedLine& cached = m_lines[use.line];
        const int fresh = use.sectors & ~cached.sectors;
        lines += pastL1;
        sectors += pastL1 * std::popcount<unsigned>(fresh && !instruction.skipsL1 ? fresh : use.sectors);
        allInL1 *= 1 - pastL1;
        allInL2 *= 1 - misses.l2;
        // Another warp may have asked for it, and still be waiting.
        ready = std::max(ready, std::min(cached.arrival, now + m_card.memoryLatency));
    }
    costs.demand[Unit::Link] += m_card.linkLoads.cyclesFor(lines, sectors);
    costs.demand[Unit::L2] += m_card.l2Loads.cyclesFor(lines, sectors);
    // A warp waits for the slowest of its loads, which an average latency would hide.
    const bool missesL1 = isDue(m_owed.l1, 1 - allInL1);
    const bool missesL2 = isDue(m_owed.l2, 1 - allInL2);
    ready = std::max(ready, now + (missesL2 ? m_card.memoryLatency : missesL1 ? m_card.l2Latency : m_card.l1Latency));
    for (const LineUse& use : uses) {
        CachedLine& cached = m_lines[use.line];
        // A further sector of a line takes no further room.
        const bool takesRoom = cached.sectors == 0 || (use.sectors & ~cached.sectors) == 0;
        m_linesFetched += takesRoom ? lines / static_cast<double>(uses.size()) : 0;
        if (use.sectors & ~cached.sectors)
            cached.arrival = ready;
        cached.sectors |= use.sectors;
        cached.linesBefore = m_linesFetched;
    }
    return ready;
}

/// A store goes through L1 to L2, and to memory once for all stores to its line.
void BlockMemory::store(std::span<const LineUse> uses, LineCosts& costs) {
    const auto lines = static_cast<double>(uses.size());
    costs.demand[Unit::Link] += m_card.linkStores.cyclesFor(lines, sectorsIn(uses, false));
    costs.demand[Unit::L2] += m_card.l2Stores.cyclesFor(lines, sectorsIn(uses, false));
    for (const LineUse& use : uses) {
        CachedLine& cached = m_lines[use.line];
        const int array = m_block.lines[use.line].array;
        if (!std::exchange(cached.wasStored, true) && array != TouchedLine::ownMemory)
            addTraffic(m_around.reuse.arrays[array].storeBytes, m_around.reuse.warmShare, costs);
        m_linesFetched += cached.sectors == 0;
        cached.sectors |= use.sectors;
        cached.linesBefore = m_linesFetched;
    }
}

} // namespace kp::perf
