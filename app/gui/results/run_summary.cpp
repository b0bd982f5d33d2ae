#include "results/run_summary.h"

#include "appearance/widgets.h"
#include "engine/runner.h"
#include "experiments/timing.h"
#include "model/verdict.h"
#include "model/wording.h"

#include <cmath>

namespace kp::gui {
namespace {

QString formatMilliseconds(double milliseconds) {
    if (milliseconds >= 999.5)
        return QString::number(milliseconds / 1000, 'f', 1) + " s";
    return QString::number(milliseconds, 'g', 3) + " ms";
}

QString formatTimeLeft(double seconds) {
    const QString time = seconds < 90        ? QString::number(std::ceil(seconds)) + " s"
                         : seconds < 90 * 60 ? QString::number(std::round(seconds / 60)) + " min"
                                             : QString::number(std::round(seconds / 3600)) + " h";
    return "about " + time + " left";
}

} // namespace

QString describeEnding(const EndedRun& outcome) {
    if (outcome.awkward) {
        std::vector<std::string> parts = outcome.awkward->details();
        parts.insert(parts.begin(), outcome.awkward->verdict());
        return qt(joined(parts, " · "));
    }
    const Report& report = outcome.report;
    QString text = report.stopped               ? "Stopped"
                   : hasErrors(report.findings) ? "Ended with errors"
                   : report.converged           ? "Converged"
                                                : "Finished";
    if (report.iterations > 1)
        text += " after " + qt(counted(report.iterations, "iteration"));
    if (report.programStatus.value_or(0) != 0)
        text += QString(" · main() gave status %1").arg(*report.programStatus);
    if (report.measure)
        text += " · " + outcome.measureName + ' ' + QString::number(*report.measure, 'g', 3);
    return text;
}

QString describeVerdict(const std::optional<RunVerdict>& verdict) {
    return verdict ? qt(verdict->headline + ". " + joined(verdict->limits, " ")).trimmed() : QString();
}

QString describeLoop(const EndedRun& outcome, bool isPaused, std::optional<double> secondsLeft) {
    const Report& report = outcome.report;
    QString text = qt(isPaused ? "Paused after " + counted(report.iterations, "iteration")
                               : "Iteration " + withCommas(report.iterations));
    if (!isPaused && !outcome.setup.program)
        text += qt((report.curves.until ? " of at most " : " of ") + withCommas(report.mostIterations));
    if (report.measure)
        text += " · " + outcome.measureName + ' ' + QString::number(*report.measure, 'g', 3);
    return secondsLeft ? text + " · " + formatTimeLeft(*secondsLeft) : text;
}

QString describeTime(const EndedRun& outcome) {
    const Report& report = outcome.report;
    if (outcome.workerLost || report.kernelMilliseconds == 0 || report.stop)
        return {};
    if (outcome.device.kind == DeviceKind::Simulator)
        return "Simulated in " + formatMilliseconds(report.kernelMilliseconds) + " (not GPU time)";
    if (report.timing)
        return qt(describeTiming(*report.timing, outcome.device).time);
    if (!report.gpuMilliseconds)
        return {};
    return formatMilliseconds(*report.gpuMilliseconds) + " on " + qt(outcome.device.name) +
           (outcome.checks ? ", with checks on" : "");
}

QString describeProgress(const Progress& progress, const QString& measureName) {
    QStringList parts{progress.iteration > 0 ? "Iteration " + qt(withCommas(progress.iteration)) : "Running"};
    if (progress.measure)
        parts += measureName + ' ' + QString::number(*progress.measure, 'g', 3);

    if (progress.secondsLeft)
        parts += formatTimeLeft(*progress.secondsLeft);
    else
        parts += QString::number(std::floor(progress.elapsedSeconds)) + " s so far";
    return parts.join(" · ");
}

QString describeComparison(const BufferResult& buffer) {
    if (buffer.comparedCells == 0)
        return {};
    if (buffer.mismatches == 0)
        return "✓ Matches expect";
    return qt("✗ " + counted(buffer.mismatches, "cell") + (buffer.mismatches == 1 ? " differs" : " differ") +
              " from expect");
}

} // namespace kp::gui
