#include "experiments/grading/goals.h"

#include "model/number.h"
#include "model/wording.h"
#include "perf/estimate_words.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

std::int64_t sectorsOfLine(const LineProfile& line) { return line.globalSectors; }
std::int64_t wastedSectorsOfLine(const LineProfile& line) { return line.globalSectors - line.idealGlobalSectors; }
std::int64_t conflictsOfLine(const LineProfile& line) { return line.sharedWavefronts - line.idealSharedWavefronts; }
std::int64_t instructionsOfLine(const LineProfile& line) { return line.instructions; }

template <std::int64_t (*CountOf)(const LineProfile&)> std::optional<double> sumOverLines(const Outcome& outcome) {
    const Profile* profile = outcome.report.profile();
    if (!profile || !profile->isWhole || profile->lines.empty())
        return std::nullopt;
    std::int64_t sum = 0;
    for (const LineProfile& line : profile->lines)
        sum += CountOf(line);
    return sum;
}

/// The most that a block of any launch has, static and dynamic together.
std::optional<double> mostSharedBytes(const Outcome& outcome) {
    std::optional<double> most;
    for (const LaunchSummary& launch : outcome.report.launches) {
        if (const Kernel* kernel = findKernel(outcome.program, launch.kernel); kernel && launch.evaluated)
            most = std::max(most.value_or(0), static_cast<double>(kernel->staticSharedBytes + launch.sharedBytes));
    }
    return most;
}

std::optional<double> launchesMade(const Outcome& outcome) { return outcome.report.coverage.launches; }

std::optional<double> estimatedMicroseconds(const Outcome& outcome) {
    const std::optional<Estimate>& estimate = outcome.report.estimate;
    if (!estimate || estimate->isLowerBound || estimate->launches.empty())
        return std::nullopt;
    return 1000 * estimate->milliseconds;
}

std::string asCount(double number) { return withCommas(Number::of(number).integer()); }
std::string asTenths(double number) { return formatted("{:.1f}", number); }

constexpr GoalKind allGoalKinds[] = {
    {"global_sectors", "global sectors", sumOverLines<sectorsOfLine>, asCount, wastedSectorsOfLine},
    {"bank_conflicts", "bank conflicts", sumOverLines<conflictsOfLine>, asCount, conflictsOfLine},
    {"shared_bytes", "shared bytes", mostSharedBytes, asCount},
    {"instructions", "warp instructions", sumOverLines<instructionsOfLine>, asCount},
    {"launches", "launches", launchesMade, asCount},
    {goalOnTime, "estimated µs", estimatedMicroseconds, asTenths},
};

} // namespace

std::span<const GoalKind> goalKinds() { return allGoalKinds; }

const GoalKind& goalKindOf(std::string_view key) {
    std::vector<std::string> keys;
    for (const GoalKind& kind : allGoalKinds) {
        if (kind.key == key)
            return kind;
        keys.emplace_back(kind.key);
    }
    throw InputError(formatted("there is no goal called {}; the goals are {}", key, listOf(keys)));
}

std::string describeMiss(const Goal& goal, const Outcome& outcome) {
    const GoalKind& kind = *goal.kind;
    std::string words =
        formatted("{}: {}, but the goal is at most {}", kind.title,
                  goal.measured ? kind.format(*goal.measured) : "could not be counted", kind.format(goal.most));
    if (kind.key == goalOnTime && goal.measured) {
        const LaunchEstimate& longest =
            *std::ranges::max_element(outcome.report.estimate->launches, {}, &LaunchEstimate::milliseconds);
        return formatted("{}; it is limited by {}", words, phraseOf(longest.longest.limit));
    }
    const std::span<const LineProfile> lines = outcome.report.lines();
    if (!kind.wasteOf || lines.empty())
        return words;
    if (const LineProfile& worst = *std::ranges::max_element(lines, {}, kind.wasteOf); kind.wasteOf(worst) > 0)
        words += formatted("; {} wastes the most", describeLine(worst.line, outcome.program.files));
    return words;
}

} // namespace kp
