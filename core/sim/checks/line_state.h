#pragma once

#include "sim/checks/shadow.h"

#include <cstring>
#include <utility>

namespace kp::sim {

/// For each cell of a line, the number in its block of one thread.
///
/// A warp gives it cells in one of two patterns, which `Step` chooses: cell c belongs to `thread + Step * c`. So with 1
/// neighbouring lanes take neighbouring cells, and with 0 one thread takes them all.
class CellOwners {
public:
    std::uint16_t& operator[](int cell) { return m_threads[cell]; }

    /// The cells whose owner is not the thread that the pattern gives them.
    template <int Step> Mask differingFrom(int thread) const {
        Mask found = 0;
        for (int cell = 0; cell < lineCells; cell += 2 * cellsAtOnce) {
            Vector parts[2];
            std::memcpy(parts, &m_threads[cell], sizeof parts);
            // A comparison gives all ones or zero in each element. Of that, each of the 16 cells keeps a bit of its
            // own…
            const Vector bits = ((parts[0] != pattern<Step>(thread, cell)) & cellBits) |
                                ((parts[1] != pattern<Step>(thread, cell + cellsAtOnce)) & cellBits << 8);
            // …and the product adds up all elements in its top 16 bits.
            const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(bits);
            found |= static_cast<Mask>((halves[0] | halves[1]) * 0x0001000100010001 >> 48) << cell;
        }
        return found;
    }

    /// Gives every cell to its thread of the pattern, but for those in `kept`.
    template <int Step> void assignAllBut(Mask kept, int thread) {
        for (int cell = 0; cell < lineCells; cell += cellsAtOnce) {
            Vector part = pattern<Step>(thread, cell);
            if (kept != 0) {
                Vector old;
                std::memcpy(&old, &m_threads[cell], sizeof old);
                part = (cellBits & static_cast<std::uint16_t>(kept >> cell)) != 0 ? old : part;
            }
            std::memcpy(&m_threads[cell], &part, sizeof part);
        }
    }

private:
    using Vector = std::uint16_t __attribute__((vector_size(16)));
    static constexpr int cellsAtOnce = 8;
    static constexpr Vector cellNumbers{0, 1, 2, 3, 4, 5, 6, 7};
    static constexpr Vector cellBits{1, 2, 4, 8, 16, 32, 64, 128};

    /// The threads of eight cells, from `cell` on.
    template <int Step> static Vector pattern(int thread, int cell) {
        return cellNumbers * std::uint16_t{Step} + static_cast<std::uint16_t>(thread + Step * cell);
    }

    std::array<std::uint16_t, lineCells> m_threads;
};

/// A warp of the block, between two of its __syncwarp() calls: the count of those times 32, plus the warp's index.
using WarpPhase = std::uint32_t;

/// What AccessLog has written to a line in this epoch. It knows the threads only of the latest writes that were in
/// step.
struct LoggedWrites {
    Mask cells;
    Mask lastCells;
    int lastThreadOfCellZero;
};

/// What the Screen knows of one block's accesses to one line. Every mask has a bit for each cell.
///
/// Nothing is cleared when a block starts or passes a barrier. A line catches up when it is next touched.
struct alignas(32) LineState {
    static constexpr WarpPhase severalWarps = ~WarpPhase{0};

    /// Of a cell that is in `recent` and not in `contended`: the only thread that has touched it. Else it means
    /// nothing.
    CellOwners owners;
    /// The accesses that no barrier has ordered before the next one.
    Marks recent;
    /// Those since the last barrier that only a __syncwarp() has ordered. They are over for that warp, but for no
    /// other, so this is empty once `onlyWarp` is `severalWarps`.
    Marks beforeWarpSync;
    /// All since the block started. It is what other blocks are held against.
    Marks inBlock;
    /// Those of asynchronous copies before their wait. They clash with their own thread too, and across barriers.
    Marks inFlight;
    /// The cells of `recent` that more than one thread may have touched.
    Mask contended;
    /// The warp that has made all accesses since the last barrier, as of the last of them; or `severalWarps`.
    WarpPhase onlyWarp;
    LoggedWrites logged;
    /// The Screen's count of block starts and barriers, when the line was last touched.
    std::uint64_t epoch;

    // Which line it is, in global memory.
    std::int64_t number;
    Shadow* shadow;

    /// Forgets what barriers have ordered since the last access. `blockEpoch` is the epoch in which the block started.
    [[gnu::always_inline]] void catchUpWithBarriers(std::uint64_t now, std::uint64_t blockEpoch, WarpPhase warp) {
        if (epoch == now)
            return;
        const bool isOfEarlierBlock = epoch < blockEpoch;
        if (isOfEarlierBlock)
            inBlock = inFlight = {};
        epoch = now;
        recent = beforeWarpSync = {};
        contended = logged.cells = 0;
        onlyWarp = warp;
    }

    /// Makes `recent` hold just what nothing has ordered before an access of this warp.
    [[gnu::always_inline]] void catchUpWithWarp(WarpPhase warp) {
        if (onlyWarp == warp || onlyWarp == severalWarps)
            return;
        if (onlyWarp % warpSize == warp % warpSize) {
            // The same warp has passed a __syncwarp(), which orders all that it has done here.
            beforeWarpSync |= std::exchange(recent, {});
            contended = 0;
            onlyWarp = warp;
        } else {
            // For a second warp those syncs order nothing. The owners of their cells are gone, so assume the worst.
            contended |= beforeWarpSync.touched();
            recent |= std::exchange(beforeWarpSync, {});
            onlyWarp = severalWarps;
        }
    }

    /// Brings `owners` and `contended` up to date, before the access is added to `recent`. The cells go to their
    /// threads as in CellOwners, unless several lanes take each.
    template <int Step> [[gnu::always_inline]] void claim(Mask cells, int thread, bool isBySeveralLanes) {
        const Mask touched = recent.touched();
        const Mask owned = touched & ~contended;
        // A cell becomes contended where several lanes take it at once, or where it had another owner.
        if (isBySeveralLanes)
            contended |= cells;
        else if (cells & owned)
            contended |= cells & owned & owners.differingFrom<Step>(thread);
        // Cells that nobody had get their owner. It is quicker to assign the whole line, and spare only the owned ones.
        if (cells & ~touched & ~contended)
            owners.assignAllBut<Step>(owned, thread);
    }

    /// The same for one cell and one thread.
    [[gnu::always_inline]] void claimCell(int cell, int thread) {
        if ((recent.touched() & laneBit(cell)) == 0)
            owners[cell] = static_cast<std::uint16_t>(thread);
        else if (owners[cell] != thread)
            contended |= laneBit(cell);
    }
};

} // namespace kp::sim
