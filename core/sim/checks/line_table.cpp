#include "sim/checks/line_table.h"

#include <algorithm>

namespace kp::sim {

[[gnu::noinline]] LineState& LineTable::add(Shadow& shadow, std::int64_t number, std::size_t slot) {
    LineState& line = m_lines.emplace_back();
    line.shadow = &shadow;
    line.number = number;
    m_slots[slot] = m_lines.size();
    if (3 * m_lines.size() <= m_slots.size())
        return line;

    m_slots.assign(2 * m_slots.size(), 0);
    const std::size_t last = m_slots.size() - 1;
    for (std::uint32_t place = 0; place < m_lines.size(); ++place) {
        for (slot = hashOf(m_lines[place].shadow, m_lines[place].number) & last; m_slots[slot] != 0;)
            slot = (slot + 1) & last;
        m_slots[slot] = place + 1;
    }
    return line;
}

void LineTable::clear() {
    // A table that one large block has blown up would slow all the small ones after it.
    m_slots.resize(std::min(m_slots.size(), std::bit_ceil(std::max(8 * m_lines.size(), fewestSlots))));
    if (!m_lines.empty())
        std::ranges::fill(m_slots, 0);
    m_lines.clear();
}

} // namespace kp::sim
