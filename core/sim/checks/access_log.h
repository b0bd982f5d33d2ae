#pragma once

#include "sim/checks/block_lines.h"
#include "sim/checks/exclusive_marks.h"
#include "sim/events.h"

namespace kp::sim {

/// Holds back a block's plain accesses until its next barrier or its end, since they are far cheaper to judge
/// together.
///
/// Taken one at a time, any read may yet turn out to race, so the Screen must note the thread of each cell that is
/// read. With all writes known first, a read need only be held against them. Where that leaves any doubt, the Screen
/// takes the accesses one at a time after all, so the log changes no verdict.
///
/// Each access is to a whole array, and the page of a write has been saved. A regular one has one cell to a lane. A
/// scattered one may have several, and in global memory is only for ExclusiveMarks.
class AccessLog {
public:
    using Offsets = std::array<std::uint32_t, warpSize>;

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

    std::span<const RegularAccess> accesses() const { return {m_accesses.data(), m_room.next}; }
    std::span<const Offsets> offsetsInShared() const { return m_offsetsInShared; }
    /// Of any but a scattered access to global memory. The result may point into `scratch`.
    WarpAccess inFull(const RegularAccess& access, Offsets& scratch) const;
    void clear();

    /// Gives the accesses to global memory to `marks`, and keeps the others. False if that leaves a doubt.
    bool moveGlobalTo(ExclusiveMarks& marks, bool needsValues);
    /// At the end of an epoch: if the accesses surely have no race and read nothing unset, this adds them to their
    /// lines' LineState::inBlock and empties the log. Otherwise it leaves them there.
    void settleIfHarmless(BlockLines& lines, bool needsValues);

private:
    /// A tiled product's block of 1,024 threads makes some 2,000 accesses between two barriers.
    static constexpr std::size_t roomForAccesses = 4096;
    static constexpr std::size_t roomForOffsets = 512;
    static constexpr std::size_t spareRoom = 32;

    /// Whether each lane of `access` touches just the cells that it writes in `write`.
    bool staysWithOwnCells(const RegularAccess& access, const RegularAccess& write) const;

    std::vector<RegularAccess> m_accesses = std::vector<RegularAccess>(roomForAccesses + spareRoom);
    LogRoom m_room{m_accesses.data(), m_accesses.data() + roomForAccesses};
    // Of the scattered accesses, whose `starts[0]` is a place in one of these. Lanes that do not run have 0.
    std::vector<Offsets> m_offsetsInGlobal;
    std::vector<Offsets> m_offsetsInShared;
    std::size_t m_summarised = 0; ///< So many accesses are in…
    std::uint64_t m_regions = 0;  ///< …this filter of their arrays.
    std::vector<LineState*> m_written;
};

} // namespace kp::sim
