#include "sim/checks/access_log.h"

#include "sim/checks/pass.h"

namespace kp::sim {

namespace {

/// The part of an access that falls into one line.
struct Run {
    LineState& line;
    std::int64_t number;
    Mask cells;
    int threadOfCellZero; ///< Cell c is touched by this thread plus c…
    bool isBroadcast;     ///< …unless several lanes take one cell.
};

/// Calls `isHarmless(run)` for each part of the access, and returns whether all are.
template <class IsHarmless>
[[gnu::always_inline]] inline bool allRuns(const RegularAccess& access, BlockLines& lines, IsHarmless isHarmless) {
    const Array& array = *access.region->array;
    Shadow* shadow = array.shadow;
    LineState* sharedLines = shadow ? nullptr : lines.linesOfShared(array);
    const int shift = cellShiftOf(array);
    const auto visit = [&](std::int64_t number, Mask cells, int thread, bool isBroadcast)
                           __attribute__((always_inline)) {
                               if (cells == 0)
                                   return true;
                               LineState& line = shadow ? lines.global.findOrAdd(*shadow, number) : sharedLines[number];
                               line.catchUpWithBarriers(lines.epoch, lines.blockEpoch, LineState::severalWarps);
                               return isHarmless(Run{line, number, cells, thread, isBroadcast});
                           };
    const auto visitFrom = [&](std::uint32_t cell, Mask lanes, int thread) __attribute__((always_inline)) {
        const int start = static_cast<int>(cell % lineCells);
        const std::uint64_t cells = std::uint64_t{lanes} << start;
        return visit(cell >> lineShift, static_cast<Mask>(cells), thread - start, false) &&
               visit((cell >> lineShift) + 1, static_cast<Mask>(cells >> lineCells), thread - start + lineCells, false);
    };

    const std::uint32_t first = access.starts[0] >> shift;
    const std::uint32_t second = access.starts[1] >> shift;
    const Mask low = access.lanes & allLanes >> halfWarp;
    const Mask high = access.lanes >> halfWarp;
    const int thread = access.warp * warpSize;
    if (access.shape == Shape::Broadcast)
        return visit(first >> lineShift, Mask{low != 0} << first % lineCells, 0, true) &&
               visit(second >> lineShift, Mask{high != 0} << second % lineCells, 0, true);
    if (second == first + halfWarp)
        return visitFrom(first, access.lanes, thread);
    return visitFrom(first, low, thread) && visitFrom(second, high, thread + halfWarp);
}

/// Whether each of its cells that the log has written was written by the very thread that touches it now.
bool meetsOnlyOwnWrites(const Run& run) {
    const LoggedWrites& writes = run.line.logged;
    const Mask met = run.cells & writes.cells;
    return met == 0 ||
           (!run.isBroadcast && writes.lastThreadOfCellZero == run.threadOfCellZero && (met & ~writes.lastCells) == 0);
}

/// What the Screen has already been told in this epoch, by its own means.
bool meetsEarlierAccess(const LineState& line, Marks marks) {
    return (marks.clashesWith(line.recent) | marks.clashesWith(line.beforeWarpSync) |
            marks.clashesWith(line.inFlight)) != 0;
}

} // namespace

void AccessLog::settleIfHarmless(BlockLines& lines, bool needsValues) {
    const std::span accesses = std::span(m_accesses).first(m_count);
    const auto isWrite = [](const RegularAccess& access) { return access.op->detail->access == AccessKind::Write; };
    // An access has at most four runs, and m_written points into the table.
    lines.global.reserve(4 * accesses.size());
    m_written.clear();

    const auto noteWrite = [this](const Run& run) __attribute__((always_inline)) {
        if (!meetsOnlyOwnWrites(run) || meetsEarlierAccess(run.line, {run.cells, run.cells}))
            return false;
        LoggedWrites& writes = run.line.logged;
        if (writes.cells == 0)
            m_written.push_back(&run.line);
        writes.lastCells =
            run.cells | (writes.lastThreadOfCellZero == run.threadOfCellZero ? writes.lastCells & writes.cells : 0);
        writes.lastThreadOfCellZero = run.threadOfCellZero;
        writes.cells |= run.cells;
        return true;
    };
    for (const RegularAccess& access : accesses) {
        if (isWrite(access) && !allRuns(access, lines, noteWrite))
            return;
    }

    for (const RegularAccess& access : accesses) {
        const Shadow* shadow = access.region->array->shadow;
        const bool mayBeUnset = needsValues && !(shadow && shadow->isAllSet());
        const auto noteRead = [&](const Run& run) __attribute__((always_inline)) {
            // The Screen would add these same marks, so they do no harm if it has to start over.
            run.line.inBlock.plain |= run.cells;
            const Mask notWrittenByBlock = run.cells & ~run.line.inBlock.changed;
            if (mayBeUnset && notWrittenByBlock && (!shadow || notWrittenByBlock & ~shadow->setCells(run.number)))
                return false;
            return meetsOnlyOwnWrites(run) && !meetsEarlierAccess(run.line, {run.cells, 0});
        };
        if (!isWrite(access) && !allRuns(access, lines, noteRead))
            return;
    }

    for (LineState* line : m_written)
        line->inBlock |= {line->logged.cells, line->logged.cells};
    take();
}

} // namespace kp::sim
