#include "perf/estimate/kernel_time.h"

#include "perf/occupancy.h"

#include <algorithm>
#include <cmath>

namespace kp::perf {

namespace {

/// A launch is short of blocks where they leave more than this share of the card's room for warps empty.
constexpr double emptyShare = 0.5;

Spread spreadOf(const LaunchShape& shape, const Card& card) {
    const DeviceInfo& device = card.device;
    const auto blocks = static_cast<double>(volume(shape.grid));
    const auto multiprocessors = static_cast<double>(device.multiprocessors);
    const auto room =
        std::max<std::int64_t>(occupancyOf(shape.kernel, shape.threads, shape.sharedBytes, device).blocks, 1);
    const double ofMultiprocessor = std::ceil(blocks / multiprocessors);
    const double resident = std::min(static_cast<double>(room), ofMultiprocessor);
    const auto sharedBytes =
        static_cast<double>(shape.kernel.staticSharedBytes + shape.sharedBytes + device.reservedSharedBytesPerBlock);
    return {.grid = shape.grid,
            .blocks = blocks,
            .ofMultiprocessor = ofMultiprocessor,
            .resident = resident,
            .atOnce = std::min(blocks, resident * multiprocessors),
            .l1Bytes = std::max(card.l1Bytes - static_cast<double>(room) * sharedBytes, card.l1Bytes / 8)};
}

/// The time that one thing alone would take.
struct Bound {
    Limit limit;
    double cycles = 0;
    std::optional<Unit> unit; ///< By which the line to look at is chosen.
};

Bound boundOfArithmetic(const Demand& demand) {
    const bool mostlyDivides = 2 * demand[Unit::Routines] > demand[Unit::Issue];
    Bound bound{mostlyDivides ? Limit::Divisions : Limit::Instructions, demand[Unit::Issue],
                mostlyDivides ? Unit::Routines : Unit::Issue};
    // A pipeline that takes nearly all of the issue's time is what the instructions are for.
    constexpr double nearlyAll = 0.75;
    double most = nearlyAll * bound.cycles;
    for (const auto& [limit, unit] : {std::pair{Limit::Floats, Unit::Floats},
                                      {Limit::Doubles, Unit::Doubles},
                                      {Limit::Integers, Unit::Integers},
                                      {Limit::Integers, Unit::Products},
                                      {Limit::SpecialFunctions, Unit::Special},
                                      {Limit::TensorCores, Unit::Tensor},
                                      {Limit::ConstantCache, Unit::Constants}}) {
        if (demand[unit] > most) {
            most = demand[unit];
            bound = {limit, std::max(bound.cycles, most), unit};
        }
    }
    return bound;
}

const Bound& longestOf(std::initializer_list<const Bound*> bounds) {
    return **std::ranges::max_element(bounds, {}, &Bound::cycles);
}

LineProfile profileOf(int line, const LineCosts& costs, double blocks) {
    const auto scaled = [blocks](double count) { return std::llround(std::min(count * blocks, 1e18)); };
    return {.line = line,
            .instructions = scaled(costs.work.instructions),
            .threadInstructions = scaled(costs.work.threadInstructions),
            .globalSectors = scaled(costs.work.sectors),
            .idealGlobalSectors = scaled(costs.idealSectors),
            .sharedWavefronts = scaled(costs.work.wavefronts),
            .idealSharedWavefronts = scaled(costs.idealWavefronts)};
}

} // namespace

SampledKernel::SampledKernel(const Sample& sample, const Sketch& sketch, const LaunchShape& shape, const Card& card) {
    const Spread spread = spreadOf(shape, card);
    const Reuse reuse = findReuse(sample, spread, card);
    double drawn = 0;
    double mostOfDrawn = 0;
    for (const BlockTrace& block : sample.blocks) {
        drawn += !block.isExtra;
        mostOfDrawn = std::max(mostOfDrawn, block.isExtra ? 0 : block.instructions());
    }
    for (const BlockTrace& block : sample.blocks) {
        // An extra block that has far more to do than any drawn one stands for itself alone.
        if (block.isExtra && block.instructions() <= 2 * mostOfDrawn)
            continue;
        const double share = 1 / (block.isExtra ? spread.blocks : drawn);
        const BlockCosts costs = replay(block, {sketch, card, spread, reuse, shape.kernel.registers});
        for (const auto& [line, own] : costs.lines) {
            m_lines[line].add(own, share);
            m_total.add(own, share);
        }
        m_cycles += block.isExtra ? 0 : share * costs.cycles;
        m_longestCycles = std::max(m_longestCycles, costs.cycles);
        m_isLowerBound |= block.isLowerBound;
    }
    m_atomics = findHotAtomics(sample, sketch, spread, card);
    m_atomics.cycles /= spread.blocks;
}

KernelEstimate SampledKernel::estimate(const LaunchShape& shape, const Card& card) const {
    const Spread spread = spreadOf(shape, card);
    Demand own; // Of the busiest multiprocessor.
    own.add(m_total.demand, spread.ofMultiprocessor);
    Demand all;
    all.add(m_total.demand, spread.blocks);

    const Bound arithmetic = boundOfArithmetic(own);
    const bool isMostlyShared = own[Unit::Shared] > own[Unit::L1];
    const Bound accesses{isMostlyShared ? Limit::SharedMemory : Limit::L1Cache, own.ofAccesses(),
                         isMostlyShared ? Unit::Shared : Unit::L1};
    const Bound link{Limit::L2Cache, own[Unit::Link], Unit::Link};
    const Bound l2{Limit::L2Cache, all[Unit::L2], Unit::L2};
    const Bound memory{Limit::Memory, all[Unit::Memory], Unit::Memory};
    const Bound hotAtomics{Limit::Atomics, m_atomics.cycles * spread.blocks};
    const Bound spreadAtomics{Limit::Atomics, all[Unit::SpreadAtomics], Unit::SpreadAtomics};
    const Bound starts{Limit::BlockStarts, card.blockStartCycles * spread.blocks};
    // These lie one behind the other on the way to memory, and the slowest sets the pace.
    const Bound& traffic = longestOf({&link, &l2, &memory, &hotAtomics, &spreadAtomics});

    // Each place for a block is filled so many times in a row. The slowest block may be the last to start.
    const double waves = std::ceil(spread.ofMultiprocessor / spread.resident);
    const auto mostWarps = static_cast<double>(card.device.multiprocessors * card.device.threadsPerMultiprocessor);
    const Occupancy occupancy = occupancyOf(shape.kernel, shape.threads, shape.sharedBytes, card.device);
    const double filled =
        spread.atOnce * static_cast<double>(roundUp<std::int64_t>(shape.threads, warpSize)) / mostWarps;
    const bool lacksBlocks = filled < (1 - emptyShare) * occupancy.fraction();
    const Bound latency{lacksBlocks ? Limit::FewBlocks : Limit::Latency,
                        (waves - 1) * (m_cycles + card.blockTurnover) + m_longestCycles, Unit::Waiting};

    // A block's own warps compete within its latency already, so only the other blocks' share is added to that.
    const double others = std::pow(1 - std::pow(spread.resident, -card.overlapExponent), 1 / card.overlapExponent);
    const double trafficOfOthers = &traffic == &link ? others * link.cycles : traffic.cycles;
    const double cycles = card.overlapped(
        {latency.cycles, others * arithmetic.cycles, others * accesses.cycles, trafficOfOthers, starts.cycles});

    // Latency is the cause only where no unit is even half busy, or nearly so.
    constexpr double busyShare = 0.6;
    const Bound& busiest = longestOf({&arithmetic, &accesses, &traffic, &starts});
    const bool isBusy =
        busiest.cycles >= busyShare * cycles && spread.blocks >= static_cast<double>(card.device.multiprocessors) / 2;
    const Bound& bound = isBusy ? busiest : latency;

    KernelEstimate result{.milliseconds = card.millisecondsOf(cycles),
                          .isLowerBound = m_isLowerBound,
                          .limit = bound.limit,
                          .nearness = std::min(bound.cycles / cycles, 1.0),
                          .line = &bound == &hotAtomics ? m_atomics.line : 0,
                          .occupancy = occupancy.fraction(),
                          .blocks = volume(shape.grid),
                          .shareOfCard = std::max({spread.blocks / static_cast<double>(card.device.multiprocessors) /
                                                       static_cast<double>(std::max<std::int64_t>(occupancy.blocks, 1)),
                                                   traffic.cycles / cycles})};
    result.shareOfCard = std::min(result.shareOfCard, 1.0);
    result.work.add(m_total.work, spread.blocks);
    double most = 0;
    for (const auto& [line, costs] : m_lines) {
        if (line > 0)
            result.lines.push_back(profileOf(line, costs, spread.blocks));
        if (bound.unit && costs.demand[*bound.unit] > most) {
            most = costs.demand[*bound.unit];
            result.line = line;
            result.waste = bound.unit == Unit::Shared ? costs.work.wavefronts / std::max(costs.idealWavefronts, 1e-9)
                                                      : costs.work.sectors / std::max(costs.idealSectors, 1e-9);
        }
    }
    return result;
}

} // namespace kp::perf
