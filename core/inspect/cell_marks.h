#pragma once

#include "inspect/buffer_reader.h"

#include <memory>

namespace kp {

/// Some cells of a buffer, such as those that differ from `expect`. It takes no memory until one is marked.
class CellMarks {
public:
    /// Marks the cells from `first` on whose flag is not 0.
    void add(const BufferLayout& layout, std::int64_t first, std::span<const std::uint8_t> flags);
    /// A buffer of layoutOfMarks(), with 1 in each marked cell and 0 in the others.
    BufferReader reader(const BufferLayout& layout) const;

private:
    std::shared_ptr<std::vector<bool>> m_marks;
};

/// The same shape, with a byte for each cell.
BufferLayout layoutOfMarks(const BufferLayout& layout);

/// The next marked cell after `from`, or the one before it, going round at the buffer's end. `from` may be -1.
std::optional<std::int64_t> nextMarked(const BufferReader& marks, std::int64_t from, bool forwards);

} // namespace kp
