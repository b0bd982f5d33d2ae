#include "perf/estimate/card.h"

#include "device/profiles.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace kp::perf {

namespace {

/// In the order of Kind, from Float on.
constexpr std::array measuredKinds{"float",           "double",      "integer",          "product",
                                   "special",         "conversion",  "shuffle",          "barrier",
                                   "constant",        "tensor",      "float_division",   "float_root",
                                   "double_division", "double_root", "integer_division", "repeated_division",
                                   "long_division"};
static_assert(static_cast<std::size_t>(Kind::Float) + measuredKinds.size() == kindCount);

double constantOf(const DeviceInfo& profile, const std::string& key) {
    std::optional<std::string_view> text = entryOfProfile(profile, key);
    if (!text)
        text = entryOfProfile(*findSimulatorProfile(measuredProfile), key);
    if (const std::optional<double> number = parseReal(text.value_or("")))
        return *number;
    throw std::logic_error(formatted("{} has no number for {}", profile.id, key));
}

} // namespace

double Card::Path::cyclesFor(double lines, double sectors) const {
    return std::max(lines * lineCycles, sectors * sectorCycles);
}

Card::Card(const DeviceInfo& info) : device(info) {
    const auto constant = [&profile = profileNearest(info)](const std::string& key) {
        return constantOf(profile, key);
    };
    const auto path = [&](const std::string& name, double ways) {
        return Path{constant(name + "_sector_cycles") / ways, constant(name + "_line_cycles") / ways};
    };
    const auto multiprocessors = static_cast<double>(info.multiprocessors);

    auto* cost = &costs[static_cast<std::size_t>(Kind::Float)];
    for (const std::string name : measuredKinds)
        *cost++ = {constant(name + "_cycles"), constant(name + "_latency")};
    const double integerLatency = costOf(Kind::Integer).latency;
    costs[static_cast<std::size_t>(Kind::Simple)].latency = integerLatency;
    // The turn of an empty loop is an addition, a comparison and the branch.
    costs[static_cast<std::size_t>(Kind::Branch)].latency = constant("turn_latency") - 2 * integerLatency;
    overlapExponent = constant("overlap_exponent");

    sharedLatency = constant("shared_latency");
    sharedFloatAtomicCycles = constant("shared_float_atomic_cycles");
    textureCycles = constant("texture_cycles");
    l1Bytes = constant("l1_bytes");
    l1Latency = constant("l1_latency");
    l1LineCycles = constant("l1_line_cycles");

    // A profile gives the L2 cache's rates for each multiprocessor, so that they carry over to a smaller card.
    linkLoads = path("link_load", 1);
    linkStores = path("link_store", 1);
    l2Loads = path("l2_load", multiprocessors);
    l2Stores = path("l2_store", multiprocessors);
    l2Bytes = constant("l2_usable_share") * static_cast<double>(info.l2CacheBytes);
    l2Latency = constant("l2_latency");

    // The memory transfers on both edges of its clock.
    memoryBytesPerCycle = constant("memory_usable_share") * 2 * static_cast<double>(info.memoryKilohertz) *
                          static_cast<double>(info.memoryBusBits) / 8 / static_cast<double>(info.clockKilohertz);
    memoryLoneBytes = constant("memory_lone_bytes");
    memoryLatency = constant("memory_latency");

    atomicCycles = constant("atomic_cycles");
    atomicGroupBytes = constant("atomic_group_bytes");
    floatAtomicCycles = constant("float_atomic_cycles");
    spreadAtomicCycles = constant("spread_atomic_cycles") / multiprocessors;

    blockStartCycles = constant("block_start_cycles");
    blockTurnover = constant("block_turnover");
    launchAloneMilliseconds = constant("launch_alone_us") / 1000;
    launchInStreamMilliseconds = constant("launch_in_stream_us") / 1000;
    launchInGraphMilliseconds = constant("launch_in_graph_us") / 1000;

    copyMilliseconds = constant("copy_us") / 1000;
    pageableBytesPerMillisecond = constant("pageable_gb_per_s") * 1e6;
    pinnedBytesPerMillisecond = constant("pinned_gb_per_s") * 1e6;
}

double Card::overlapped(std::initializer_list<double> times) const {
    double sum = 0;
    for (const double time : times)
        sum += std::pow(time, overlapExponent);
    return std::pow(sum, 1 / overlapExponent);
}

} // namespace kp::perf
