#pragma once

#include "inspect/buffer_reader.h"

// A 3-D buffer is sliced along y or x by turning it: that axis becomes the slowest, and the others keep their order.
// The layers of the turned buffer are then the slices. Other buffers are never turned.
namespace kp {

/// In the order of a shape's extents.
enum class SliceAxis { Z, Y, X };

BufferLayout turnedLayout(const BufferLayout& layout, SliceAxis axis);
BufferReader turnedReader(const BufferReader& buffer, SliceAxis axis);

// From a cell's flat index to that in the turned buffer, and back. `layout` is not turned.
std::int64_t turnedIndex(const BufferLayout& layout, SliceAxis axis, std::int64_t index);
std::int64_t unturnedIndex(const BufferLayout& layout, SliceAxis axis, std::int64_t turned);

/// The names of the coordinates that go through the slices, down one and across it: {'y', 'z', 'x'}.
std::array<char, 3> coordinatesOf(SliceAxis axis);

} // namespace kp
