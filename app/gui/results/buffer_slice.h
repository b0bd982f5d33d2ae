#pragma once

#include "inspect/stroke.h"

#include <QString>

namespace kp::gui {

/// The cells between two flat indices: a rectangle of one layer, or a stretch of a 1-D buffer.
struct Selection {
    std::int64_t anchor = -1;
    std::int64_t cursor = -1;

    bool isEmpty() const { return cursor < 0; }
    bool operator==(const Selection&) const = default;
};

/// One layer of a buffer, along any of its axes, as rows and columns. A 1-D buffer is folded into rows.
struct BufferSlice {
    using Cell = Spot;

    BufferLayout layout;
    std::int64_t layer = 0;
    Region region;

    /// Without a `foldWidth`, folds by a power of ten, so that an index can be read off the headers. A table
    /// that `isNarrow` has no room for ten columns, and gets five.
    static BufferSlice forTable(BufferLayout layout, SliceAxis axis, std::int64_t layer, std::int64_t foldWidth,
                                bool isNarrow);
    /// Without one, folds by a power of two, so that warps and blocks line up.
    static BufferSlice forPicture(BufferLayout layout, SliceAxis axis, std::int64_t layer, std::int64_t foldWidth);

    bool isFolded() const { return layout.shape.size() == 1; }
    std::int64_t flatIndex(std::int64_t row, std::int64_t column) const {
        return unturnedIndex(layout, region.axis, (region.firstRow + row) * region.rowLength + column);
    }
    Cell cellOf(std::int64_t flat) const {
        const std::int64_t turned = turnedIndex(layout, region.axis, flat);
        return {turned / region.rowLength - region.firstRow, turned % region.rowLength};
    }
    /// The last row of a folded buffer may be short.
    bool holds(std::int64_t row, std::int64_t column) const { return flatIndex(row, column) < layout.elements(); }
    /// The flat index of the nearest cell.
    std::int64_t nearest(std::int64_t row, std::int64_t column) const;
    /// From one corner to the other.
    Region regionBetween(Cell one, Cell other) const;
    /// One region, or up to three for a stretch that is folded.
    std::vector<Region> regionsOf(const Selection& selection) const;
    bool isSelected(const Selection& selection, Cell cell) const;

    QString rowLabel(std::int64_t row) const { return QString::number(isFolded() ? flatIndex(row, 0) : row); }
    QString columnLabel(std::int64_t column) const;
    /// The coordinates that go down and across: "y" and "x".
    QString rowTitle() const { return isFolded() ? QString() : QString(coordinatesOf(region.axis)[1]); }
    QString columnTitle() const { return isFolded() ? QString("i") : QString(coordinatesOf(region.axis)[2]); }
    /// Whether the same row and column of both are the same place in a layer.
    bool hasGridOf(const BufferSlice& other) const;
};

} // namespace kp::gui
