#pragma once

#include "sim/checks/line_table.h"
#include "sim/code.h"

namespace kp::sim {

/// The state of each line that one block touches, in shared and in global memory.
struct BlockLines {
    std::uint64_t epoch = 0;      ///< Counts block starts and barriers, over all launches.
    std::uint64_t blockEpoch = 0; ///< Its value when the block started.
    LineTable global;

    /// Before a launch.
    void layOut(const Code& code) {
        m_firstSharedLine.assign(1, 0);
        std::size_t lines = 0;
        for (const Array& array : code.sharedArrays) {
            m_firstSharedLine.push_back(lines);
            lines += (array.facts.bytes >> array.cellShift >> lineShift) + 2;
        }
        m_shared.resize(std::max(m_shared.size(), lines));
    }

    LineState* linesOfShared(const Array& array) { return &m_shared[m_firstSharedLine[array.region]]; }

private:
    std::vector<LineState> m_shared;
    std::vector<std::size_t> m_firstSharedLine; ///< By the array's region.
};

} // namespace kp::sim
