// What the Examiner does at each event. examiner_verdicts.cpp judges pairs of accesses.
#include "sim/checks/examiner.h"

#include <algorithm>

namespace kp::sim {

namespace {

std::uint64_t digestOfStored(const Warp& warp, const Detail& detail, int lane) {
    std::uint64_t digest = 0;
    // A register may hold more bits than are stored.
    const std::uint64_t storedBits = ~std::uint64_t{0} >> (64 - 8 * detail.componentBytes);
    for (const Slot& slot : std::span(detail.operands).last(detail.components))
        digest = digest * 0x9E3779B97F4A7C15 + (readLane(warp.registers, slot, lane) & storedBits);
    return digest;
}

/// Barriers get the places above all of shared memory.
constexpr std::uint64_t placeOfFirstBarrier = 0xFFF00;

/// Shared memory and barriers exist once for each block. The bits are inverted, so that it is no global address.
Word wordInBlock(std::int64_t block, std::uint64_t place) { return ~(static_cast<Word>(block) << 20 | place); }

/// Whether it can tell its thread that another has signalled.
bool observes(const Detail& detail) {
    if (detail.access != AccessKind::Read)
        return detail.access == AccessKind::Atomic && detail.isAnswerUsed;
    return detail.isRelaxed || (detail.isVolatile && detail.use != ValueUse::Data);
}

} // namespace

Examination::Examination(std::span<const std::uint64_t> lineKeys, const Pass& pass)
    : suspectLines(lineKeys.begin(), lineKeys.end()), library(pass.library), aliases(pass.aliases) {
    for (const std::uint64_t key : lineKeys)
        suspectArrays.insert(regionOfLine(key));
}

void Examiner::blockStarts(Block& block) {
    const auto threads = static_cast<int>(volume(block.grid().launch.block));
    m_block = &block;
    m_ordering.start(m_examination.channels, block.index(), threads);
    m_locks.start(threads);
    m_justFenced = {};
    m_lastWait = {};
    m_lastSignal = nullptr;
    m_sharedLines.clear();
    m_lastKey = 0;
}

void Examiner::barrier(Block&) {
    m_ordering.barrier();
    m_locks.barrier();
}

void Examiner::warpSync(Warp& warp, Mask lanes) {
    m_ordering.warpSync(warp.index, lanes == warp.live ? allLanes : lanes);
}

void Examiner::fence(Warp& warp, const Traits& fence) {
    for (const int lane : Lanes(warp.mask)) {
        m_ordering.fence(warp.index * warpSize + lane, fence);
        m_locks.fence(warp.index * warpSize + lane, fence);
    }
    m_justFenced[warp.index] |= fence.releases ? warp.mask : 0;
}

void Examiner::countedBarrier(Warp& warp, Mask lanes, unsigned barrier, bool isLeaving) {
    const Word word = wordInBlock(m_block->index(), placeOfFirstBarrier + barrier);
    for (const int lane : Lanes(lanes)) {
        if (isLeaving)
            m_ordering.observe(warp.index * warpSize + lane, word, Scope::Block, true);
        else
            m_ordering.signal(warp.index * warpSize + lane, word, Scope::Block, true);
    }
}

CellRecords* Examiner::cellAt(const Array& array, std::int64_t offset) {
    const std::int64_t cell = offset >> cellShiftOf(array);
    const std::uint64_t key = lineKey(array, cell >> lineShift);
    if (key != m_lastKey) {
        m_lastKey = key;
        m_lastCells = m_examination.suspectLines.contains(key)
                          ? (array.isShared() ? m_sharedLines : m_examination.lines)[key].data()
                          : nullptr;
    }
    return m_lastCells ? m_lastCells + cell % lineCells : nullptr;
}

void Examiner::access(Warp& warp, const WarpAccess& access) {
    const Array& array = access.array->wholeArray();
    if (!array.shadow && !array.isShared())
        return;
    const Detail& detail = *access.op->detail;
    // A thread's first plain store after a fence may be meant as a flag.
    const bool isStore = detail.access == AccessKind::Write && !detail.isAsync;
    const Mask followFence = isStore ? m_justFenced[warp.index] & access.lanes : 0;
    m_justFenced[warp.index] &= ~followFence;

    // Flags and locks give order wherever they lie. Anything else matters only in a suspect line.
    const bool isStrong = detail.access == AccessKind::Atomic || detail.isRelaxed || detail.isVolatile;
    const Mask maySynchronise = isStrong ? access.lanes : followFence;
    const Mask lanes = m_examination.suspectArrays.contains(array.region) ? access.lanes : maySynchronise;
    const auto op = static_cast<std::uint32_t>(access.op - m_block->grid().code.ops.data() + 1);
    m_locks.beginAccess();
    for (const int lane : Lanes(lanes)) {
        CellRecords* first = cellAt(array, access.offsetInWhole(lane));
        if (!first && !(maySynchronise & laneBit(lane)))
            continue;
        const int thread = warp.index * warpSize + lane;
        Step step{.warp = warp,
                  .access = access,
                  .lane = lane,
                  .thread = thread,
                  .record = {.thread = m_ordering.idOf(thread),
                             .time = m_examination.channels.now,
                             .op = op,
                             .followsFence = (followFence & laneBit(lane)) != 0,
                             .isInFlight = detail.isAsync && !isLibrarysOwn(detail)},
                  .cells = {first, first ? std::max<std::size_t>(access.bytes() >> cellShiftOf(array), 1) : 0}};
        m_locks.stamp(thread, step.record);
        if (access.completion == Completion::None)
            examine(step);
        else
            complete(step);
    }
}

void Examiner::examine(Step& step) {
    const Array& array = step.access.array->wholeArray();
    const Detail& detail = step.detail();
    const std::int64_t offset = step.access.offsetInWhole(step.lane);
    const Word word = array.isShared() ? wordInBlock(m_block->index(), array.offset + offset) : array.base() + offset;
    const Scope scope = array.isShared() ? Scope::Block : detail.scope;
    if (observes(detail)) {
        // NVIDIA's own code is trusted to have the fences that it needs.
        const bool acquires = detail.acquires || isLibrarysOwn(detail) || isReservedShared(array);
        m_ordering.observe(step.thread, word, scope, acquires);
        m_lastWait.isTicket = detail.counts && detail.use != ValueUse::Polling;
        if (detail.use != ValueUse::Data || step.info().waits())
            m_lastWait.word = word;
    }

    if (!step.cells.empty()) {
        if (detail.access == AccessKind::Write)
            step.stored = digestOfStored(step.warp, detail, step.lane);
        for (CellRecords& cell : step.cells) {
            // The heap gives its memory out again, and what was done to the last block there is over.
            if (array.facts.space == ArrayFacts::Space::Heap && cell.region != step.access.array->region)
                cell = CellRecords{.region = step.access.array->region};
        }
        judge(step);
        for (CellRecords& cell : step.cells)
            addToCell(step, cell);
    }

    if (!step.info().maySignal())
        return;
    if (std::optional<Locks::MissingFence> missingFence = m_locks.change(step.warp, step.access, step.lane, word))
        report(step, missingFence->op, std::move(missingFence->incident));
    m_ordering.signal(step.thread, word, scope, detail.releases);
    if (!m_lastSignal)
        m_lastSignal = &m_examination.lastSignals[m_block->index()];
    *m_lastSignal = {word, ++m_examination.channels.now};
}

void Examiner::complete(const Step& step) {
    for (CellRecords& cell : step.cells) {
        for (AccessRecord* record : {&cell.write, cell.reads.data(), cell.reads.data() + 1}) {
            // Only the records of this very copy.
            if (record->op != step.record.op || record->thread != step.record.thread)
                continue;
            record->isInFlight = false;
            if (step.access.completion == Completion::ByWait)
                record->time = step.record.time;
        }
    }
}

void Examiner::addToCell(const Step& step, CellRecords& cell) const {
    const AccessInfo info = step.info();
    if (observes(info.detail))
        markSeen(info, cell);
    cell.isPolled |= info.waits();
    if (!info.changes()) {
        remember(cell.reads, step);
    } else if (info.isAtomic()) {
        remember(cell.atomics, step);
    } else {
        cell.write = step.record;
        cell.written = step.stored;
    }
}

/// All threads agree on the order of what is done to one word. So whoever looks at a counter or a flag has seen the
/// updates before, and needs no fence to come after them.
void Examiner::markSeen(const AccessInfo& observer, CellRecords& cell) const {
    const auto isOthers = [&](const AccessRecord& record) {
        return record.op != 0 && record.thread != observer.record.thread;
    };
    for (AccessRecord& atomic : cell.atomics)
        atomic.isSeen |= isOthers(atomic);
    for (AccessRecord& read : cell.reads)
        read.isSeen |= observer.waits() && isOthers(read) && infoOf(read).isStrong();
    cell.write.isSeen |= observer.waits() && isOthers(cell.write) && infoOf(cell.write).maySignal();
}

/// Keeps the two accesses that a later one is most likely to race with. The first of them has the higher rank. The
/// second is of another block if it can be, since no barrier will order that.
void Examiner::remember(std::array<AccessRecord, 2>& records, const Step& step) const {
    const auto isOver = [&](const AccessRecord& record) {
        return record.op == 0 ||
               (!record.isInFlight && (record.isSeen || m_ordering.precedes(record.thread, record.time, step.thread)));
    };
    const int higherBy = records[0].op == 0 ? 0 : rankOf(step.info()) - rankOf(infoOf(records[0]));
    if (higherBy >= 0 && isOver(records[0]))
        records[0] = step.record;
    else if (higherBy > 0)
        records = {step.record, records[0]};
    else if (isOver(records[1]) || areInOneBlock(records[0].thread, records[1].thread))
        records[1] = step.record;
}

} // namespace kp::sim
