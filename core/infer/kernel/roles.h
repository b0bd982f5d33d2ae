#pragma once

#include "infer/kernel/reach.h"

namespace kp::infer {

/// How a kernel lays its threads out along x, y or z.
struct Axis {
    Polynomial place;            ///< The thread's index in the grid; 0 where it has none.
    Polynomial perBlock;         ///< How much of `extent` a block covers.
    Polynomial extent;           ///< 0 where nothing says.
    bool isGuarded = false;      ///< Threads beyond the extent are turned away.
    bool isIdle = false;         ///< Its blocks only continue those of another axis, in a grid that is folded.
    bool testsOnlyEdges = false; ///< The guard is for neighbours, as `i < n - 1` is, and may leave spare threads aside.
    Polynomial threadBound;      ///< What threadIdx alone is compared with.
    std::int64_t threads = 0;    ///< What the kernel's constants ask of the block; 0 for nothing.
};

/// An access with how far each of its subscripts goes.
struct Footprint {
    const Access* access = nullptr;
    std::vector<std::vector<Reach>> reaches;
    bool isUnderGuards = false; ///< All the guards of the grid hold there, and none has <= for <.
};

/// What the symbols of a kernel are for.
struct Roles {
    std::array<Axis, 3> axes;
    int rank = 1;
    /// Symbols that must equal the block's extent along an axis, or along two as a square tile's side does.
    std::multimap<std::string, int> blockExtents;
    std::set<std::string> tileSides;    ///< They fold threadIdx.x into the rows and columns of a square.
    std::set<std::string> counts;       ///< They end a loop or an index.
    std::set<std::string> strides;      ///< They are the distance between rows, and no count.
    std::set<std::string> offsetTables; ///< Arrays that say where loops start.
    std::set<std::string> lengthTables; ///< Arrays that say only where they end.
    std::vector<Footprint> footprints;  ///< They point into the facts.
};

/// `facts` must outlive the result.
Roles rolesIn(const KernelFacts& facts);

} // namespace kp::infer
