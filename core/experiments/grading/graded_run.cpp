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

void measure(GradedRun& run) {
    const Report& report = run.outcome.report;
    for (const LaunchSummary& launch : report.launches) {
        if (const Kernel* kernel = findKernel(run.outcome.program, launch.kernel); kernel && launch.evaluated)
            run.sharedBytes = std::max(run.sharedBytes.value_or(0), kernel->staticSharedBytes + launch.sharedBytes);
    }
    // The counts of a run that broke off would look better than those of a right one.
    if (run.verdict == Grade::Passed && report.profile() && report.profile()->isWhole && !report.lines().empty()) {
        run.globalSectors = 0;
        for (const LineProfile& line : report.lines())
            *run.globalSectors += line.globalSectors;
    }
}

} // namespace

std::string_view nameOf(Grade verdict) {
    return std::array{"passed", "not-run", "incomplete", "failed", "rejected", "unreadable"}.at(
        static_cast<std::size_t>(verdict));
}

std::string GradedRun::setting() const { return SweepVariant{.values = values}.setting(); }

void GradedRun::judge() {
    giveGrade(*this);
    measure(*this);
}

} // namespace kp
