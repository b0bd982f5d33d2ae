#include "explain/explain.h"
#include "inspect/survey.h"
#include "model/cell_name.h"
#include "model/number.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

struct Extremes {
    double largest = 0; ///< In size, of the finite numbers.
    std::optional<std::int64_t> firstNonFinite;
};

std::optional<std::int64_t> firstNonFiniteOf(const BufferReader& buffer) {
    const std::vector<Leaf> leaves = leavesOf(buffer.layout.type);
    const std::size_t size = buffer.layout.type.size;
    const auto step = static_cast<std::int64_t>((4 << 20) / size);
    std::vector<std::byte> piece;
    for (std::int64_t first = 0; first < buffer.layout.elements(); first += step) {
        piece.resize(std::min(step, buffer.layout.elements() - first) * size);
        buffer.read(first, piece);
        for (std::size_t at = 0; at < piece.size(); at += size) {
            const auto isFinite = [&](const Leaf& leaf) { return std::isfinite(loadLeaf(leaf, &piece[at]).real()); };
            if (!std::ranges::all_of(leaves, isFinite))
                return first + static_cast<std::int64_t>(at / size);
        }
    }
    return std::nullopt;
}

Extremes extremesOf(const BufferReader& buffer) {
    // Many patches, since a GPU works on them side by side.
    constexpr int mostPatches = 64;
    const BufferLayout& layout = buffer.layout;
    const std::int64_t rows = layout.rows() * layout.layers();
    Survey survey{.region = {.rowLength = layout.columns(), .rows = rows, .columns = layout.columns()},
                  .width = static_cast<int>(std::min<std::int64_t>(layout.columns(), mostPatches)),
                  .height = static_cast<int>(std::min<std::int64_t>(rows, mostPatches))};
    Tally all;
    for (const std::size_t leaves = leavesOf(layout.type).size(); survey.leaf < leaves; ++survey.leaf)
        all.add(tallyPatches(buffer, std::nullopt, survey, [](std::size_t, std::span<const Tally>) {}));
    return {.largest = all.finite > 0 ? std::max(-all.minimum, all.maximum) : 0,
            .firstNonFinite = all.finite < layout.elements() * static_cast<std::int64_t>(survey.leaf)
                                  ? firstNonFiniteOf(buffer)
                                  : std::nullopt};
}

/// The gap between neighbouring numbers near 1; 0 for integers.
double epsilonOf(Scalar scalar) {
    return scalar == Scalar::F64    ? 0x1p-52
           : scalar == Scalar::F32  ? 0x1p-23
           : scalar == Scalar::F16  ? 0x1p-10
           : scalar == Scalar::BF16 ? 0x1p-7
                                    : 0;
}

bool isAtRounding(double change, double gap) { return change <= 64 * gap; }

bool hasStalled(std::span<const double> recent) {
    const std::size_t half = recent.size() / 2;
    return half > 0 && std::ranges::max(recent.last(half)) > 0.7 * std::ranges::max(recent.first(half));
}

} // namespace

std::optional<Finding> explainStall(std::span<const double> history, std::int64_t iterations, double until,
                                    const BufferReader& watched) {
    const std::size_t half = history.size() / 2;
    // Stricter than at the end: a slow method must not be taken for one that has stopped.
    if (std::ranges::max(history.last(half)) < std::ranges::max(history.first(half)) ||
        !isAtRounding(history.back(), extremesOf(watched).largest * epsilonOf(watched.layout.type.scalar)))
        return std::nullopt;
    return explainNotConverged(history, iterations, until, &watched);
}

Finding explainNotConverged(std::span<const double> history, std::int64_t iterations, std::optional<double> until,
                            const BufferReader* watched) {
    const double last = history.back();
    const std::string what = watched ? "the change of " + watched->layout.name : "the measure";
    const Extremes cells = watched ? extremesOf(*watched) : Extremes{};
    Finding finding{.kind = FindingKind::NotConverged,
                    .severity = Severity::Warning,
                    .field = "loop",
                    .iteration = iterations - 1,
                    .buffer = watched ? watched->layout.name : "",
                    .index = cells.firstNonFinite};
    if (!std::isfinite(last)) {
        finding.message = formatted("{} became {} in iteration {}, which ends the loop", what,
                                    std::isnan(last) ? "NaN" : "infinite", iterations - 1);
        if (watched && cells.firstNonFinite)
            finding.message +=
                "; the first such cell is " + cellName(finding.buffer, watched->layout.shape, *cells.firstNonFinite);
        const bool grew = history.size() > 4 && history[history.size() - 2] > 1000 * history.front();
        finding.hint = grew ? "it had been growing, so the method is unstable: try a smaller step or relaxation factor"
                            : "look for a division by zero, or the root or logarithm of a negative number";
        return finding;
    }

    finding.message = formatted("after {} {} is {:.3g}, which is not below {:.3g}", counted(iterations, "iteration"),
                                what, last, *until);
    const std::span recent = history.last(divideRoundingUp<std::size_t>(history.size(), 2));
    const double gap = watched ? cells.largest * epsilonOf(watched->layout.type.scalar) : 0;
    const double shrinking = std::log(recent.front() / last) / static_cast<double>(recent.size() - 1);
    if (isAtRounding(last, gap) && (hasStalled(recent) || *until < gap)) {
        finding.message +=
            formatted(": rounding is the floor, since neighbouring {} values near {:.3g} are {:.2g} apart",
                      watched->layout.type.name, cells.largest, gap);
        finding.hint = formatted("set until to {:.1g} or more{}", 4 * last,
                                 watched->layout.type.scalar == Scalar::F64 ? "" : ", or compute in double");
    } else if (shrinking > 1e-9 && *until > 0) {
        finding.hint = formatted("at its present rate it needs about {} more iterations; raise the count",
                                 withCommas(std::llround(std::ceil(std::log(last / *until) / shrinking))));
    } else if (recent.size() > 1) {
        finding.hint = shrinking < -1e-9 ? "it is growing, so more iterations will not help"
                                         : "it has stopped shrinking, so more iterations will not help";
    }
    return finding;
}

} // namespace kp
