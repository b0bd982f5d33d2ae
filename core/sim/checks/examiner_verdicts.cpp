// How the Examiner judges an access against the earlier ones to its cells, and finds what a race lacks.
#include "sim/checks/examiner.h"
#include "sim/checks/next_turn.h"
#include "sim/instructions/texture.h"

namespace kp::sim {

using Cause = Incident::Cause;
using Hazard = Incident::Hazard;

void Examiner::judge(const Step& step) {
    const AccessRecord* rival = nullptr;
    Conflict worst;
    for (const CellRecords& cell : step.cells) {
        for (const AccessRecord* record :
             {cell.reads.data(), cell.reads.data() + 1, &cell.write, cell.atomics.data(), cell.atomics.data() + 1}) {
            // The first error stands. A warning gives way only to an error.
            const bool hasError = rival && !worst.isMild;
            if (record->op == 0 || hasError)
                continue;
            const std::optional<Conflict> race = raceWith(step, cell, infoOf(*record));
            if (race && (!rival || !race->isMild))
                std::tie(rival, worst) = std::pair(record, *race);
        }
    }
    if (rival)
        report(step, step.access.op, incidentOf(step, infoOf(*rival), worst));
}

std::optional<Conflict> Examiner::raceWith(const Step& step, const CellRecords& cell, const AccessInfo& earlier) {
    const AccessInfo later = step.info();
    if (!earlier.changes() && !later.changes())
        return std::nullopt;
    const int librarysOwn = isLibrarysOwn(earlier.detail) + isLibrarysOwn(later.detail);
    if (librarysOwn > 0 && step.access.array->isShared())
        return std::nullopt;
    if (librarysOwn == 2)
        return raceInLibrary(step, cell, earlier);
    // No barrier mends these two, and they happen within one thread too.
    if (earlier.record.isInFlight)
        return Conflict{Hazard::CopyInFlight};
    if (later.detail.isIncoherent)
        return Conflict{Hazard::StaleCache};

    const std::optional<Conflict> conflict = conflictOf(earlier, later,
                                                        {.isShared = step.access.array->isShared(),
                                                         .isPolled = cell.isPolled,
                                                         .areValuesEqual = cell.written == step.stored});
    if (!conflict)
        return std::nullopt;
    const ThreadId other = earlier.record.thread;
    // The reader's fence is against values that a cache or a register has kept, and a strong access takes none.
    const bool needsNoFence = later.isStrong() || later.detail.skipsCache;
    const bool isOrdered = m_ordering.precedes(other, earlier.record.time, step.thread) ||
                           (needsNoFence && m_ordering.isObserved(other, earlier.record.time, step.thread));
    if (!isOrdered)
        return diagnose(step, earlier, *conflict);

    // Order does not excuse a broken __restrict__. It is only a warning where the read comes first.
    const Aliases& aliases = m_examination.aliases;
    if (!aliases.isEmpty() && !aliases.namesOfPair(earlier.detail.argument, later.detail.argument).empty())
        return Conflict{Hazard::Aliased, !earlier.changes()};
    return raceInOtherOrderOfLock(step, earlier, *conflict);
}

std::optional<Conflict> Examiner::raceInLibrary(const Step& step, const CellRecords& cell,
                                                const AccessInfo& earlier) const {
    const LibraryCode& library = m_examination.library;
    const AccessInfo later = step.info();
    if (!library.isCompared(earlier.detail) || !library.isCompared(later.detail))
        return std::nullopt;
    const bool bothWrite = earlier.changes() && later.changes();
    const bool writeEqualValues = bothWrite && cell.written == step.stored;
    const AccessRecord& record = earlier.record;

    if (record.thread == step.record.thread) {
        // Two elements with one index may happen to fall to one thread. Debug code loops over its elements, and also
        // keeps stores that the optimiser drops, so there only a repeat of one operation counts.
        const bool isOtherElement =
            step.warp.depth == 0 && (m_block->grid().code.isOptimised || record.op == step.record.op);
        const bool repeatsIndex = library.isElementwise() && isOtherElement && bothWrite && !writeEqualValues;
        return repeatsIndex ? std::optional(Conflict{Hazard::InLibrary}) : std::nullopt;
    }
    if (m_ordering.precedes(record.thread, record.time, step.thread))
        return std::nullopt;
    if (!writeEqualValues)
        return Conflict{Hazard::InLibrary};
    // Other kernels may let several threads store one result on purpose.
    return library.isElementwise() ? std::optional(Conflict{Hazard::EqualWrites, true}) : std::nullopt;
}

Conflict Examiner::diagnose(const Step& step, const AccessInfo& earlier, Conflict conflict) {
    const AccessRecord& record = earlier.record;
    if (conflict.hazard != Hazard::Unordered || conflict.isMild)
        return conflict;
    if (earlier.detail.isIncoherent)
        return {Hazard::StaleCache};
    // The flag was seen, but no fence came after that. NVIDIA's own one-pass reduction has none after its ticket, so
    // there it is a warning: its last block has never read those cells before, and no cache holds them.
    if (m_ordering.isObserved(record.thread, record.time, step.thread))
        return {Hazard::ReaderFence, m_lastWait.isTicket};
    // The other block went on to set the word that this one has looked at, but that passed nothing on.
    const auto signal = m_examination.lastSignals.find(record.thread >> threadBits);
    const bool wasSignalled = signal != m_examination.lastSignals.end() && signal->second.word == m_lastWait.word &&
                              signal->second.time > record.time;
    if (wasSignalled && !earlier.isAtomic() && !step.info().isAtomic())
        return {Hazard::WriterFence};
    const bool isNextTurn = areInOneBlock(record.thread, step.record.thread) && loopBetween(earlier, step.info()) != 0;
    return isNextTurn ? Conflict{Hazard::NextTurn} : conflict;
}

std::optional<Conflict> Examiner::raceInOtherOrderOfLock(const Step& step, const AccessInfo& earlier,
                                                         Conflict conflict) {
    const AccessRecord& record = earlier.record;
    const bool areUnderOneLock = record.lock != 0 && record.lock == step.record.lock;
    if (!areUnderOneLock || m_ordering.precedesByBarrier(record.thread, record.time, step.thread))
        return std::nullopt;
    // Either of the two could have come second, so each needs a fence after taking the lock…
    if (!Locks::isFencedAgainst(record, step.record.thread) || !Locks::isFencedAgainst(step.record, record.thread))
        return Conflict{Hazard::ReaderFence, conflict.isMild};
    // …and this one could have come first, so it needs one before it opens the lock.
    if (const Scope scope = scopeOf(record.thread, step.record.thread); !m_locks.lacksFence(step.thread, scope))
        m_locks.requireFence(
            step.thread, {scope, step.access.op, incidentOf(step, earlier, {Hazard::WriterFence, conflict.isMild})});
    return std::nullopt;
}

int Examiner::loopBetween(const AccessInfo& a, const AccessInfo& b) {
    if (a.changes() == b.changes())
        return 0;
    const std::uint32_t read = a.changes() ? b.record.op : a.record.op;
    const std::uint32_t write = a.changes() ? a.record.op : b.record.op;
    const auto [known, isNew] = m_examination.loops.try_emplace({read, write});
    if (isNew)
        known->second = loopThatOverwrites(m_block->grid().code, read - 1, write - 1);
    return known->second;
}

Incident Examiner::incidentOf(const Step& step, Cause cause) const {
    return {.cause = cause,
            .array = step.access.array->facts,
            .offset = step.access.offsetOf(step.lane),
            .accessBytes = step.access.bytes()};
}

Incident Examiner::incidentOf(const Step& step, const AccessInfo& rival, Conflict conflict) {
    const Grid& grid = m_block->grid();
    const ThreadId other = rival.record.thread;
    Incident incident = incidentOf(step, conflict.isMild ? Cause::MildRace : Cause::Race);
    incident.hazard = conflict.hazard;
    incident.other = {placeOf(other >> threadBits, grid.launch.grid),
                      placeOf(other % (1 << threadBits), grid.launch.block), rival.detail.line, rival.detail.access};
    if (other / warpSize != step.record.thread / warpSize)
        incident.reach = areInOneBlock(other, step.record.thread) ? Incident::Reach::Block : Incident::Reach::Grid;

    if (conflict.hazard == Hazard::NextTurn) {
        incident.loopLine = loopBetween(rival, step.info());
    } else if (conflict.hazard == Hazard::Aliased) {
        incident.detail = m_examination.aliases.namesOfPair(rival.detail.argument, step.detail().argument);
    } else if (conflict.hazard == Hazard::StaleCache) {
        const AccessRecord& read = rival.changes() ? step.record : rival.record;
        incident.detail = grid.code.ops[read.op - 1].run == fetchTexel ? "a texture" : "a surface or __ldg()";
    }
    return incident;
}

void Examiner::report(const Step& step, const Op* op, Incident incident) {
    if (incident.cause != Cause::MildRace)
        m_examination.arraysWithErrors.insert(step.access.array->wholeArray().region);
    m_examination.hasRace |= incident.isRace();
    m_examination.hasRaceInWarp |= incident.isRace() && incident.reach == Incident::Reach::Warp;
    step.warp.report(op, laneBit(step.lane), std::move(incident));
}

} // namespace kp::sim
