#pragma once

#include "sim/checks/block_lines.h"
#include "sim/checks/exclusive_marks.h"
#include "sim/events.h"

namespace kp::sim {

/// Holds back a block's regular accesses until its next barrier or its end, since they are far cheaper to judge
/// together.
///
/// Taken one at a time, any read may yet turn out to race, so the Screen must note the thread of each cell that is
/// read. With all writes known first, a read need only be held against them. Where that leaves any doubt, the Screen
/// takes the accesses one at a time after all, so the log changes no verdict.
///
/// Each access is to a whole array, with one cell to a lane, and the page of a write has been saved. Only for
/// ExclusiveMarks may its lanes be scattered, and take several cells each.
class AccessLog {
public:
    AccessLog() = default;
    AccessLog(const AccessLog&) = delete;

    LogRoom& room() { return m_room; }
    bool isEmpty() const { return m_room.next == m_accesses.data(); }
    /// These two may go a little beyond the room.
    void add(const RegularAccess& access) { *m_room.next++ = access; }
    void addScattered(const WarpAccess& access, const Region& region, int warp);
    /// After each of those: whether it must be emptied now.
    bool isDue() const;
    /// It may err towards true.
    bool mayHaveTouched(const Array& array);

    /// Empties it. What it returns is valid until the next access is added.
    std::span<const RegularAccess> take();

    /// Gives the accesses to global memory to `marks`, and keeps the others. False if that leaves a doubt.
    bool moveGlobalTo(ExclusiveMarks& marks, bool needsValues);
    /// At the end of an epoch: if the accesses surely have no race and read nothing unset, this adds them to their
    /// lines' LineState::inBlock and empties the log. Otherwise it leaves them for take().
    void settleIfHarmless(BlockLines& lines, bool needsValues);

private:
    using Offsets = std::array<std::uint32_t, warpSize>;

    /// A tiled product's block of 1,024 threads makes some 2,000 accesses between two barriers.
    static constexpr std::size_t roomForAccesses = 4096;
    static constexpr std::size_t roomForOffsets = 256;
    static constexpr std::size_t spareRoom = 32;

    std::span<RegularAccess> accesses() { return {m_accesses.data(), m_room.next}; }
    /// Whether each lane of `access` touches just the cells that it writes in `write`.
    bool staysWithOwnCells(const RegularAccess& access, const RegularAccess& write) const;

    std::vector<RegularAccess> m_accesses = std::vector<RegularAccess>(roomForAccesses + spareRoom);
    LogRoom m_room{m_accesses.data(), m_accesses.data() + roomForAccesses};
    std::vector<Offsets> m_offsets; ///< Of the scattered accesses, whose `starts[0]` is a place in this.
    std::size_t m_summarised = 0;   ///< So many accesses are in…
    std::uint64_t m_regions = 0;    ///< …this filter of their arrays.
    std::vector<LineState*> m_written;
};

} // namespace kp::sim
