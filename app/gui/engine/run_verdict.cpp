#include "engine/run_verdict.h"

#include "engine/workbench.h"
#include "syntax/device_code.h"

namespace kp::gui {

std::optional<RunVerdict> verdictOfLastRun(const Workbench& bench) {
    const EndedRun* run = bench.runner.outcome();
    if (!run || run->report.paused)
        return std::nullopt;
    // Without the output, the curves and the files, which can be large.
    Report report{.findings = run->report.findings,
                  .buffers = run->report.buffers,
                  .stopped = run->report.stopped,
                  .programStatus = run->report.programStatus,
                  .coverage = run->report.coverage};
    // A paste may have turned its main() into a comment.
    const Paste* paste = bench.paster.paste();
    const bool pasteHadMain = paste && paste->leavesOutMain && !bench.paster.isEdited();
    report.coverage.leftOutMain = !run->setup.program && (pasteHadMain || hasMain(run->source));
    return verdictOf(report);
}

} // namespace kp::gui
