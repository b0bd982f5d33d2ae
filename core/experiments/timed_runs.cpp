#include "experiments/timed_runs.h"

#include "perf/traffic.h"

#include <algorithm>

namespace kp {

namespace {

/// Repeating stops after `seconds`, once there are `fewestRuns`.
struct Effort {
    double warmUpMilliseconds;
    double seconds;
    std::size_t fewestRuns;
};

/// An idle GPU needs a moment to raise its clocks.
constexpr Effort forLaunches{.warmUpMilliseconds = 50, .seconds = 2, .fewestRuns = 5};
/// Each run takes its host code's time too, which is often far more than that of the kernels.
constexpr Effort forProgram{.warmUpMilliseconds = 0, .seconds = 3, .fewestRuns = 3};

bool areAlike(const LaunchSummary& a, const LaunchSummary& b) {
    return a.kernel == b.kernel && a.grid == b.grid && a.block == b.block && a.sharedBytes == b.sharedBytes;
}

/// A program that asks the clock or chance may make other launches each time, and make them more or less often. So each
/// launch of the first run is looked for, and its time is scaled to how often the first run made it.
void addLaunchTimes(const Report& first, const Repetition& again, Timing& timing) {
    const std::vector<LaunchSummary>& launches = again.report.launches;
    timing.launchMilliseconds.resize(first.launches.size());
    for (int launch = 0; launch < std::ssize(first.launches); ++launch) {
        const auto isThisOne = [&](const LaunchSummary& other) { return areAlike(other, first.launches[launch]); };
        const bool keptItsPlace = launch < std::ssize(launches) && isThisOne(launches[launch]);
        const int now =
            keptItsPlace ? launch : static_cast<int>(std::ranges::find_if(launches, isThisOne) - launches.begin());
        if (const auto time = again.launchMilliseconds.find(now); time != again.launchMilliseconds.end()) {
            const double once = time->second / static_cast<double>(again.report.program.recorded[now].times);
            timing.launchMilliseconds[launch].push_back(once *
                                                        static_cast<double>(first.program.recorded[launch].times));
        }
    }
}

} // namespace

void addTiming(Session& session, const RunRequest& request, const RunControl& control, Report& report) {
    const bool isProgram = request.setup.program;
    if (isProgram && report.launches.empty()) {
        report.findings.push_back(
            {.message = "the program launched no kernel, so there is nothing to time",
             .hint = report.program.status == 0 ? "" : "it may have lacked its arguments or its input"});
        return;
    }
    const Effort& effort = isProgram ? forProgram : forLaunches;
    const int mostRuns = request.isFor<TimingRequest>()->mostRuns;
    const Stopwatch clock;
    double nextProgress = progressSeconds;
    Timing timing;
    std::vector<double>& runs = timing.milliseconds;
    Repetition again;
    while (std::ssize(runs) < mostRuns && (runs.size() < effort.fewestRuns || clock.seconds() < effort.seconds)) {
        const bool isWarm = report.times.kernelMilliseconds + clock.milliseconds() >= effort.warmUpMilliseconds;
        again = session.repeat(control.stop);
        if (again.report.stopped || hasErrors(again.report.findings)) {
            report.findings = std::move(again.report.findings);
            report.stopped = again.report.stopped;
            report.deviceLost = again.report.deviceLost;
            report.buffers.clear();
            return;
        }
        if (isWarm)
            runs.push_back(again.milliseconds);
        if (isProgram)
            addLaunchTimes(report, again, timing);
        if (control.onProgress && clock.seconds() > nextProgress) {
            nextProgress = clock.seconds() + progressSeconds;
            control.onProgress(
                {.fraction = static_cast<double>(runs.size()) / mostRuns, .elapsedSeconds = clock.seconds()});
        }
    }
    if (!isProgram)
        timing.bytesMoved = bytesMovedBy(makePlan(request.setup, &request.program, session.device()), request.program,
                                         again.launchCounts);
    report.product = std::move(timing);
}

} // namespace kp
