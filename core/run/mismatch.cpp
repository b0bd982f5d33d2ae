#include "run/mismatch.h"

#include "expression/rounding_error.h"
#include "model/cell_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

/// "u[1][3].x"
std::string nameOfCell(const BufferLayout& layout, const Mismatch& cell) {
    return cellName(layout.name, layout.shape, cell.index) + (cell.leaf->path.empty() ? "" : ".") + cell.leaf->path;
}

std::string hintFor(const Mismatch& first) {
    if (first.isUnwritten)
        return "memory from cudaMalloc holds whatever was there before, so the kernel must write every cell, those "
               "that are to be 0 too";
    constexpr double nearMiss = 100; // Times what is allowed.
    const double error = std::abs(first.actual.real() - first.expected.real());
    const bool mayBeRounding = error < nearMiss * first.allowed && error < 0.05 * std::abs(first.expected.real());
    if (!isFloating(first.leaf->scalar) || !mayBeRounding)
        return {};
    const int digits = error < 1.1 * first.allowed ? 5 : 2;
    return formatted("it is off by only {:.{}g}, where {:.{}g} is allowed; if that is rounding, raise the buffer's "
                     "tolerance",
                     error, digits, first.allowed, digits);
}

} // namespace

Scalar precisionOf(const Plan& plan, const Assignment& expected) {
    Scalar precision = expected.leaf.scalar;
    if (!isFloating(precision))
        return precision;
    for (const int buffer : expected.value.expression.buffersRead()) {
        for (const Leaf& leaf : leavesOf(plan.buffers[buffer].layout.type))
            precision = std::ranges::max(precision, leaf.scalar, {}, unitRoundoff);
    }
    return precision;
}

Tolerance toleranceOf(const Plan& plan, const BufferPlan& buffer, const Assignment& expected, const TypicalSize& size) {
    if (buffer.tolerance)
        return {.relative = *buffer.tolerance};
    // A buffer that is much smaller than another may hold its sums, whether or not `expect` is written as a sum.
    std::int64_t mostElements = 1;
    for (const BufferPlan& other : plan.buffers)
        mostElements = std::max(mostElements, other.layout.elements());
    return defaultTolerance(precisionOf(plan, expected), size,
                            static_cast<double>(mostElements) / static_cast<double>(buffer.layout.elements()));
}

bool isCloseEnough(Number actual, Number expected, double allowed) {
    if (actual.bits == expected.bits || (actual.kind != Number::Kind::Real && !(allowed > 0)))
        return actual.bits == expected.bits;
    const double a = actual.real();
    const double e = expected.real();
    return (std::isnan(a) && std::isnan(e)) || (std::isfinite(e) && std::abs(a - e) <= allowed);
}

Finding describeMismatch(const BufferLayout& layout, const Mismatch& first, const BufferResult& result) {
    const std::string others =
        result.mismatches == 1
            ? "all other cells agree"
            : formatted("{} of {} cells differ", withCommas(result.mismatches), withCommas(result.comparedCells));
    const std::string state =
        first.isUnwritten ? "was never written" : "is " + formatNumber(first.actual, first.leaf->scalar);
    return {.kind = FindingKind::Mismatch,
            .message = formatted("{} {}, but {} is expected; {}", nameOfCell(layout, first), state,
                                 formatNumber(first.expected, first.leaf->scalar), others),
            .hint = hintFor(first),
            .field = formatted("buffers.{}.expect", layout.name),
            .buffer = layout.name,
            .index = first.index,
            .count = result.mismatches};
}

Finding describeChangedInput(const BufferLayout& layout, const Mismatch& first, std::int64_t changedCells) {
    return {.kind = FindingKind::Mismatch,
            .message =
                formatted("{} was {} and is now {}, but the task's kernel takes {} as const; {} changed",
                          nameOfCell(layout, first), formatNumber(first.expected, first.leaf->scalar),
                          formatNumber(first.actual, first.leaf->scalar), layout.name, counted(changedCells, "cell")),
            .hint = "leave the input as it is, and declare its parameter const so that the compiler sees to that",
            .field = "buffers." + layout.name,
            .buffer = layout.name,
            .index = first.index,
            .count = changedCells};
}

} // namespace kp
