#pragma once

#include "sim/checks/aliases.h"
#include "sim/checks/library_code.h"
#include "sim/checks/merged_lines.h"
#include "sim/grid.h"

#include <set>
#include <unordered_set>

namespace kp::sim {

/// What cooperative groups do in there is NVIDIA's business, and draws no suspicion.
constexpr std::string_view reservedSharedName = "CUDA's own shared memory";
inline bool isReservedShared(const Array& array) { return array.facts.name == reservedSharedName; }

/// Names a line of an array: the array's region, above the line's number.
constexpr std::uint64_t lineKey(const Array& array, std::int64_t line) {
    return std::uint64_t{array.region} << regionShift | static_cast<std::uint64_t>(line);
}

constexpr std::uint32_t regionOfLine(std::uint64_t key) { return static_cast<std::uint32_t>(key >> regionShift); }
constexpr std::int64_t numberOfLine(std::uint64_t key) {
    return static_cast<std::int64_t>(key & ((std::uint64_t{1} << regionShift) - 1));
}

inline int cellShiftOf(const Array& array) { return array.shadow ? array.shadow->cellShift() : array.cellShift; }

/// What drew suspicion: an operation's Detail, for a clash between blocks an array, and for aliased pointers the code.
using Suspect = const void*;
using SuspectLines = std::unordered_set<std::uint64_t>;

/// One run of a launch under the Screen: how it is to be made, and what all its blocks have found.
struct Pass {
    Grid& grid;
    const std::set<Suspect>& explained; ///< These have their findings, and draw no more suspicion.
    Aliases aliases;
    LibraryCode library{*grid.launch.kernel};
    bool isInOrder = false;          ///< One core runs the blocks in the order of their indices.
    bool runsToEnd = false;          ///< Even when it is clear that it will be undone.
    bool endsAfterSuspicion = false; ///< In order, it is abandoned a while after its first suspicion.
    /// Logged accesses to global memory go to ExclusiveMarks. Whatever then looks wrong there is only a doubt.
    bool expectsExclusiveWrites = false;
    /// Each Screen judges the shared memory of its first block, and that verdict holds for the others. An access to it
    /// that is not Traits::isAlikeInBlocks is a doubt.
    bool expectsSharedAlike = false;
    std::atomic<bool> hasDoubt = false;

    /// In order, accesses are counted, so that a second pass can end where the first did.
    std::int64_t accesses = 0;
    std::int64_t lastAccess = INT64_MAX;

    std::mutex mutex; ///< Guards all that follows.
    SuspectLines suspectLines;
    std::map<Suspect, std::uint32_t> suspects; ///< With the region of its first line.
    // Either of these makes the pass invalid, since accesses have gone unchecked.
    std::set<Shadow*> writtenAfterReads; ///< Arrays that were taken to be only read, and then were written.
    std::map<const Array*, int>
        finerCells; ///< Arrays with an access smaller than a cell, and the shift that they need.

    std::int64_t blocksAtGridBarrier = 0;
    MergedLines mergedBeforeGridBarrier; ///< By those blocks.

    void doubt() { grid.isAbandoned = hasDoubt = true; }
    void suspect(std::uint64_t line, Suspect cause);
    /// After the last block: suspects all lines that were reached through two pointers of which one is __restrict__.
    void suspectAliasedLines();
    /// Takes over the lines that a block has merged. True for the last block, which clears their marks.
    bool arriveAtGridBarrier(MergedLines& merged);

    /// An invalid pass is undone and made again.
    bool isInvalid() const { return hasDoubt || !writtenAfterReads.empty() || !finerCells.empty() || grid.metUnset; }
};

} // namespace kp::sim
