#pragma once

#include "sim/checks/access_log.h"
#include "sim/checks/copies_in_flight.h"
#include "sim/checks/known_epochs.h"
#include "sim/checks/pass.h"

namespace kp::sim {

/// The first stage of the checks: a quick filter over every access, for races and reads of unset memory. It misses
/// none, but cannot say who took part, and knows only barriers and whole-warp syncs as order. What it suspects, the
/// Examiner judges. Each running block has its own.
///
/// Most accesses take a short cut. Reads of an array that the launch only reads are skipped, and so is a use of shared
/// memory that is sure to be the same as in an earlier block. Other plain accesses wait in an AccessLog.
///
/// Within a block it keeps a LineState for each line. When the block ends or waits for the grid, what it touched is
/// merged into the arrays' shadows, which finds the clashes between blocks.
class Screen final : public Observer {
public:
    /// `examiner` may be null; it hears of everything too.
    void begin(Pass& pass, Observer* examiner);
    /// After its last block.
    void endPass();
    /// After every Screen's endPass().
    void reviewPass();
    /// After the pass: clears what it left in the shadows. With `keeps`, the cells that were written count as set.
    /// Several Screens may do this at once, and each then calls finishSettling() by itself.
    void settle(bool keeps);
    void finishSettling(bool keeps);

    LogRoom* logRoom() override { return &m_log.room(); }
    void blockStarts(Block& block) override;
    void blockEnds(Block& block) override;
    void blockStalls() override;
    void access(Warp& warp, const WarpAccess& access) override;
    void regularAccess(Warp& warp, const RegularAccess& regular) override;
    void blockPauses() override { replayLog(); }
    void fetch(Warp& warp, const WarpAccess& texels) override { access(warp, texels); }
    void barrier(Block& block) override;
    void warpSync(Warp& warp, Mask lanes) override;
    void fence(Warp& warp, const Traits& fence) override;
    void awaitCopies(Warp& warp, const Op& op) override { m_copies.await(warp, op, *this); }
    void countedBarrier(Warp& warp, Mask lanes, unsigned barrier, bool isLeaving) override;

private:
    /// What all lanes of the access under way have in common.
    struct Target {
        const Op* op;
        const Array* array;     ///< The whole one, where the access is to a row.
        Shadow* shadow;         ///< Null in shared memory…
        LineState* sharedLines; ///< …where these are the array's lines.
        AccessKind kind;        ///< What it counts as, which may be milder than what it is.
        bool needsValue;        ///< The cells must be set.
        // These two are all ones or zero, so that they need no branch.
        Mask isBlockScoped;   ///< An atomic that binds only its block. To other blocks it is a plain access.
        Mask mustBeOnlyWrite; ///< Even its own thread may not have written the cell before.
        WarpPhase warp;
    };

    void suspect(std::uint64_t line, Suspect cause);
    /// Takes the logged accesses one at a time. It must come before anything else that concerns their lines or their
    /// order.
    void replayLog();
    void passOnGlobalAccesses();
    /// At a barrier or the block's end.
    void endEpoch();
    /// Lets accesses of this kind take a short cut for the rest of the launch, if they can.
    void openShortCuts(const Region& region, AccessKind kind) const;
    /// Whether such accesses go to the log, in an array with cells of this size.
    bool isLogged(const Region& region, AccessKind kind, int cellBytes) const;
    /// For ExclusiveMarks and KnownEpochs, which take accesses of any shape. False if this one cannot be logged.
    bool logScattered(const Warp& warp, const WarpAccess& access);
    void mergeLines();
    void arriveAtGridBarrier();
    /// Tells whoever else keeps track of global memory.
    void noteGlobalAccess(const WarpAccess& access);
    /// The Screen's own part of access(). It is compiled twice, so that the user's kernels do not pay for LibraryCode.
    template <bool InLibrarysKernel> void check(Warp& warp, const WarpAccess& access);
    /// The array has to be kept in another way for this access, so the pass must be made again.
    void invalidatePass(const WarpAccess& access, bool isUntracked);

    /// These end the pass if a cell is unset. The first is for a read that touch() does not look at for that, and the
    /// second for cells that the block has not written.
    void noticeUnset(const WarpAccess& access, const Shadow& shadow, bool isLibrarysOwn) const;
    void noticeUnset(const Target& target, std::int64_t number, Mask cells) const;

    /// Splits a warp's access by lines. `thread` is that of lane 0, and a cell has 1 << `shift` bytes.
    void touchAll(const Target& target, const WarpAccess& access, int thread, int shift);
    /// The same for an asynchronous copy or a read through a cache, which barriers do not order.
    void touchUnordered(const Target& target, Warp& warp, const WarpAccess& access, int shift);
    /// Neighbouring lanes take neighbouring cells, which lie in at most two lines. Bit 0 of `lanes` is the first.
    void touchRun(const Target& target, std::int64_t firstCell, Mask lanes, int firstThread);
    /// Each lane takes one cell, anywhere.
    void touchCells(const Target& target, const WarpAccess& access, int thread, int shift);
    /// Checks and notes an access to cells of one line. The rest is as for LineState::claim().
    template <int Step>
    void touch(const Target& target, std::int64_t number, Mask cells, int thread, bool isBySeveralLanes);
    /// The part of touch() after the cells are claimed.
    void judge(const Target& target, LineState& line, std::int64_t number, Mask cells, Mask ofSeveralLanes);
    LineState& upToDateLineOf(const Target& target, std::int64_t number);
    [[gnu::always_inline]] LineState& lineOf(const Target& target, std::int64_t number) {
        return target.shadow ? m_lines.global.findOrAdd(*target.shadow, number) : target.sharedLines[number];
    }

    Pass* m_pass = nullptr;
    Observer* m_examiner = nullptr;
    std::uint64_t m_launch = 0;                        ///< Grid::serial
    std::array<std::uint32_t, warpSize> m_warpSyncs{}; ///< By warp: how often all its lanes have met.

    Block* m_block = nullptr;
    bool m_takesShortCuts = false; ///< Nobody else needs to hear of each access at once, so some are logged or skipped.
    bool m_expectsExclusiveWrites = false;
    bool m_expectsSharedAlike = false;
    bool m_waitsForGrid = false;      ///< From its arrival at a grid.sync() to the barrier that ends that.
    Hearing m_hearing = Hearing::All; ///< For the next block.
    BlockLines m_lines;
    AccessLog m_log;
    KnownEpochs m_knownEpochs;
    std::uint64_t m_lastEpochOutsideLog = 0; ///< In which an access to shared memory was judged by itself.
    bool m_hasAsyncCopies = false;           ///< In this pass. They outlast their epochs.
    std::vector<std::pair<Shadow*, std::int64_t>> m_newlySet; ///< How many cells settle() has set.
    MergedLines m_merged; ///< The lines of shadows that this Screen was the first to mark, and so has to clear.
    ExclusiveMarks m_exclusiveMarks{m_merged};
    CopiesInFlight m_copies;
};

} // namespace kp::sim
