#include "results/run_summary.h"

#include "appearance/widgets.h"
#include "experiments/timing.h"
#include "explain/run_words.h"
#include "model/wording.h"

namespace kp::gui {

QString endingText(const EndedRun& run) {
    if (!run.awkward)
        return qt(describeEnding(run.report, run.measureName));
    std::vector<std::string> parts = run.awkward->details();
    parts.insert(parts.begin(), run.awkward->verdict());
    return qt(joined(parts, " · "));
}

QString timeText(const EndedRun& run) {
    if (const Timing* timing = run.report.timing())
        return qt(describeTiming(*timing, run.device).time);
    return run.report.stop() ? QString() : qt(describeTime(run.report, run.device));
}

QString describeVerdict(const std::optional<RunVerdict>& verdict) {
    return verdict ? qt(verdict->headline + ". " + joined(verdict->limits, " ")).trimmed() : QString();
}

} // namespace kp::gui
