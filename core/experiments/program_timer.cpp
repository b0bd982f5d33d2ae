#include "experiments/program_timer.h"

#include "run/program_input.h"

#include <algorithm>

namespace kp {

namespace {

/// Each run takes its host code's time too, which is often far more than that of the kernels.
constexpr double secondsForProgramRuns = 3;
constexpr std::size_t fewestProgramRuns = 3;

bool areAlike(const LaunchSummary& a, const LaunchSummary& b) {
    return a.kernel == b.kernel && a.grid == b.grid && a.block == b.block && a.sharedBytes == b.sharedBytes;
}

/// `milliseconds` are by the launches of `repeated`.
void addRun(const Report& first, const Report& repeated, const std::map<int, double>& milliseconds, Timing& timing) {
    double total = 0;
    for (const auto& [launch, time] : milliseconds)
        total += time;
    timing.milliseconds.push_back(total);
    // A program that asks the clock or chance may make other launches each time, and make them more or less often.
    for (int launch = 0; launch < std::ssize(first.launches); ++launch) {
        const auto isThisOne = [&](const LaunchSummary& other) { return areAlike(other, first.launches[launch]); };
        const bool keptItsPlace = launch < std::ssize(repeated.launches) && isThisOne(repeated.launches[launch]);
        const int now =
            keptItsPlace
                ? launch
                : static_cast<int>(std::ranges::find_if(repeated.launches, isThisOne) - repeated.launches.begin());
        if (const auto time = milliseconds.find(now); time != milliseconds.end())
            timing.launchMilliseconds[launch].push_back(time->second /
                                                        static_cast<double>(repeated.recorded[now].times) *
                                                        static_cast<double>(first.recorded[launch].times));
    }
}

} // namespace

void timeProgram(const RunRequest& request, const DeviceInfo& info,
                 const std::function<std::unique_ptr<Device>()>& openDevice, const Supervision& supervision,
                 const std::function<void(const Progress&)>& onProgress, Report& report) {
    if (report.launches.empty())
        throw FindingError({.message = "the program launched no kernel, so there is nothing to time",
                            .hint = report.programStatus == 0 ? "" : "it may have lacked its arguments or its input"});
    std::vector<std::string> toldAlready;
    const ProgramInput input = programInputOf(request, toldAlready);
    const Stopwatch clock;
    Timing timing{.launchMilliseconds = std::vector<std::vector<double>>(report.launches.size())};
    while (std::ssize(timing.milliseconds) < request.timedRuns &&
           (timing.milliseconds.size() < fewestProgramRuns || clock.seconds() < secondsForProgramRuns)) {
        const std::unique_ptr<Device> device = openDevice();
        Supervision own{.stop = supervision.stop,
                        .limitSeconds = supervision.limitSeconds,
                        .limitIsPerLaunch = supervision.limitIsPerLaunch};
        Report repeated;
        ProgramRun run(request.program, input, info, *device, own, repeated);
        run.run([] {}, false);
        if (repeated.stopped || hasErrors(repeated.findings)) {
            report.findings = std::move(repeated.findings);
            report.stopped = repeated.stopped;
            report.deviceLost = repeated.deviceLost;
            report.buffers.clear();
            return;
        }
        addRun(report, repeated, run.launchMilliseconds(), timing);
        if (onProgress)
            onProgress({.fraction = static_cast<double>(timing.milliseconds.size()) / request.timedRuns,
                        .elapsedSeconds = clock.seconds()});
    }
    report.timing = std::move(timing);
}

} // namespace kp
