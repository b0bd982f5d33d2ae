#pragma once

#include "model/device_info.h"

namespace kp::perf {

/// What the assembler makes of a PTX instruction. The costs of all kinds from Float on are measured.
enum class Kind : std::uint8_t {
    Free,   ///< It is folded into another.
    Simple, ///< It can go to either of two pipelines, so that only issuing it counts.
    Branch,
    Access,
    Float,
    Double,
    Integer,
    Product,
    Special,
    Conversion,
    Shuffle,
    Barrier,
    Constant,
    Tensor,
    // These are whole routines.
    FloatDivision,
    FloatRoot,
    DoubleDivision,
    DoubleRoot,
    IntegerDivision,
    RepeatedDivision, ///< By a number that a loop does not change, so that its reciprocal is kept.
    LongDivision,
};
constexpr std::size_t kindCount = static_cast<std::size_t>(Kind::LongDivision) + 1;

/// A multiprocessor has this many schedulers, each with its own share of the pipelines. A warp stays with one.
constexpr double schedulers = 4;

/// The speeds of a card. All times are in cycles unless their names say otherwise.
/// tests/benchmarks/card measures them, under the same names.
struct Card {
    struct Cost {
        double cycles = 0; ///< That one warp's instruction takes up of a multiprocessor.
        double latency = 0;
    };
    /// How fast a part of the way to memory serves sectors. Each line of 128 bytes has a price of its own.
    struct Path {
        double sectorCycles = 0;
        double lineCycles = 0;
        double cyclesFor(double lines, double sectors) const;
    };

    /// For a GPU, it has the GPU's own sizes and clocks, and the constants of the nearest profile.
    explicit Card(const DeviceInfo& info);

    const Cost& costOf(Kind kind) const { return costs[static_cast<std::size_t>(kind)]; }
    double millisecondsOf(double cycles) const { return cycles / static_cast<double>(device.clockKilohertz); }
    /// The time of things that go on at once, and get in each other's way: more than the longest, less than the sum.
    double overlapped(std::initializer_list<double> times) const;

    DeviceInfo device;
    std::array<Cost, kindCount> costs;
    double overlapExponent = 0;

    double sharedLatency = 0;
    double sharedFloatAtomicCycles = 0;
    double textureCycles = 0;
    double l1Bytes = 0; ///< With the shared memory, which is taken from it.
    double l1Latency = 0;
    double l1LineCycles = 0;

    Path linkLoads; ///< Between one multiprocessor and the L2 cache.
    Path linkStores;
    Path l2Loads; ///< Of the whole card, as all that follow.
    Path l2Stores;
    double l2Bytes = 0; ///< That all multiprocessors can read again and again.
    double l2Latency = 0;

    double memoryBytesPerCycle = 0;
    double memoryLoneBytes = 0; ///< What a sector costs that is far from any other.
    double memoryLatency = 0;

    double atomicCycles = 0;      ///< For each sector, within one group of addresses…
    double atomicGroupBytes = 0;  ///< …of this size.
    double floatAtomicCycles = 0; ///< From one addition to the next at the same address.
    double spreadAtomicCycles = 0;

    double blockStartCycles = 0;
    double blockTurnover = 0; ///< From a block's last instruction to the first of the block that takes its place.
    double launchAloneMilliseconds = 0;
    double launchInStreamMilliseconds = 0;
    double launchInGraphMilliseconds = 0;

    double copyMilliseconds = 0; ///< Of a few bytes, to or from the host.
    double pageableBytesPerMillisecond = 0;
    double pinnedBytesPerMillisecond = 0;
};

/// What Windows and X11 allow a launch on a card that drives a display.
constexpr double watchdogMilliseconds = 2000;

/// The profile on which the microbenchmarks ran. Any other takes from it the constants that its own file lacks.
constexpr std::string_view measuredProfile = "sim:h200";

} // namespace kp::perf
