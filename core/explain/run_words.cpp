#include "explain/run_words.h"

#include "model/wording.h"
#include "platform/format.h"

#include <cmath>

namespace kp {

namespace {

std::string measureClause(std::optional<double> measure, std::string_view name) {
    return measure ? formatted(" · {} {:.3g}", name, *measure) : "";
}

std::string timeLeftClause(double seconds) {
    const std::string time = seconds < 90        ? formatted("{} s", std::ceil(seconds))
                             : seconds < 90 * 60 ? formatted("{} min", std::round(seconds / 60))
                                                 : formatted("{} h", std::round(seconds / 3600));
    return formatted(" · about {} left", time);
}

} // namespace

std::string describeEnding(const Report& report, std::string_view measureName) {
    std::string text = report.stopped               ? "Stopped"
                       : hasErrors(report.findings) ? "Ended with errors"
                       : report.loop.converged      ? "Converged"
                                                    : "Finished";
    if (report.loop.iterations > 1)
        text += " after " + counted(report.loop.iterations, "iteration");
    if (const int status = report.program.status.value_or(0); status != 0)
        text += formatted(" · main() gave status {}", status);
    return text + measureClause(report.loop.measure, measureName);
}

std::string describeLoop(const Report& report, std::string_view measureName, bool isPaused,
                         std::optional<double> secondsLeft) {
    const LoopReport& loop = report.loop;
    std::string text =
        isPaused ? "Paused after " + counted(loop.iterations, "iteration") : "Iteration " + withCommas(loop.iterations);
    if (!isPaused && !report.coverage.wasProgram)
        text += (loop.curves.until ? " of at most " : " of ") + withCommas(loop.mostIterations);
    return text + measureClause(loop.measure, measureName) + (secondsLeft ? timeLeftClause(*secondsLeft) : "");
}

std::string describeProgress(const Progress& progress, std::string_view measureName) {
    const std::string time = progress.secondsLeft ? timeLeftClause(*progress.secondsLeft)
                                                  : formatted(" · {} s so far", std::floor(progress.elapsedSeconds));
    return (progress.iteration > 0 ? "Iteration " + withCommas(progress.iteration) : "Running") +
           measureClause(progress.measure, measureName) + time;
}

std::string describeTime(const Report& report, const DeviceInfo& device) {
    const RunTimes& times = report.times;
    if (times.kernelMilliseconds == 0)
        return {};
    // The simulator's time says nothing about a GPU's, and is always called what it is.
    if (device.kind == DeviceKind::Simulator)
        return formatted("Simulated in {} (not GPU time)", formatDuration(times.kernelMilliseconds));
    if (!times.gpuMilliseconds)
        return {};
    return formatted("{} on {}{}", formatDuration(*times.gpuMilliseconds), device.name,
                     report.coverage.hadChecks ? ", with checks on" : "");
}

std::string describeMatch(const BufferResult& buffer) {
    if (buffer.comparedCells == 0)
        return {};
    if (buffer.mismatches == 0)
        return "✓ Matches expect";
    return formatted("✗ {} {} from expect", counted(buffer.mismatches, "cell"),
                     buffer.mismatches == 1 ? "differs" : "differ");
}

} // namespace kp
