#pragma once

#include "sim/checks/shadow.h"
#include "sim/events.h"

#include <utility>

namespace kp::sim {

/// Scattered accesses of whole warps, in which each lane lies the same few cells before its place in the last. The
/// warps of a transpose make such accesses, and so does a loop in which each thread walks along a row of its own.
/// Together they take a line or two for each lane, where each by itself would take as many.
///
/// Two accesses of one lane never share a cell, so marking them together hides no clash.
class ShiftedAccesses {
public:
    using Offsets = std::array<std::uint32_t, warpSize>;

    /// `offsets` outlives it. A cell has 1 << `cellShift` bytes.
    ShiftedAccesses(const RegularAccess& access, const Offsets& offsets, int cellShift)
        : m_last(&access), m_lowest(&offsets), m_cellShift(cellShift), m_cells(cellsOfOne()) {}

    /// Takes the access in if it fits.
    bool add(const RegularAccess& access, const Offsets& offsets) {
        const bool isAlike =
            access.op == m_last->op && access.region == m_last->region && (access.lanes & m_last->lanes) == allLanes;
        const std::uint32_t distance = (*m_lowest)[0] - offsets[0];
        const std::uint32_t cellsBefore = distance >> m_cellShift;
        const bool isApart = std::cmp_greater_equal(distance, access.op->detail->accessBytes());
        if (!isAlike || !isApart || std::cmp_greater(cellsBefore, std::countl_zero(m_cells)))
            return false;
        std::uint32_t differences = 0;
        for (int lane = 0; lane < warpSize; ++lane)
            differences |= ((*m_lowest)[lane] - offsets[lane]) ^ distance;
        if (differences != 0)
            return false;
        m_cells = m_cells << cellsBefore | cellsOfOne();
        m_lowest = &offsets;
        return true;
    }

    const RegularAccess& last() const { return *m_last; }
    bool isSingle() const { return m_cells == cellsOfOne(); }
    const Offsets& lowestOffsets() const { return *m_lowest; }

    /// Of more than one access: calls `visit(line, cells)` for what each lane has touched.
    template <class Visit> void forLines(Visit visit) const {
        for (const std::uint32_t offset : *m_lowest) {
            const std::uint32_t first = offset >> m_cellShift;
            const std::uint64_t cells = std::uint64_t{m_cells} << first % lineCells;
            visit(first >> lineShift, static_cast<Mask>(cells));
            if (const auto beyond = static_cast<Mask>(cells >> lineCells))
                visit((first >> lineShift) + 1, beyond);
        }
    }

private:
    Mask cellsOfOne() const { return cellsOfLane(m_last->op->detail->accessBytes(), m_cellShift); }

    const RegularAccess* m_last; ///< The one that it began with.
    const Offsets* m_lowest;
    int m_cellShift;
    Mask m_cells; ///< Those of any lane, counted from its lowest offset.
};

} // namespace kp::sim
