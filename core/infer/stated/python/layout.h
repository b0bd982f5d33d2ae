#pragma once

#include "model/setup.h"

#include <cstdint>
#include <span>

namespace kp::infer {

/// Where the elements of a NumPy array lie in its memory. All numbers count elements.
struct Layout {
    struct Axis {
        std::int64_t extent = 1;
        std::int64_t stride = 0;
        bool operator==(const Axis&) const = default;
    };

    std::vector<Axis> axes; ///< As in its shape.
    std::int64_t offset = 0;

    /// Row after row, with no gaps.
    static Layout dense(std::span<const std::int64_t> extents);

    std::vector<std::int64_t> extents() const;
    std::int64_t count() const;
    /// How many of the first elements, row after row, lie side by side in memory.
    std::int64_t contiguousCount() const;
    bool isContiguous() const { return contiguousCount() == count(); }
    /// The axes from the largest stride to the smallest.
    std::vector<std::size_t> memoryOrder() const;
    Layout permuted(std::span<const std::size_t> order) const;
    /// It has no gaps and no repeats, and at most its axes are in another order.
    bool isDense() const { return permuted(memoryOrder()).isContiguous(); }
    /// Nothing where the extents do not fit.
    std::optional<Layout> broadcastTo(std::span<const std::int64_t> extents) const;

    /// The place in memory of the element that is this far into the array, row after row.
    std::int64_t placeOf(std::int64_t element) const;
    /// The same as an expression of `i`.
    Expr placeText() const;
    /// The condition that the place `i` is one of the array's, and how far into the array it then is. Nothing where a
    /// stride is not above 0.
    std::optional<std::pair<Expr, Expr>> elementText() const;
};

/// What start:stop:step leaves of an axis, and by how many of its elements that begins later.
std::pair<Layout::Axis, std::int64_t> sliced(const Layout::Axis& axis, std::optional<std::int64_t> start,
                                             std::optional<std::int64_t> stop, std::int64_t step);

} // namespace kp::infer
