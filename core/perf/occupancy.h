#pragma once

#include "model/device_info.h"
#include "model/program.h"
#include "model/report.h"

// How many blocks of a kernel a multiprocessor holds at once, as cuOccupancyMaxActiveBlocksPerMultiprocessor says.
namespace kp {

enum class OccupancyLimit { Warps, Blocks, Registers, SharedMemory, Barriers };

/// "shared-memory", as in the JSON.
std::string_view nameOf(OccupancyLimit limit);

/// Of one multiprocessor.
struct Occupancy {
    std::int64_t threadsPerBlock = 0;
    std::int64_t blocks = 0;
    std::int64_t warps = 0;
    std::int64_t mostWarps = 0;
    std::vector<OccupancyLimit> limits; ///< Each resource that has no room for one more block.

    double fraction() const { return mostWarps > 0 ? static_cast<double>(warps) / static_cast<double>(mostWarps) : 0; }
};

/// `threads` is positive. Like NVIDIA's function, it does not look at __launch_bounds__.
Occupancy occupancyOf(const Kernel& kernel, std::int64_t threads, std::int64_t dynamicSharedBytes,
                      const DeviceInfo& device);
/// Nothing without a kernel, or for a launch that the device refuses.
std::optional<Occupancy> occupancyOf(const LaunchSummary& launch, const Kernel* kernel, const DeviceInfo& device);

/// For each whole number of warps in a block, up to what the device and __launch_bounds__ allow.
std::vector<Occupancy> occupancyCurve(const Kernel& kernel, std::int64_t dynamicSharedBytes, const DeviceInfo& device);

/// The largest block of at most `mostThreads` with which a multiprocessor holds the most threads.
Occupancy fullestOccupancy(const Kernel& kernel, std::int64_t mostThreads, std::int64_t dynamicSharedBytes,
                           const DeviceInfo& device);

/// "50%"
std::string formatOccupancy(const Occupancy& occupancy);
/// "50%: 32 of 64 warps in 4 blocks, limited by registers"
std::string describeOccupancy(const Occupancy& occupancy);

} // namespace kp
