#pragma once

#include "sim/block.h"
#include "sim/checks/conflicts.h"
#include "sim/checks/locks.h"
#include "sim/checks/ordering.h"
#include "sim/checks/pass.h"

namespace kp::sim {

/// What the examiners of one launch share. They run on one core.
struct Examination {
    using Lines = std::unordered_map<std::uint64_t, std::array<CellRecords, lineCells>>;

    /// A store or an atomic that may have set a flag.
    struct Signal {
        Word word = 0;
        Time time = 0;
    };

    Examination(std::span<const std::uint64_t> lineKeys, const Pass& pass);

    SuspectLines suspectLines;
    std::unordered_set<std::uint32_t> suspectArrays; ///< By their regions.
    const LibraryCode& library;
    const Aliases& aliases;
    Lines lines; ///< The suspect lines of global memory that have been touched, by lineKey().
    Channels channels;
    std::unordered_map<std::int64_t, Signal> lastSignals;         ///< By block.
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> loops; ///< loopThatOverwrites(), by AccessRecord::op.

    // What it has found.
    std::set<std::uint32_t> arraysWithErrors; ///< By their regions.
    bool hasRace = false;
    bool hasRaceInWarp = false;
};

/// The second stage of the checks. It judges the accesses to the lines that the Screen suspects, a lane at a time and
/// by happens-before, and reports races with all who took part.
class Examiner final : public Observer {
public:
    explicit Examiner(Examination& examination) : m_examination(examination) {}

    void blockStarts(Block& block) override;
    void access(Warp& warp, const WarpAccess& access) override;
    void barrier(Block& block) override;
    void gridBarrier() override { m_examination.channels.gridBarrier = ++m_examination.channels.now; }
    void warpSync(Warp& warp, Mask lanes) override;
    void fence(Warp& warp, const Traits& fence) override;
    void countedBarrier(Warp& warp, Mask lanes, unsigned barrier, bool isLeaving) override;

private:
    /// One lane's access.
    struct Step {
        Warp& warp;
        const WarpAccess& access;
        int lane;
        int thread;
        AccessRecord record;
        std::span<CellRecords> cells; ///< None outside the suspect lines.
        std::uint64_t stored = 0;     ///< A digest of the value.

        const Detail& detail() const { return *access.op->detail; }
        AccessInfo info() const { return {record, detail()}; }
    };

    /// The word that a thread of the block has last waited at or tested. It tells which fence a race lacks.
    struct LastWait {
        Word word = 0;
        bool isTicket = false; ///< It counted itself in, as the blocks of a one-pass reduction do.
    };

    // examiner.cpp
    /// Lets the access observe its word, judges and records it, and lets it signal.
    void examine(Step& step);
    /// The asynchronous copy that made this access earlier is now over.
    void complete(const Step& step);
    void addToCell(const Step& step, CellRecords& cell) const;
    void markSeen(const AccessInfo& observer, CellRecords& cell) const;
    void remember(std::array<AccessRecord, 2>& records, const Step& step) const;
    /// Null outside the suspect lines.
    CellRecords* cellAt(const Array& array, std::int64_t offset);

    // examiner_verdicts.cpp
    /// Reports the worst race that the step has, if any.
    void judge(const Step& step);
    std::optional<Conflict> raceWith(const Step& step, const CellRecords& cell, const AccessInfo& earlier);
    /// The same where Thrust or CUB makes both accesses.
    std::optional<Conflict> raceInLibrary(const Step& step, const CellRecords& cell, const AccessInfo& earlier) const;
    /// Of a race: finds the missing fence or barrier, where there is one to name.
    Conflict diagnose(const Step& step, const AccessInfo& earlier, Conflict conflict);
    /// Of two accesses that are ordered. See Locks.
    std::optional<Conflict> raceInOtherOrderOfLock(const Step& step, const AccessInfo& earlier, Conflict conflict);
    /// loopThatOverwrites() for a read and a write, in either order. Else 0.
    int loopBetween(const AccessInfo& a, const AccessInfo& b);
    Incident incidentOf(const Step& step, Incident::Cause cause) const;
    Incident incidentOf(const Step& step, const AccessInfo& rival, Conflict conflict);
    void report(const Step& step, const Op* op, Incident incident);

    AccessInfo infoOf(const AccessRecord& record) const { return {record, record.detailIn(m_block->grid().code)}; }
    bool isLibrarysOwn(const Detail& detail) const { return m_examination.library.owns(detail); }

    Examination& m_examination;
    Block* m_block = nullptr;
    Ordering m_ordering;
    Locks m_locks;
    std::array<Mask, warpSize> m_justFenced{}; ///< By warp: the lanes that have stored nothing since their fence.
    LastWait m_lastWait;
    Examination::Signal* m_lastSignal = nullptr; ///< The block's entry in Examination::lastSignals, once it has one.
    Examination::Lines m_sharedLines;
    /// The line that was looked up last, since neighbouring lanes mostly share it. No cells if it is not suspect.
    std::uint64_t m_lastKey = 0;
    CellRecords* m_lastCells = nullptr;
};

} // namespace kp::sim
