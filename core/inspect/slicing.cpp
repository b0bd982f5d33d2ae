#include "inspect/slicing.h"

#include <algorithm>

namespace kp {

namespace {

bool isTurned(const BufferLayout& layout, SliceAxis axis) { return layout.shape.size() == 3 && axis != SliceAxis::Z; }

/// For each extent of the turned shape, its place in the buffer's own.
std::array<int, 3> turnedOrder(SliceAxis axis) {
    return axis == SliceAxis::Y   ? std::array{1, 0, 2}
           : axis == SliceAxis::X ? std::array{2, 0, 1}
                                  : std::array{0, 1, 2};
}

/// Reads cells of the turned buffer with `read`, which gives `unit` entries for each cell of the buffer itself.
template <class T, class Read>
void readTurned(const BufferLayout& layout, SliceAxis axis, std::int64_t unit, const Read& read, std::int64_t first,
                std::span<T> out) {
    const std::int64_t rowLength = layout.shape[turnedOrder(axis)[2]];
    const std::int64_t stride = axis == SliceAxis::X ? layout.columns() : 1;
    // Each read from a GPU has a fixed cost, so cells that lie near each other are read with those between them.
    const std::int64_t mostAtOnce = stride * unit <= 16'384 ? (4 << 20) / (stride * unit) : 1;
    std::vector<T> stretch;
    while (!out.empty()) {
        const std::int64_t count = std::min({std::ssize(out) / unit, rowLength - first % rowLength, mostAtOnce});
        stretch.resize(((count - 1) * stride + 1) * unit);
        read(unturnedIndex(layout, axis, first), std::span(stretch));
        for (std::int64_t k = 0; k < count; ++k)
            std::copy_n(&stretch[k * stride * unit], unit, &out[k * unit]);
        out = out.subspan(count * unit);
        first += count;
    }
}

} // namespace

BufferLayout turnedLayout(const BufferLayout& layout, SliceAxis axis) {
    BufferLayout turned = layout;
    if (isTurned(layout, axis)) {
        std::ranges::transform(turnedOrder(axis), turned.shape.begin(), [&](int own) { return layout.shape[own]; });
        turned.pitch = turned.columns();
    }
    return turned;
}

BufferReader turnedReader(const BufferReader& buffer, SliceAxis axis) {
    if (!isTurned(buffer.layout, axis))
        return buffer;
    BufferReader turned{.layout = turnedLayout(buffer.layout, axis)};
    turned.read = [buffer, axis](std::int64_t first, std::span<std::byte> out) {
        readTurned(buffer.layout, axis, static_cast<std::int64_t>(buffer.layout.type.size), buffer.read, first, out);
    };
    if (buffer.readKnown) {
        turned.readKnown = [buffer, axis](std::int64_t first, std::span<std::uint8_t> out) {
            readTurned(buffer.layout, axis, 1, buffer.readKnown, first, out);
        };
    }
    return turned;
}

std::int64_t turnedIndex(const BufferLayout& layout, SliceAxis axis, std::int64_t index) {
    if (!isTurned(layout, axis))
        return index;
    const auto [x, y, z] = placeOf(index, {layout.columns(), layout.rows(), layout.layers()});
    const std::array place{z, y, x};
    std::int64_t turned = 0;
    for (const int own : turnedOrder(axis))
        turned = turned * layout.shape[own] + place[own];
    return turned;
}

std::int64_t unturnedIndex(const BufferLayout& layout, SliceAxis axis, std::int64_t turned) {
    if (!isTurned(layout, axis))
        return turned;
    const auto [through, down, across] = turnedOrder(axis);
    const Dim3 inTurned = placeOf(turned, {layout.shape[across], layout.shape[down], layout.shape[through]});
    std::array<std::int64_t, 3> place{};
    place[across] = inTurned[0];
    place[down] = inTurned[1];
    place[through] = inTurned[2];
    return (place[0] * layout.rows() + place[1]) * layout.columns() + place[2];
}

std::array<char, 3> coordinatesOf(SliceAxis axis) {
    const auto [through, down, across] = turnedOrder(axis);
    return {"zyx"[through], "zyx"[down], "zyx"[across]};
}

} // namespace kp
