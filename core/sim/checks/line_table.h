#pragma once

#include "sim/checks/line_state.h"

namespace kp::sim {

/// The lines of global memory that the running block has touched. It is a hash table with open addressing, since nearly
/// every access looks into it, and every block empties it.
class LineTable {
public:
    /// A new line is blank. Adding one may move the others.
    [[gnu::always_inline]] LineState& findOrAdd(Shadow& shadow, std::int64_t number) {
        const std::size_t last = m_slots.size() - 1;
        for (std::size_t slot = hashOf(&shadow, number) & last;; slot = (slot + 1) & last) {
            if (m_slots[slot] == 0)
                return add(shadow, number, slot);
            if (LineState& line = m_lines[m_slots[slot] - 1]; line.number == number && line.shadow == &shadow)
                return line;
        }
    }

    std::span<const LineState> lines() const { return m_lines; }
    /// So many more lines can be added without moving any.
    void reserve(std::size_t more) {
        if (m_lines.capacity() < m_lines.size() + more)
            m_lines.reserve(2 * (m_lines.size() + more));
    }
    void clear();

private:
    static constexpr std::size_t fewestSlots = 256;

    /// Fibonacci hashing.
    static std::size_t hashOf(const Shadow* shadow, std::int64_t line) {
        return (reinterpret_cast<std::uintptr_t>(shadow) + static_cast<std::uint64_t>(line)) * 0x9E3779B97F4A7C15 >> 36;
    }

    LineState& add(Shadow& shadow, std::int64_t number, std::size_t slot);

    std::vector<LineState> m_lines;
    /// A place in m_lines plus one, or 0 for a free slot. Their number is a power of two, and at most a third are
    /// taken.
    std::vector<std::uint32_t> m_slots = std::vector<std::uint32_t>(fewestSlots);
};

} // namespace kp::sim
