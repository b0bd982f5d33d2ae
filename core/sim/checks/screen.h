#pragma once

#include "sim/checks/copies_in_flight.h"
#include "sim/checks/line_table.h"
#include "sim/checks/pass.h"

namespace kp::sim {

/// The first stage of the checks: a quick filter over every access, for races and reads of unset memory. It misses
/// none, but cannot say who took part, and knows only barriers and whole-warp syncs as order. What it suspects, the
/// Examiner judges. Each running block has its own.
///
/// Within a block it keeps a LineState for each line. When the block ends or waits for the grid, what it touched is
/// merged into the arrays' shadows, which finds the clashes between blocks.
class Screen final : public Observer {
public:
    /// `examiner` may be null; it hears of everything too.
    void begin(Pass& pass, Observer* examiner);
    /// After the pass: clears what it left in the shadows. With `keeps`, the cells that were written count as set.
    void settle(bool keeps);

    void blockStarts(Block& block) override;
    void blockEnds(Block& block) override;
    void blockStalls() override;
    void access(Warp& warp, const WarpAccess& access) override;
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
    /// Checks and notes an access to cells of one line. The rest is as for LineState::claim().
    template <int Step>
    void touch(const Target& target, std::int64_t number, Mask cells, int thread, bool isBySeveralLanes);
    [[gnu::always_inline]] LineState& lineOf(const Target& target, std::int64_t number) {
        return target.shadow ? m_globalLines.findOrAdd(*target.shadow, number) : target.sharedLines[number];
    }

    Pass* m_pass = nullptr;
    Observer* m_examiner = nullptr;
    std::uint64_t m_launch = 0;                        ///< Grid::serial
    std::uint64_t m_epoch = 0;                         ///< Counts block starts and barriers, over all launches.
    std::uint64_t m_blockEpoch = 0;                    ///< Its value when the block started.
    std::array<std::uint32_t, warpSize> m_warpSyncs{}; ///< By warp: how often all its lanes have met.

    std::vector<LineState> m_sharedLines;
    std::vector<std::size_t> m_firstSharedLine; ///< By the array's region.
    LineTable m_globalLines;
    MergedLines m_merged; ///< The lines of shadows that this Screen was the first to mark, and so has to clear.
    CopiesInFlight m_copies;
};

} // namespace kp::sim
