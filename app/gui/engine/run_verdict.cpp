#include "engine/run_verdict.h"

#include "engine/tab.h"
#include "syntax/device_code.h"

#include <algorithm>

namespace kp::gui {

std::optional<RunVerdict> verdictOfLastRun(const Tab& tab) {
    const EndedRun* run = tab.runner.outcome();
    if (!run || run->report.paused)
        return std::nullopt;
    // Without the output, the curves and the files, which can be large.
    Report report{.findings = run->report.findings,
                  .buffers = run->report.buffers,
                  .coverage = run->report.coverage,
                  .stopped = run->report.stopped,
                  .program = {.status = run->report.program.status}};
    // The compiler's warnings count too, as they do in kpad.
    if (!tab.runner.isOutdated())
        std::ranges::copy_if(
            tab.liveCheck.compileFindings(), std::back_inserter(report.findings), [&](const Finding& finding) {
                return finding.severity == Severity::Warning &&
                       std::ranges::count(run->report.findings, finding.message, &Finding::message) == 0;
            });
    // A paste may have turned its main() into a comment.
    const Paste* paste = tab.paster.paste();
    const bool pasteHadMain = paste && paste->leavesOutMain && !tab.paster.isEdited();
    report.coverage.leftOutMain = !run->setup.program && (pasteHadMain || hasMain(run->source));
    return verdictOf(report);
}

} // namespace kp::gui
