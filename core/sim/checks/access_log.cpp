#include "sim/checks/access_log.h"

#include "sim/checks/pass.h"
#include "sim/checks/shifted_accesses.h"

#include <algorithm>
#include <optional>

namespace kp::sim {

namespace {

/// The part of an access that falls into one line.
struct Run {
    std::int64_t number;
    Mask cells;
    int threadOfCellZero; ///< Cell c is touched by this thread plus c…
    bool isBroadcast;     ///< …unless several lanes take one cell.
};

/// Calls `holds(run)` for each part of the access, and returns whether it does for all. A cell has 1 << `shift` bytes.
template <class Holds> [[gnu::always_inline]] inline bool allRuns(const RegularAccess& access, int shift, Holds holds) {
    const auto holdsFrom = [&](std::uint32_t cell, Mask lanes, int thread) __attribute__((always_inline)) {
        const int start = static_cast<int>(cell % lineCells);
        const Mask here = lanes << start;
        const auto beyond = static_cast<Mask>(std::uint64_t{lanes} << start >> lineCells);
        const bool isBroadcast = access.shape == Shape::Broadcast;
        return (here == 0 || holds(Run{cell >> lineShift, here, thread - start, isBroadcast})) &&
               (beyond == 0 || holds(Run{(cell >> lineShift) + 1, beyond, thread - start + lineCells, isBroadcast}));
    };
    const std::uint32_t first = access.starts[0] >> shift;
    const std::uint32_t second = access.starts[1] >> shift;
    const int thread = access.warp * warpSize;
    if (access.shape == Shape::Contiguous && second == first + halfWarp)
        return holdsFrom(first, access.lanes, thread);
    const auto cellsOf = [&](Mask half) { return access.shape == Shape::Broadcast ? Mask{half != 0} : half; };
    return holdsFrom(first, cellsOf(access.lanes & allLanes >> halfWarp), thread) &&
           holdsFrom(second, cellsOf(access.lanes >> halfWarp), thread + halfWarp);
}

/// The same, for `holds(run, line)`.
template <class Holds>
[[gnu::always_inline]] inline bool allLines(const RegularAccess& access, BlockLines& lines, Holds holds) {
    const Array& array = *access.region->array;
    LineState* sharedLines = array.shadow ? nullptr : lines.linesOfShared(array);
    return allRuns(access, cellShiftOf(array), [&](const Run& run) __attribute__((always_inline)) {
        LineState& line = array.shadow ? lines.global.findOrAdd(*array.shadow, run.number) : sharedLines[run.number];
        line.catchUpWithBarriers(lines.epoch, lines.blockEpoch, LineState::severalWarps);
        return holds(run, line);
    });
}

std::uint64_t bitOf(const Array& array) { return std::uint64_t{1} << array.region % 64; }

/// As allRuns(), for lanes of so many bytes at these offsets. A cell that two lanes take is in two runs.
template <class Holds>
[[gnu::always_inline]] inline bool allScatteredRuns(Mask lanes, const std::uint32_t* offsets, int bytes, int shift,
                                                    Holds holds) {
    const Mask firstCells = cellsOfLane(bytes, shift);
    Run run{};
    bool holdsForAll = true;
    for (const int lane : Lanes(lanes)) {
        const std::uint32_t cell = offsets[lane] >> shift;
        const Mask cells = firstCells << cell % lineCells;
        if (run.cells != 0 && (run.number != cell >> lineShift || (run.cells & cells) != 0))
            holdsForAll &= holds(std::exchange(run, {}));
        run.number = cell >> lineShift;
        run.cells |= cells;
    }
    return (run.cells == 0 || holds(run)) && holdsForAll;
}

/// What moveGlobalTo() needs of an array. It is looked up once for all accesses to it that follow each other.
struct LoggedArray {
    const Region* region = nullptr;
    Shadow* shadow = nullptr; ///< Null in shared memory.
    std::uint64_t keyOfFirstLine = 0;
    int shift = 0;
    bool mayBeUnset = false;

    static LoggedArray in(const Region& region) {
        const Array& array = *region.array;
        return {&region, array.shadow, lineKey(array, 0), cellShiftOf(array),
                array.shadow && !array.shadow->isAllSet()};
    }
};

/// False for a doubt.
bool addTo(ExclusiveMarks& marks, const ShiftedAccesses& accesses) {
    const RegularAccess& last = accesses.last();
    const LoggedArray array = LoggedArray::in(*last.region);
    const Mask changes = last.isWrite ? allLanes : 0;
    const auto add = [&](std::int64_t line, Mask cells) __attribute__((always_inline)) {
        return marks.add(*array.shadow, array.keyOfFirstLine + line, {cells, cells & changes});
    };
    if (accesses.isSingle())
        return allScatteredRuns(last.lanes, accesses.lowestOffsets().data(), last.op->detail->accessBytes(),
                                array.shift, [&](const Run& run) { return add(run.number, run.cells); });
    bool isSure = true;
    accesses.forLines([&](std::int64_t line, Mask cells) { isSure &= add(line, cells); });
    return isSure;
}

/// Whether each of its cells that the log has written was written by the very thread that touches it now.
[[gnu::always_inline]] inline bool meetsOnlyOwnWrites(const Run& run, const LoggedWrites& writes) {
    const Mask met = run.cells & writes.cells;
    return met == 0 ||
           (!run.isBroadcast && writes.lastThreadOfCellZero == run.threadOfCellZero && (met & ~writes.lastCells) == 0);
}

/// What the Screen has already been told in this epoch, by its own means.
[[gnu::always_inline]] inline bool meetsEarlierAccess(const LineState& line, Marks marks) {
    return (marks.clashesWith(line.recent) | marks.clashesWith(line.beforeWarpSync) |
            marks.clashesWith(line.inFlight)) != 0;
}

std::size_t linesOf(const Array& shared) {
    return divideRoundingUp<std::size_t>(shared.facts.bytes >> shared.cellShift, lineCells);
}

/// Whether the block has set all of a shared array before this epoch, and changes nothing of it in this one.
bool isSetAndUnchanged(const Array& shared, BlockLines& lines) {
    std::int64_t cellsLeft = shared.facts.bytes >> shared.cellShift;
    for (const LineState& line : std::span(lines.linesOfShared(shared), linesOf(shared))) {
        const Mask own = allLanes >> std::max<std::int64_t>(lineCells - cellsLeft, 0);
        const bool isChanged =
            line.epoch == lines.epoch && (line.logged.cells | line.recent.changed | line.beforeWarpSync.changed) != 0;
        if (line.epoch < lines.blockEpoch || (own & ~line.inBlock.changed) || isChanged || line.inFlight.changed)
            return false;
        cellsLeft -= lineCells;
    }
    return true;
}

} // namespace

void AccessLog::addScattered(const WarpAccess& access, const Region& region, int warp) {
    std::vector<Offsets>& all = region.sharedMask ? m_offsetsInShared : m_offsetsInGlobal;
    add({.op = access.op,
         .region = &region,
         .starts = {static_cast<std::uint32_t>(all.size()), 0},
         .lanes = access.lanes,
         .warp = static_cast<std::uint8_t>(warp),
         .shape = Shape::Scattered,
         .isWrite = access.op->detail->access == AccessKind::Write});
    if (access.shape == Shape::Scattered) {
        all.push_back(*reinterpret_cast<const Offsets*>(access.offsets));
        for (const int lane : Lanes(~access.lanes))
            all.back()[lane] = 0;
        return;
    }
    Offsets& offsets = all.emplace_back();
    for (const int lane : Lanes(access.lanes))
        offsets[lane] = static_cast<std::uint32_t>(access.offsetOf(lane));
}

bool AccessLog::isDue() const {
    // A write is waited for if possible. Parted from the read before it, as in y[i] += x[i], it would raise a doubt.
    const std::size_t spare = m_room.next[-1].isWrite ? 0 : spareRoom;
    return m_room.next >= m_room.end + spare ||
           m_offsetsInGlobal.size() + m_offsetsInShared.size() >= roomForOffsets + spare;
}

bool AccessLog::mayHaveTouched(const Array& array) {
    for (const RegularAccess& access : accesses().subspan(std::exchange(m_summarised, accesses().size())))
        m_regions |= bitOf(*access.region->array);
    return (m_regions & bitOf(array)) != 0;
}

WarpAccess AccessLog::inFull(const RegularAccess& access, Offsets& scratch) const {
    WarpAccess full = access.inFull(scratch);
    if (access.shape == Shape::Scattered)
        full.offsets = m_offsetsInShared[access.starts[0]].data();
    return full;
}

void AccessLog::clear() {
    m_room.next = m_accesses.data();
    m_regions = m_summarised = 0;
    m_offsetsInGlobal.clear();
    m_offsetsInShared.clear();
}

[[gnu::always_inline]] inline bool AccessLog::staysWithOwnCells(const RegularAccess& access,
                                                                const RegularAccess& write) const {
    if (access.region != write.region || access.shape != write.shape || (access.lanes & ~write.lanes) != 0)
        return false;
    if (access.shape != Shape::Scattered)
        return access.starts[0] == write.starts[0] && access.starts[1] == write.starts[1];
    for (const int lane : Lanes(access.lanes)) {
        if (m_offsetsInGlobal[access.starts[0]][lane] != m_offsetsInGlobal[write.starts[0]][lane])
            return false;
    }
    return access.op->detail->accessBytes() <= write.op->detail->accessBytes();
}

bool AccessLog::moveGlobalTo(ExclusiveMarks& marks, bool needsValues) {
    // Going backwards, a warp's write is known before the reads that lead up to it, as in y[i] += x[i].
    constexpr int remembered = 4;
    std::array<const RegularAccess*, remembered> writes{};
    int writeCount = 0;
    bool isSure = true;
    bool hasShared = false;
    LoggedArray array;
    std::optional<ShiftedAccesses> scattered; // Still to be marked.
    for (const RegularAccess* access = m_room.next; access-- != m_accesses.data();) {
        if (access->region != array.region)
            array = LoggedArray::in(*access->region);
        hasShared |= !array.shadow;
        if (!array.shadow)
            continue;
        const auto holdsForAll = [&](auto holds) __attribute__((always_inline)) {
            return access->shape != Shape::Scattered
                       ? allRuns(*access, array.shift, holds)
                       : allScatteredRuns(access->lanes, m_offsetsInGlobal[access->starts[0]].data(),
                                          access->op->detail->accessBytes(), array.shift, holds);
        };
        if (needsValues && array.mayBeUnset && !access->isWrite)
            isSure &=
                holdsForAll([&](const Run& run) { return (run.cells & ~array.shadow->setCells(run.number)) == 0; });
        // A thread's own write stands for all else that the thread does to the cell.
        writeCount = writeCount > 0 && writes[0]->warp == access->warp ? writeCount : 0;
        bool isCovered = false;
        for (const RegularAccess* write : std::span(writes).first(std::min(writeCount, remembered)))
            isCovered |= staysWithOwnCells(*access, *write);
        if (isCovered)
            continue;
        if (access->isWrite)
            writes[writeCount++ % remembered] = access;
        if (access->shape == Shape::Scattered) {
            const Offsets& offsets = m_offsetsInGlobal[access->starts[0]];
            if (scattered && scattered->add(*access, offsets))
                continue;
            isSure &= !scattered || addTo(marks, *scattered);
            scattered.emplace(*access, offsets, array.shift);
            continue;
        }
        const Mask changes = access->isWrite ? allLanes : 0;
        isSure &= allRuns(*access, array.shift, [&](const Run& run) __attribute__((always_inline)) {
            return marks.add(*array.shadow, array.keyOfFirstLine + run.number, {run.cells, run.cells & changes});
        });
    }
    isSure &= !scattered || addTo(marks, *scattered);
    const auto isGlobal = [](const RegularAccess& access) { return access.region->sharedMask == 0; };
    m_room.next = hasShared ? std::remove_if(m_accesses.data(), m_room.next, isGlobal) : m_accesses.data();
    m_regions = m_summarised = 0;
    m_offsetsInGlobal.clear();
    return isSure;
}

void AccessLog::settleIfHarmless(BlockLines& lines, bool needsValues) {
    if (isEmpty() || !m_offsetsInShared.empty())
        return;
    // An access has at most four runs, and m_written points into the table.
    lines.global.reserve(4 * accesses().size());
    m_written.clear();

    const auto noteWrite = [this](const Run& run, LineState& line) __attribute__((always_inline)) {
        LoggedWrites& writes = line.logged;
        if (!meetsOnlyOwnWrites(run, writes) || meetsEarlierAccess(line, {run.cells, run.cells}))
            return false;
        if (writes.cells == 0)
            m_written.push_back(&line);
        writes.lastCells =
            run.cells | (writes.lastThreadOfCellZero == run.threadOfCellZero ? writes.lastCells & writes.cells : 0);
        writes.lastThreadOfCellZero = run.threadOfCellZero;
        writes.cells |= run.cells;
        return true;
    };
    for (const RegularAccess& access : accesses()) {
        if (access.isWrite && !allLines(access, lines, noteWrite))
            return;
    }

    // Reads of a shared array that is all set, and that nothing changes in this epoch, can tell nothing.
    std::uint64_t examined = 0;
    std::uint64_t idle = 0;
    for (const RegularAccess& access : accesses()) {
        const Array& array = *access.region->array;
        // The regions from 1 to 63 are shared arrays.
        const std::uint64_t own = array.region < 64 ? bitOf(array) : 0;
        if (own & ~examined) {
            constexpr std::size_t accessesForEachLine = 4;
            examined |= own;
            idle |=
                accesses().size() >= accessesForEachLine * linesOf(array) && isSetAndUnchanged(array, lines) ? own : 0;
        }
        if (access.isWrite || own & idle)
            continue;
        const bool mayBeUnset = needsValues && !(array.shadow && array.shadow->isAllSet());
        const auto noteRead = [&](const Run& run, LineState& line) __attribute__((always_inline)) {
            // The Screen would add these same marks, so they do no harm if it has to start over.
            line.inBlock.plain |= run.cells;
            const Mask notWrittenByBlock = run.cells & ~line.inBlock.changed;
            if (mayBeUnset && notWrittenByBlock &&
                (!array.shadow || notWrittenByBlock & ~array.shadow->setCells(run.number)))
                return false;
            return meetsOnlyOwnWrites(run, line.logged) && !meetsEarlierAccess(line, {run.cells, 0});
        };
        if (!allLines(access, lines, noteRead))
            return;
    }

    for (LineState* line : m_written)
        line->inBlock |= {line->logged.cells, line->logged.cells};
    clear();
}

} // namespace kp::sim
