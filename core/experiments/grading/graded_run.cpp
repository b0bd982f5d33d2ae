#include "experiments/grading/graded_run.h"

#include "experiments/grading/task_check.h"
#include "experiments/sweep.h"
#include "model/verdict.h"

#include <algorithm>

namespace kp {

namespace {

void giveGrade(GradedRun& run) {
    using enum RunVerdict::Kind;
    const Report& report = run.outcome.report;
    const RunVerdict verdict = verdictOf(report);
    run.verdict = !run.outcome.ran             ? Grade::Rejected
                  : verdict.passes()           ? Grade::Passed
                  : verdict.kind == Incomplete ? Grade::Incomplete
                                               : Grade::Failed;
    const bool findingsTellAll = !run.outcome.ran || verdict.kind == Errors || verdict.kind == Warnings;
    const bool isPlainPass = verdict.kind == Clean && !report.coverage.hadGuesses;
    run.message = findingsTellAll                ? summaryOf(report.findings)
                  : !isPlainPass                 ? verdict.headline
                  : comparedCellsOf(report) == 0 ? "no result was compared"
                                                 : "";
}

std::optional<std::int64_t> wholeMeasure(std::string_view key, const Outcome& outcome) {
    const std::optional<double> number = goalKindOf(key).measure(outcome);
    return number ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

void measure(GradedRun& run) {
    run.sharedBytes = wholeMeasure("shared_bytes", run.outcome);
    // The counts of a run that broke off would look better than those of a right one.
    if (run.verdict != Grade::Passed)
        return;
    run.globalSectors = wholeMeasure("global_sectors", run.outcome);
    for (Goal& goal : run.goals)
        goal.measured = goal.kind->measure(run.outcome);
    if (const auto missed = std::ranges::find(run.goals, false, &Goal::isMet); missed != run.goals.end()) {
        run.verdict = Grade::MissedGoal;
        run.message = describeMiss(*missed, run.outcome);
    }
}

} // namespace

std::string_view nameOf(Grade verdict) {
    return std::array{"passed", "not-run", "missed-goal", "incomplete", "failed", "rejected", "unreadable"}.at(
        static_cast<std::size_t>(verdict));
}

std::string GradedRun::setting() const { return SweepVariant{.values = values}.setting(); }

void GradedRun::judge() {
    giveGrade(*this);
    measure(*this);
}

void settle(std::span<GradedRun> runs, Grade verdict, std::string_view message) {
    for (GradedRun& run : runs) {
        if (run.verdict == Grade::NotRun && run.message.empty()) {
            run.verdict = verdict;
            run.message = message;
        }
    }
}

void runInTurn(std::span<GradedRun> runs, const std::stop_token& stop, const std::function<void(std::size_t)>& run) {
    for (std::size_t place = 0; place < runs.size() && !stop.stop_requested(); ++place) {
        run(place);
        if (std::ranges::count(runs[place].outcome.report.findings, FindingKind::Timeout, &Finding::kind) > 0)
            return settle(runs, Grade::NotRun, "an earlier run passed its time limit");
    }
}

} // namespace kp
