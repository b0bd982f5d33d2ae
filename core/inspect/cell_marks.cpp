#include "inspect/cell_marks.h"

#include <algorithm>

namespace kp {

void CellMarks::add(const BufferLayout& layout, std::int64_t first, std::span<const std::uint8_t> flags) {
    for (std::size_t k = 0; k < flags.size(); ++k) {
        if (flags[k] == 0)
            continue;
        if (!m_marks)
            m_marks = std::make_shared<std::vector<bool>>(layout.elements());
        (*m_marks)[first + k] = true;
    }
}

BufferReader CellMarks::reader(const BufferLayout& layout) const {
    return {.layout = layoutOfMarks(layout), .read = [marks = m_marks](std::int64_t first, std::span<std::byte> out) {
                for (std::byte& cell : out)
                    cell = static_cast<std::byte>(marks && (*marks)[first++]);
            }};
}

BufferLayout layoutOfMarks(const BufferLayout& layout) {
    return {layout.name, *builtinType("unsigned char"), layout.shape, layout.columns()};
}

std::optional<std::int64_t> nextMarked(const BufferReader& marks, std::int64_t from, bool forwards) {
    const std::int64_t elements = marks.layout.elements();
    // The cells that come next lie after this border, or before it.
    std::int64_t border = forwards ? from + 1 : std::max<std::int64_t>(from, 0);
    std::vector<std::byte> piece;
    // The pieces grow, since the next mark is mostly near.
    for (std::int64_t seen = 0; seen < elements; seen += std::ssize(piece)) {
        if (border == (forwards ? elements : 0))
            border = elements - border;
        piece.resize(std::min(std::clamp<std::int64_t>(seen, 4096, 4 << 20), forwards ? elements - border : border));
        const std::int64_t first = forwards ? border : border - std::ssize(piece);
        marks.read(first, piece);
        for (std::int64_t k = 0; k < std::ssize(piece); ++k) {
            if (const std::int64_t at = forwards ? k : std::ssize(piece) - 1 - k; piece[at] != std::byte{})
                return first + at;
        }
        border = forwards ? first + std::ssize(piece) : first;
    }
    return std::nullopt;
}

} // namespace kp
