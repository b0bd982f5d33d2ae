#include "perf/occupancy.h"

#include "device/launch_limits.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::int64_t unlimited = INT64_MAX;

struct LimitWords {
    std::string_view name;
    const char* phrase;
};

const LimitWords& wordsOf(OccupancyLimit limit) {
    static constexpr std::array<LimitWords, 5> words{{{"warps", "the block's size"},
                                                      {"blocks", "the number of blocks"},
                                                      {"registers", "registers"},
                                                      {"shared-memory", "shared memory"},
                                                      {"barriers", "barriers"}}};
    return words.at(static_cast<std::size_t>(limit));
}

/// A warp takes its registers, 8 a thread at a time, from one of the equal parts of the register file.
std::int64_t blocksByRegisters(int registers, std::int64_t warps, const DeviceInfo& device) {
    if (warps * warpSize > threadsThatRegistersAllow(registers, device))
        return 0;
    const std::int64_t parts = device.computeCapability == 60 ? 2 : 4;
    const std::int64_t perWarp = roundUp(registers, 8) * std::int64_t{warpSize};
    return perWarp == 0 ? unlimited : device.registersPerMultiprocessor / parts / perWarp * parts / warps;
}

std::int64_t blocksBySharedMemory(std::int64_t declared, std::int64_t dynamic, const DeviceInfo& device) {
    if (dynamic < 0 || dynamic > device.sharedBytesPerBlockOptIn - declared)
        return 0;
    const std::int64_t unit = device.computeCapability >= 80 ? 128 : 256;
    const std::int64_t taken = roundUp(declared + dynamic + device.reservedSharedBytesPerBlock, unit);
    return taken == 0 ? unlimited : device.sharedBytesPerMultiprocessor / taken;
}

/// Since Hopper the blocks share a pool: two barriers for each of 32 blocks, or one for each of fewer.
std::int64_t blocksByBarriers(int barriers, const DeviceInfo& device) {
    if (device.computeCapability < 90 || barriers == 0)
        return unlimited;
    return device.blocksPerMultiprocessor * (device.blocksPerMultiprocessor >= 32 ? 2 : 1) / barriers;
}

std::int64_t largestBlock(const Kernel& kernel, const DeviceInfo& device) {
    return kernel.launchBound > 0 ? std::min(kernel.launchBound, device.maxThreadsPerBlock) : device.maxThreadsPerBlock;
}

} // namespace

std::string_view nameOf(OccupancyLimit limit) { return wordsOf(limit).name; }

Occupancy occupancyOf(const Kernel& kernel, std::int64_t threads, std::int64_t dynamicSharedBytes,
                      const DeviceInfo& device) {
    Occupancy occupancy{.threadsPerBlock = threads, .mostWarps = device.threadsPerMultiprocessor / warpSize};
    if (threads > device.maxThreadsPerBlock) {
        occupancy.limits = {OccupancyLimit::Warps};
        return occupancy;
    }
    const auto warps = divideRoundingUp<std::int64_t>(threads, warpSize);
    // In the order of OccupancyLimit.
    const std::array room{occupancy.mostWarps / warps, device.blocksPerMultiprocessor,
                          blocksByRegisters(kernel.registers, warps, device),
                          blocksBySharedMemory(kernel.staticSharedBytes, dynamicSharedBytes, device),
                          blocksByBarriers(kernel.barriers, device)};
    occupancy.blocks = std::ranges::min(room);
    occupancy.warps = occupancy.blocks * warps;
    for (std::size_t limit = 0; limit < room.size(); ++limit) {
        if (room[limit] == occupancy.blocks)
            occupancy.limits.push_back(static_cast<OccupancyLimit>(limit));
    }
    return occupancy;
}

std::optional<Occupancy> occupancyOf(const LaunchSummary& launch, const Kernel* kernel, const DeviceInfo& device) {
    if (!kernel || !launch.evaluated || !checkLaunch(launch, kernel, device).empty())
        return std::nullopt;
    return occupancyOf(*kernel, volume(launch.block), launch.sharedBytes, device);
}

std::vector<Occupancy> occupancyCurve(const Kernel& kernel, std::int64_t dynamicSharedBytes, const DeviceInfo& device) {
    std::vector<Occupancy> curve(largestBlock(kernel, device) / warpSize);
    for (std::int64_t warps = 1; warps <= std::ssize(curve); ++warps)
        curve[warps - 1] = occupancyOf(kernel, warps * warpSize, dynamicSharedBytes, device);
    return curve;
}

Occupancy fullestOccupancy(const Kernel& kernel, std::int64_t mostThreads, std::int64_t dynamicSharedBytes,
                           const DeviceInfo& device) {
    Occupancy best;
    for (std::int64_t threads = std::min(mostThreads, largestBlock(kernel, device)); threads > 0;
         threads = (threads - 1) / warpSize * warpSize) {
        Occupancy tried = occupancyOf(kernel, threads, dynamicSharedBytes, device);
        if (tried.blocks * threads > best.blocks * best.threadsPerBlock)
            best = std::move(tried);
    }
    return best;
}

std::string formatOccupancy(const Occupancy& occupancy) { return formatted("{:.0f}%", 100 * occupancy.fraction()); }

std::string describeOccupancy(const Occupancy& occupancy) {
    std::string text = formatted("{}: {} of {} warps in {}", formatOccupancy(occupancy), occupancy.warps,
                                 occupancy.mostWarps, counted(occupancy.blocks, "block"));
    if (occupancy.warps == occupancy.mostWarps)
        return text;
    std::vector<std::string> phrases(occupancy.limits.size());
    std::ranges::transform(occupancy.limits, phrases.begin(), [](auto limit) { return wordsOf(limit).phrase; });
    return formatted("{}, limited by {}", text, listOf(phrases));
}

} // namespace kp
