#pragma once

#include "model/geometry.h"

#include <string>
#include <vector>

namespace kp {

/// What one warp did in one load, store or atomic.
struct WarpRequest {
    std::string kernel;
    std::string array;
    bool isShared = false;
    bool isWrite = false;
    int bytes = 0; ///< Of each lane's access.
    std::int64_t elementBytes = 0;
    Dim3 block{};
    int warp = 0;
    std::uint32_t lanes = 0;
    std::int64_t start = 0;            ///< Of the array, in the real layout of shared memory or in its first sector.
    std::vector<std::int64_t> offsets; ///< In bytes from the array's start, by lane.
    std::int64_t cost = 0;             ///< Sectors or wavefronts…
    std::int64_t idealCost = 0;        ///< …and how few would do.
};

/// The counters of one line of the source, in Nsight Compute's terms, over a whole run of the optimised code.
struct LineProfile {
    int line = 0;
    std::int64_t instructions = 0; ///< Of warps.
    std::int64_t threadInstructions = 0;
    std::int64_t branches = 0;
    std::int64_t divergentBranches = 0;
    std::int64_t globalRequests = 0;
    std::int64_t globalSectors = 0;
    std::int64_t idealGlobalSectors = 0;
    std::int64_t sharedRequests = 0;
    std::int64_t sharedWavefronts = 0;
    std::int64_t idealSharedWavefronts = 0;
    std::vector<WarpRequest> examples; ///< A most wasteful one for each of its accesses.
};

struct Profile {
    std::vector<LineProfile> lines;
    bool isWhole = false; ///< False where the run that counted ended early, so that the counts are too low.
};

/// Repeated runs of the launches on a GPU, without checks.
struct Timing {
    std::vector<double> milliseconds; ///< Of each run after the warm-up.
    std::int64_t bytesMoved = 0;      ///< By one run; 0 where it is not known.
    /// Of a whole program, for each of Report::launches: what all its times took together, in each run.
    std::vector<std::vector<double>> launchMilliseconds;
};

} // namespace kp
