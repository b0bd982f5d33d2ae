#pragma once

#include "sim/checks/block_lines.h"
#include "sim/events.h"

namespace kp::sim {

/// Holds back a block's regular accesses until its next barrier or its end, since they are far cheaper to judge
/// together.
///
/// Taken one at a time, any read may yet turn out to race, so the Screen must note the thread of each cell that is
/// read. With all writes known first, a read need only be held against them. Where that leaves any doubt, the Screen
/// takes the accesses one at a time after all, so the log changes no verdict.
class AccessLog {
public:
    bool isFull() const { return m_count == m_accesses.size(); }
    /// It may err towards true.
    bool mayHaveTouched(const Array& array) const { return (m_regions & bitOf(array)) != 0; }

    /// Of a whole array, with one cell to a lane. A write's page must have been saved.
    void add(const RegularAccess& access) {
        m_accesses[m_count++] = access;
        m_regions |= bitOf(*access.region->array);
    }

    /// Empties it. What it returns is valid until the next add().
    std::span<const RegularAccess> take() {
        m_regions = 0;
        return std::span(m_accesses).first(std::exchange(m_count, 0));
    }

    /// At the end of an epoch: if the accesses surely have no race and read nothing unset, this adds them to their
    /// lines' LineState::inBlock and empties the log. Otherwise it leaves them for take().
    void settleIfHarmless(BlockLines& lines, bool needsValues);

private:
    static std::uint64_t bitOf(const Array& array) { return std::uint64_t{1} << array.region % 64; }

    /// A tiled product's block of 1,024 threads makes some 2,000 accesses between two barriers.
    std::vector<RegularAccess> m_accesses = std::vector<RegularAccess>(4096);
    std::size_t m_count = 0;
    std::uint64_t m_regions = 0;
    std::vector<LineState*> m_written;
};

} // namespace kp::sim
