#include "results/run_summary.h"

#include "appearance/widgets.h"
#include "experiments/timing.h"
#include "explain/run_words.h"
#include "model/wording.h"
#include "perf/estimate_words.h"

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
    if (run.report.stop())
        return {};
    const std::optional<Estimate>& estimate = run.report.estimate;
    const std::string time = describeTime(run.report, run.device);
    if (!estimate || estimate->launches.empty())
        return qt(time);
    return qt(run.report.buffers.empty() ? headlineOf(*estimate) : headlineOf(*estimate) + " · " + time);
}

QString describeVerdict(const std::optional<RunVerdict>& verdict) {
    return verdict ? qt(verdict->headline + ". " + joined(verdict->limits, " ")).trimmed() : QString();
}

} // namespace kp::gui
