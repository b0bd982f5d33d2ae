#include "sim/checks/screen.h"

#include "sim/block.h"
#include "sim/touch_map.h"

#include <algorithm>

namespace kp::sim {

namespace {

constexpr Mask lowHalf = allLanes >> halfWarp;

} // namespace

void Screen::begin(Pass& pass, Observer* examiner) {
    m_pass = &pass;
    m_examiner = examiner;
    m_launch = pass.grid.serial;
    m_takesShortCuts = !pass.isInOrder && !examiner && !pass.grid.code.followsUnset && !pass.grid.touchMap &&
                       pass.aliases.isEmpty() && !pass.library.isLibrarysKernel();
    m_expectsExclusiveWrites = m_takesShortCuts && pass.expectsExclusiveWrites;
    m_expectsSharedAlike = m_takesShortCuts && pass.expectsSharedAlike;
    m_hearing = Hearing::All;
    m_lines.layOut(pass.grid.code);
    m_knownEpochs.forgetAll();
    m_hasAsyncCopies = false;
    m_log.clear(); // An exception may have ended the last pass.
}

void Screen::endPass() {
    if (!m_exclusiveMarks.releaseAll())
        m_pass->doubt();
}

void Screen::reviewPass() {
    if (m_expectsExclusiveWrites && !m_exclusiveMarks.avoidsWholeLines())
        m_pass->doubt();
}

void Screen::settle(bool keeps) {
    m_merged.drain([&](Shadow& shadow, std::int64_t line) {
        const int count = shadow.settle(line, keeps);
        if (count > 0 && (m_newlySet.empty() || m_newlySet.back().first != &shadow))
            m_newlySet.emplace_back(&shadow, 0);
        if (count > 0)
            m_newlySet.back().second += count;
    });
}

void Screen::finishSettling(bool keeps) {
    for (const auto& [shadow, count] : m_newlySet)
        shadow->countAsSet(count);
    m_newlySet.clear();
    m_exclusiveMarks.settleWholeLines(keeps);
}

void Screen::blockStarts(Block& block) {
    m_block = &block;
    m_lines.blockEpoch = ++m_lines.epoch;
    m_copies.startBlock();
    for (Warp& warp : block.warps())
        warp.hearing = m_hearing;
    if (m_examiner)
        m_examiner->blockStarts(block);
}

[[gnu::noinline]] void Screen::suspect(std::uint64_t line, Suspect cause) {
    if (!m_pass->explained.contains(cause))
        m_pass->suspect(line, cause);
}

void Screen::mergeLines() {
    replayLog();
    for (const LineState& line : m_lines.global.lines()) {
        const Marks before = line.shadow->merge(line.number, line.inBlock);
        // `before` is what other blocks have done to the line.
        if (before.touched() == 0)
            m_merged.add(*line.shadow, line.number);
        if (before.clashesWith(line.inBlock) && m_expectsExclusiveWrites)
            m_pass->doubt();
        else if (before.clashesWith(line.inBlock))
            suspect(lineKey(line.shadow->array(), line.number), &line.shadow->array());
    }
    m_lines.global.clear();
}

void Screen::arriveAtGridBarrier() {
    mergeLines();
    m_waitsForGrid = true;
    if (m_pass->arriveAtGridBarrier(m_merged) && m_examiner)
        m_examiner->gridBarrier();
}

void Screen::blockEnds(Block& block) {
    endEpoch();
    mergeLines();
    // A block that has lost threads to a fault has not shown all that the others do.
    if (m_expectsSharedAlike && !m_pass->grid.hasFault)
        m_hearing = Hearing::AllButAlikeShared;
    if (m_examiner)
        m_examiner->blockEnds(block);
}

/// On several cores a race can lose the update that a loop waits for. The blocks then never end, so their marks must
/// meet now. The block may later clash with its own marks, which costs a pass in order but makes no finding.
void Screen::blockStalls() {
    if (!m_pass->isInOrder)
        mergeLines();
}

void Screen::barrier(Block& block) {
    // The last block to come to a grid.sync() has changed the shadows under this lock. The kernel's own wait is made of
    // plain loads, which order nothing on the host.
    if (std::exchange(m_waitsForGrid, false)) {
        const std::lock_guard lock(m_pass->mutex);
    }
    endEpoch();
    ++m_lines.epoch;
    if (m_examiner)
        m_examiner->barrier(block);
}

void Screen::warpSync(Warp& warp, Mask lanes) {
    replayLog();
    m_warpSyncs[warp.index] += lanes == warp.live;
    if (m_examiner)
        m_examiner->warpSync(warp, lanes);
}

void Screen::fence(Warp& warp, const Traits& fence) {
    if (m_examiner)
        m_examiner->fence(warp, fence);
}

void Screen::countedBarrier(Warp& warp, Mask lanes, unsigned barrier, bool isLeaving) {
    if (m_examiner)
        m_examiner->countedBarrier(warp, lanes, barrier, isLeaving);
}

[[gnu::always_inline]] inline void Screen::noticeUnset(const Target& target, std::int64_t number, Mask cells) const {
    // Shared memory starts unset in each block. Global memory may have been set before the launch.
    const bool isUnset =
        target.shadow ? (cells & ~target.shadow->setCells(number)) != 0 : !isReservedShared(*target.array);
    // ExclusiveMarks does not tell the block what it has written.
    if (isUnset && target.shadow && m_expectsExclusiveWrites)
        m_pass->doubt();
    else if (isUnset)
        m_pass->grid.meetUnset();
}

[[gnu::always_inline]] inline LineState& Screen::upToDateLineOf(const Target& target, std::int64_t number) {
    LineState& line = lineOf(target, number);
    line.catchUpWithBarriers(m_lines.epoch, m_lines.blockEpoch, target.warp);
    line.catchUpWithWarp(target.warp);
    return line;
}

[[gnu::always_inline]] inline void Screen::judge(const Target& target, LineState& line, std::int64_t number, Mask cells,
                                                 Mask ofSeveralLanes) {
    // The four ways in which a cell becomes suspect.
    const Marks marks = Marks::of(target.kind, cells);
    const Mask withOtherThread = marks.clashesWith(line.recent) & line.contended;
    const Mask amongOwnLanes = marks.clashesWith(marks) & ofSeveralLanes;
    const Mask withCopy = marks.clashesWith(line.inFlight);
    const Mask writtenAgain = cells & line.recent.changed & target.mustBeOnlyWrite;

    if (const Mask notWrittenByBlock = cells & ~line.inBlock.changed; target.needsValue && notWrittenByBlock)
        noticeUnset(target, number, notWrittenByBlock);
    if ((withOtherThread | amongOwnLanes | withCopy | writtenAgain) && !isReservedShared(*target.array)) [[unlikely]]
        suspect(lineKey(*target.array, number), target.op->detail);
    // Before the block's first change to a line, its page is saved, so that the launch can be undone.
    if (target.shadow && marks.changed && !line.inBlock.changed) {
        const int shift = lineShift + target.shadow->cellShift();
        target.shadow->save(m_launch, number << shift, 1 << shift);
    }

    line.recent |= marks;
    line.inBlock |= marks;
    line.inBlock.plain |= cells & target.isBlockScoped;
}

template <int Step>
[[gnu::always_inline]] inline void Screen::touch(const Target& target, std::int64_t number, Mask cells, int thread,
                                                 bool isBySeveralLanes) {
    LineState& line = upToDateLineOf(target, number);
    line.claim<Step>(cells, thread, isBySeveralLanes);
    judge(target, line, number, cells, isBySeveralLanes ? cells : 0);
}

void Screen::touchCells(const Target& target, const WarpAccess& access, int thread, int shift) {
    const std::int64_t origin = (access.array->whole ? access.array->offset : 0) + access.origin;
    const auto cellOfFirst = [&](Mask lanes) { return (origin + access.offsets[std::countr_zero(lanes)]) >> shift; };
    // Neighbouring lanes that stay within a line are judged together.
    for (Mask left = access.lanes; left;) {
        const std::int64_t number = cellOfFirst(left) >> lineShift;
        LineState& line = upToDateLineOf(target, number);
        Mask cells = 0;
        Mask ofSeveralLanes = 0;
        for (; left && cellOfFirst(left) >> lineShift == number; left &= left - 1) {
            const auto cell = static_cast<int>(cellOfFirst(left) & (lineCells - 1));
            line.claimCell(cell, thread + std::countr_zero(left));
            ofSeveralLanes |= cells & laneBit(cell);
            cells |= laneBit(cell);
        }
        line.contended |= ofSeveralLanes;
        judge(target, line, number, cells, ofSeveralLanes);
    }
}

void Screen::touchRun(const Target& target, std::int64_t firstCell, Mask lanes, int firstThread) {
    const auto start = static_cast<int>(firstCell % lineCells);
    const int threadOfCellZero = firstThread - start;
    if (const Mask inFirstLine = lanes << start)
        touch<1>(target, firstCell >> lineShift, inFirstLine, threadOfCellZero, false);
    if (const auto inSecondLine = static_cast<Mask>(std::uint64_t{lanes} << start >> lineCells))
        touch<1>(target, (firstCell >> lineShift) + 1, inSecondLine, threadOfCellZero + lineCells, false);
}

[[gnu::always_inline]] inline void Screen::touchAll(const Target& target, const WarpAccess& access, int thread,
                                                    int shift) {
    const std::int64_t origin = access.array->whole ? access.array->offset : 0;
    const auto cellOf = [&](int lane) { return (origin + access.origin + access.offsets[lane]) >> shift; };
    // The usual case: each half of the warp takes a run of cells, and mostly the second goes on from the first.
    if (access.shape == Shape::Contiguous && access.bytes() == 1 << shift) {
        if (cellOf(halfWarp) == cellOf(0) + halfWarp)
            return touchRun(target, cellOf(0), access.lanes, thread);
        touchRun(target, cellOf(0), access.lanes & lowHalf, thread);
        return touchRun(target, cellOf(halfWarp), access.lanes >> halfWarp, thread + halfWarp);
    }
    if (access.shape == Shape::Scattered && access.bytes() == 1 << shift)
        return touchCells(target, access, thread, shift);
    // Else lane by lane, or half by half in a broadcast. An access is aligned, so it stays within one line.
    const Mask cells = cellsOfLane(access.bytes(), shift);
    for (Mask left = access.lanes; left;) {
        const int lane = std::countr_zero(left);
        const Mask together = access.shape == Shape::Broadcast ? left & lowHalf << (lane & halfWarp) : laneBit(lane);
        const std::int64_t cell = (origin + access.offsetOf(lane)) >> shift;
        touch<0>(target, cell >> lineShift, cells << cell % lineCells, thread + lane, together != laneBit(lane));
        left &= ~together;
    }
}

[[gnu::noinline]] void Screen::touchUnordered(const Target& target, Warp& warp, const WarpAccess& access, int shift) {
    const auto forLines = [&](auto visit) {
        for (const int lane : Lanes(access.lanes)) {
            const std::int64_t cell = access.offsetInWhole(lane) >> shift;
            visit(lineOf(target, cell >> lineShift), cell >> lineShift,
                  cellsOfLane(access.bytes(), shift) << cell % lineCells);
        }
    };
    // A copy that completes is no longer in flight. If its own thread has waited, the copy counts as that thread's
    // access of this moment, which others must be ordered after. An mbarrier has done that already.
    if (access.completion != Completion::None) {
        forLines([&](LineState& line, std::int64_t, Mask cells) {
            line.inFlight = {line.inFlight.plain & ~cells, line.inFlight.changed & ~cells};
        });
    }
    if (access.completion != Completion::ByBarrier)
        touchAll(target, access, warp.index * warpSize, shift);

    if (access.op->detail->isIncoherent) {
        // Any earlier write of the launch is suspect, whatever the barriers. Blocks find each other's writes as they
        // merge, but not those before a barrier of the whole grid.
        const bool mayHaveForgotten = target.shadow && m_pass->grid.launch.isCooperative;
        forLines([&](const LineState& line, std::int64_t number, Mask cells) {
            if ((line.inBlock.changed & cells) ||
                (mayHaveForgotten && target.shadow->isSaved(m_launch, number << lineShift << shift)))
                suspect(lineKey(*target.array, number), target.op->detail);
        });
    } else if (access.completion == Completion::None) {
        forLines([&](LineState& line, std::int64_t, Mask cells) { line.inFlight |= Marks::of(target.kind, cells); });
        m_copies.add(warp, access, *this);
        m_hasAsyncCopies = true;
    }
}

void Screen::noticeUnset(const WarpAccess& access, const Shadow& shadow, bool isLibrarysOwn) const {
    const int size = access.bytes();
    const int bytesOfHalf = access.shape == Shape::Contiguous ? halfWarp * size : size;
    if (access.shape != Shape::Scattered && shadow.allSet(access.offsetInWhole(0), bytesOfHalf) &&
        shadow.allSet(access.offsetInWhole(halfWarp), bytesOfHalf))
        return;
    for (const int lane : Lanes(access.lanes)) {
        // A library may be copying padding, or as in a scan's look-back what the launch has written on the same page.
        const std::int64_t offset = access.offsetInWhole(lane);
        const bool isSet = isLibrarysOwn ? shadow.anySet(offset, size) || shadow.isSaved(m_launch, offset)
                                         : shadow.allSet(offset, size);
        if (!isSet)
            return m_pass->grid.meetUnset();
    }
}

[[gnu::noinline]] void Screen::invalidatePass(const WarpAccess& access, bool isUntracked) {
    const Array& array = access.array->wholeArray();
    // The access is made all the same, and must be undone with the rest.
    if (array.shadow && access.op->detail->access != AccessKind::Read) {
        for (const int lane : Lanes(access.lanes))
            array.shadow->save(m_launch, access.offsetInWhole(lane), access.bytes());
    }

    const std::lock_guard lock(m_pass->mutex);
    if (isUntracked)
        m_pass->writtenAfterReads.insert(array.shadow);
    if (const int shift = std::countr_zero<unsigned>(access.bytes()); shift < cellShiftOf(array)) {
        int& finest = m_pass->finerCells.try_emplace(&array, shift).first->second;
        finest = std::min(finest, shift);
    }
    if (!m_pass->runsToEnd)
        m_pass->grid.isAbandoned = true;
}

[[gnu::always_inline]] inline void Screen::noteGlobalAccess(const WarpAccess& access) {
    Grid& grid = m_pass->grid;
    const Array& array = access.array->wholeArray();
    const AccessKind kind = access.op->detail->access;
    grid.footprint.note(array, kind);
    if (grid.touchMap)
        grid.touchMap->note(access);
    // grid.sync() is no instruction. It shows as the atomic with which a block counts itself in.
    if (!array.shadow && kind != AccessKind::Read && &array == grid.code.gridWorkspace)
        arriveAtGridBarrier();
    if (!m_pass->aliases.isEmpty()) [[unlikely]]
        m_pass->aliases.note(access);
}

template <bool InLibrarysKernel>
[[gnu::always_inline]] inline void Screen::check(Warp& warp, const WarpAccess& access) {
    const Grid& grid = m_pass->grid;
    const Array& array = access.array->wholeArray();
    // Constant and local memory cannot race, and how a library uses shared memory is its own business.
    const Detail& detail = *access.op->detail;
    const LibraryCode& library = m_pass->library;
    const bool isLibrarysOwn = InLibrarysKernel && library.owns(detail);
    Shadow* shadow = array.shadow;
    if (!shadow && (!array.isShared() || isLibrarysOwn))
        return;

    if (!shadow)
        m_lastEpochOutsideLog = m_lines.epoch;

    // A read leaves no mark if it is a library's and trusted, or if the launch only reads the array.
    const bool isRead = detail.access == AccessKind::Read;
    const bool isTrusted = isLibrarysOwn && !library.isCompared(detail);
    const bool isUntracked =
        shadow && ((isTrusted && isRead) || shadow->useIn(m_launch, grid.code, !isRead) == Shadow::Use::OnlyRead);
    // A functor may be handed shared memory that the library has set, unseen.
    const bool isSurelySet = shadow ? shadow->isAllSet() : InLibrarysKernel;
    const bool mayBeUnset = grid.yieldsToUnset && !isSurelySet && !detail.readsOnlyPadding();
    if (mayBeUnset && isRead && (isUntracked || isLibrarysOwn))
        noticeUnset(access, *shadow, isLibrarysOwn);
    if (isUntracked && isRead)
        return;
    const int shift = cellShiftOf(array);
    const bool isSmallerThanCell = access.bytes() < 1 << shift;
    if (isUntracked || isSmallerThanCell) [[unlikely]]
        return invalidatePass(access, isUntracked);

    // What counts as an atomic clashes only with plain accesses.
    const bool countsAsAtomic = isTrusted || detail.use == ValueUse::Guessing;
    const Target target{.op = access.op,
                        .array = &array,
                        .shadow = shadow,
                        .sharedLines = shadow ? nullptr : m_lines.linesOfShared(array),
                        .kind = countsAsAtomic ? AccessKind::Atomic : detail.access,
                        .needsValue = mayBeUnset && detail.access != AccessKind::Write && !isLibrarysOwn,
                        .isBlockScoped = detail.scope == Scope::Block && !isLibrarysOwn ? allLanes : 0,
                        .mustBeOnlyWrite =
                            isLibrarysOwn && !isTrusted && !isRead && library.isElementwise() ? allLanes : 0,
                        .warp = m_warpSyncs[warp.index] * warpSize + warp.index};
    if ((detail.isAsync || detail.isIncoherent) && !isLibrarysOwn) [[unlikely]]
        touchUnordered(target, warp, access, shift);
    else
        touchAll(target, access, warp.index * warpSize, shift);
}

void Screen::passOnGlobalAccesses() {
    if (m_expectsExclusiveWrites && !m_log.moveGlobalTo(m_exclusiveMarks, m_pass->grid.yieldsToUnset))
        m_pass->doubt();
}

void Screen::replayLog() {
    if (m_log.isEmpty())
        return;
    passOnGlobalAccesses();
    AccessLog::Offsets scratch;
    for (const RegularAccess& logged : m_log.accesses())
        check<false>(m_block->warps()[logged.warp], m_log.inFull(logged, scratch));
    m_log.clear();
}

void Screen::endEpoch() {
    if (m_log.isEmpty())
        return;
    passOnGlobalAccesses();
    if (m_lastEpochOutsideLog != m_lines.epoch && !m_hasAsyncCopies)
        m_knownEpochs.settleIfKnown(m_log, m_lines);
    m_log.settleIfHarmless(m_lines, m_pass->grid.yieldsToUnset);
    replayLog();
}

void Screen::access(Warp& warp, const WarpAccess& access) {
    if (m_expectsSharedAlike && access.array->isShared()) {
        if (!access.op->detail->isAlikeInBlocks)
            return m_pass->doubt();
        if (warp.hearing == Hearing::AllButAlikeShared)
            return;
    }
    if (m_takesShortCuts && logScattered(warp, access))
        return;
    if (!m_log.isEmpty() && m_log.mayHaveTouched(access.array->wholeArray()))
        replayLog();
    Grid& grid = m_pass->grid;
    if (m_pass->isInOrder && ++m_pass->accesses >= m_pass->lastAccess) [[unlikely]]
        grid.isAbandoned = true;
    if (m_examiner)
        m_examiner->access(warp, access);
    if (warp.unset && access.completion == Completion::None && !access.array->isLocal()) [[unlikely]]
        warp.unset->access(warp, access);
    if (!access.array->isShared())
        noteGlobalAccess(access);
    if (m_pass->library.isLibrarysKernel()) [[unlikely]]
        check<true>(warp, access);
    else
        check<false>(warp, access);
    openShortCuts(warp.regions[access.array->region], access.op->detail->access);
}

} // namespace kp::sim
