#include "run/mismatch.h"

#include "explain/explain.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

bool isCloseEnough(Number actual, Number expected, double tolerance) {
    if (actual.bits == expected.bits || (actual.kind != Number::Kind::Real && tolerance == 0))
        return actual.bits == expected.bits;
    const double a = actual.real();
    const double e = expected.real();
    return (std::isnan(a) && std::isnan(e)) ||
           (std::isfinite(e) && std::abs(a - e) <= tolerance * std::max(1.0, std::abs(e)));
}

Finding describeMismatch(const BufferLayout& layout, const Mismatch& first, const BufferResult& result) {
    const std::string place = describePlace(layout, first.index);
    const std::string others =
        result.mismatches == 1
            ? "all other cells agree"
            : formatted("{} of {} cells differ", withCommas(result.mismatches), withCommas(result.comparedCells));
    const double error =
        std::abs(first.actual.real() - first.expected.real()) / std::max(1.0, std::abs(first.expected.real()));
    return {.kind = FindingKind::Mismatch,
            .message = formatted("{}[{}]{}{}{} is {}, but {} is expected; {}", layout.name, first.index,
                                 first.leaf->path.empty() ? "" : ".", first.leaf->path, place,
                                 formatNumber(first.actual, first.leaf->scalar),
                                 formatNumber(first.expected, first.leaf->scalar), others),
            .hint =
                isFloating(first.leaf->scalar) && error < 1e-3
                    ? formatted("it is off by only {:.2g}, which may be rounding; if so, raise the buffer's tolerance",
                                error)
                    : "",
            .field = formatted("buffers.{}.expect", layout.name),
            .buffer = layout.name,
            .index = first.index,
            .count = result.mismatches};
}

} // namespace kp
