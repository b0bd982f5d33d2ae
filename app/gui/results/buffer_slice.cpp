#include "results/buffer_slice.h"

#include <algorithm>

namespace kp::gui {
namespace {

BufferSlice slice(BufferLayout layout, SliceAxis axis, std::int64_t layer, std::int64_t foldWidth) {
    const bool isFolded = layout.shape.size() == 1;
    const BufferLayout turned = turnedLayout(layout, axis);
    const std::int64_t columns = isFolded ? std::clamp<std::int64_t>(layout.columns(), 1, foldWidth) : turned.columns();
    const std::int64_t rows = isFolded ? divideRoundingUp(layout.columns(), columns) : turned.rows();
    return {std::move(layout),
            layer,
            {.rowLength = columns, .firstRow = layer * rows, .rows = rows, .columns = columns, .axis = axis}};
}

} // namespace

BufferSlice BufferSlice::forTable(BufferLayout layout, SliceAxis axis, std::int64_t layer, std::int64_t foldWidth,
                                  bool isNarrow) {
    constexpr std::int64_t mostRows = 100'000;
    std::int64_t width = 10;
    while (layout.elements() / width > mostRows)
        width *= 10;
    if (isNarrow && width == 10)
        width = 5;
    return slice(std::move(layout), axis, layer, foldWidth > 0 ? foldWidth : width);
}

BufferSlice BufferSlice::forPicture(BufferLayout layout, SliceAxis axis, std::int64_t layer, std::int64_t foldWidth) {
    std::int64_t width = 32;
    while (width * width < 2 * layout.elements())
        width *= 2;
    return slice(std::move(layout), axis, layer, foldWidth > 0 ? foldWidth : width);
}

std::int64_t BufferSlice::nearest(std::int64_t row, std::int64_t column) const {
    return std::min(flatIndex(std::clamp<std::int64_t>(row, 0, region.rows - 1),
                              std::clamp<std::int64_t>(column, 0, region.columns - 1)),
                    layout.elements() - 1);
}

Region BufferSlice::regionBetween(Cell one, Cell other) const {
    return {.rowLength = region.rowLength,
            .firstRow = region.firstRow + std::min(one.row, other.row),
            .firstColumn = std::min(one.column, other.column),
            .rows = std::abs(one.row - other.row) + 1,
            .columns = std::abs(one.column - other.column) + 1,
            .axis = region.axis};
}

std::vector<Region> BufferSlice::regionsOf(const Selection& selection) const {
    if (selection.isEmpty())
        return {};
    const Cell first = cellOf(std::min(selection.anchor, selection.cursor));
    const Cell last = cellOf(std::max(selection.anchor, selection.cursor));
    if (!isFolded() || first.row == last.row)
        return {regionBetween(first, last)};
    std::vector regions{regionBetween(first, {first.row, region.columns - 1}), regionBetween({last.row, 0}, last)};
    if (last.row - first.row > 1)
        regions.push_back(regionBetween({first.row + 1, 0}, {last.row - 1, region.columns - 1}));
    return regions;
}

bool BufferSlice::isSelected(const Selection& selection, Cell cell) const {
    return std::ranges::any_of(regionsOf(selection), [&](const Region& part) {
        const std::int64_t row = region.firstRow + cell.row - part.firstRow;
        const std::int64_t column = cell.column - part.firstColumn;
        return row >= 0 && row < part.rows && column >= 0 && column < part.columns;
    });
}

QString BufferSlice::columnLabel(std::int64_t column) const {
    return (isFolded() && region.rows > 1 ? "+" : "") + QString::number(column);
}

bool BufferSlice::hasGridOf(const BufferSlice& other) const {
    return layout.shape == other.layout.shape && region.rowLength == other.region.rowLength &&
           region.axis == other.region.axis;
}

} // namespace kp::gui
