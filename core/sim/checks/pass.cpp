#include "sim/checks/pass.h"

namespace kp::sim {

namespace {

/// A pass that ends after a suspicion goes on for so many accesses of warps, which the Examiner judges in under a
/// second. A suspect access takes it much longer, and counts for several.
constexpr std::int64_t accessesAfterSuspicion = 1 << 21;
constexpr std::int64_t weightOfSuspicion = 16;

} // namespace

void Pass::suspect(std::uint64_t line, Suspect cause) {
    const std::lock_guard lock(mutex);
    if (endsAfterSuspicion && suspects.empty()) {
        lastAccess = accesses + accessesAfterSuspicion;
        grid.nearsFinding = true;
        // A kernel can also take its time without touching memory, and the examiner needs as long again.
        const double now = grid.supervision.clock.seconds();
        grid.abandonsAt = now + (grid.deadline - now) / 4;
    }
    lastAccess -= endsAfterSuspicion ? weightOfSuspicion : 0;
    suspects.emplace(cause, regionOfLine(line));
    suspectLines.insert(line);
    // Where a kernel races, only running its blocks in order gives a result that repeats.
    if (!isInOrder && !runsToEnd)
        grid.isAbandoned = true;
}

void Pass::suspectAliasedLines() {
    if (explained.contains(&grid.code))
        return;
    aliases.forOverlaps([this](const Array& array, std::int64_t first, std::int64_t end) {
        const int shift = cellShiftOf(array) + lineShift;
        suspects.emplace(&grid.code, array.region);
        for (std::int64_t line = first >> shift; line <= (end - 1) >> shift; ++line)
            suspectLines.insert(lineKey(array, line));
    });
}

bool Pass::arriveAtGridBarrier(MergedLines& merged) {
    const std::lock_guard lock(mutex);
    mergedBeforeGridBarrier.takeOver(merged);
    if (++blocksAtGridBarrier < volume(grid.launch.grid))
        return false;
    mergedBeforeGridBarrier.drain([](Shadow& shadow, std::int64_t line) { shadow.settleWithinLaunch(line); });
    blocksAtGridBarrier = 0;
    return true;
}

} // namespace kp::sim
