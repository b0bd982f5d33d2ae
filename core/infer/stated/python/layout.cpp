#include "infer/stated/python/layout.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <numeric>

namespace kp::infer {

namespace {

Expr dividedBy(const Expr& text, std::int64_t divisor) {
    return divisor == 1 ? text : formatted("{} / {}", text, divisor);
}

Expr times(const Expr& text, std::int64_t factor) { return factor == 1 ? text : formatted("{} * {}", text, factor); }

} // namespace

Layout Layout::dense(std::span<const std::int64_t> extents) {
    Layout layout{std::vector<Axis>(extents.size())};
    std::int64_t stride = 1;
    for (std::size_t axis = extents.size(); axis-- > 0; stride *= extents[axis])
        layout.axes[axis] = {extents[axis], stride};
    return layout;
}

std::vector<std::int64_t> Layout::extents() const {
    std::vector<std::int64_t> all(axes.size());
    std::ranges::transform(axes, all.begin(), &Axis::extent);
    return all;
}

std::int64_t Layout::count() const {
    const std::vector<std::int64_t> all = extents();
    return std::reduce(all.begin(), all.end(), std::int64_t{1}, std::multiplies{});
}

std::int64_t Layout::contiguousCount() const {
    std::int64_t run = 1;
    for (auto axis = axes.rbegin(); axis != axes.rend() && (axis->extent == 1 || axis->stride == run); ++axis)
        run *= axis->extent;
    return run;
}

std::vector<std::size_t> Layout::memoryOrder() const {
    std::vector<std::size_t> order(axes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t axis) { return std::abs(axes[axis].stride); });
    return order;
}

Layout Layout::permuted(std::span<const std::size_t> order) const {
    Layout result{.offset = offset};
    for (const std::size_t axis : order)
        result.axes.push_back(axes[axis]);
    return result;
}

std::optional<Layout> Layout::broadcastTo(std::span<const std::int64_t> extents) const {
    if (extents.size() < axes.size())
        return std::nullopt;
    Layout result = *this;
    result.axes.insert(result.axes.begin(), extents.size() - axes.size(), Axis{});
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (result.axes[axis].extent == 1)
            result.axes[axis] = {extents[axis], 0};
    }
    return std::ranges::equal(result.extents(), extents) ? std::optional(result) : std::nullopt;
}

std::int64_t Layout::placeOf(std::int64_t element) const {
    std::int64_t place = offset;
    for (auto axis = axes.rbegin(); axis != axes.rend(); element /= axis->extent, ++axis)
        place += element % axis->extent * axis->stride;
    return place;
}

Expr Layout::placeText() const {
    std::vector<Expr> terms;
    if (offset != 0)
        terms.push_back(std::to_string(offset));
    std::int64_t inner = count();
    for (const Axis& axis : isContiguous() ? std::vector<Axis>{{count(), 1}} : axes) {
        const bool isOutermost = inner == count();
        inner /= axis.extent;
        if (axis.extent > 1 && axis.stride != 0)
            terms.push_back(
                times(dividedBy("i", inner) + (isOutermost ? "" : formatted(" % {}", axis.extent)), axis.stride));
    }
    return terms.empty() ? "0" : joined(terms, " + ");
}

std::optional<std::pair<Expr, Expr>> Layout::elementText() const {
    if (count() == 1)
        return std::pair<Expr, Expr>(formatted("i == {}", offset), "0");
    const Layout inArray = dense(extents());
    std::vector<Expr> conditions(offset > 0, formatted("i >= {}", offset));
    std::vector<Expr> terms;
    // What is left of the place once the axes with larger strides are taken out.
    Expr rest = offset > 0 ? formatted("(i - {})", offset) : "i";
    std::int64_t smallestStride = 1;
    for (const std::size_t number : memoryOrder()) {
        const Axis& axis = axes[number];
        if (axis.extent == 1)
            continue;
        if (axis.stride <= 0)
            return std::nullopt;
        conditions.push_back(formatted("{} < {}", dividedBy(rest, axis.stride), axis.extent));
        terms.push_back(times(dividedBy(rest, axis.stride), inArray.axes[number].stride));
        rest += formatted(" % {}", axis.stride);
        smallestStride = axis.stride;
    }
    if (smallestStride > 1)
        conditions.push_back(rest + " == 0");
    return std::pair(joined(conditions, " && "), joined(terms, " + "));
}

std::pair<Layout::Axis, std::int64_t> sliced(const Layout::Axis& axis, std::optional<std::int64_t> start,
                                             std::optional<std::int64_t> stop, std::int64_t step) {
    // Going backwards, the range is from the last element down to one before the first.
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + axis.extent;
    const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
        return given ? std::clamp(*given < 0 ? *given + axis.extent : *given, lowest, highest) : otherwise;
    };
    const std::int64_t first = bound(start, step > 0 ? lowest : highest);
    const std::int64_t span = bound(stop, step > 0 ? highest : lowest) - first;
    const std::int64_t extent = (span + step + (step > 0 ? -1 : 1)) / step;
    return {{std::max<std::int64_t>(extent, 0), extent > 1 ? axis.stride * step : axis.stride}, first};
}

} // namespace kp::infer
