#include "experiments/timing.h"

#include "model/kernel_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// Below this, starting a launch takes a good part of its time.
constexpr double shortMilliseconds = 0.02;

double quantile(const std::vector<double>& sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

} // namespace

TimingSummary summarise(const Timing& timing) {
    std::vector<double> sorted = timing.milliseconds;
    std::ranges::sort(sorted);
    TimingSummary summary{.runs = std::ssize(sorted),
                          .fastest = sorted.front(),
                          .lowerQuartile = quantile(sorted, 0.25),
                          .median = quantile(sorted, 0.5),
                          .upperQuartile = quantile(sorted, 0.75),
                          .slowest = sorted.back(),
                          .bytes = timing.bytesMoved};
    if (summary.bytes > 0 && summary.median > 0)
        summary.gigabytesPerSecond = static_cast<double>(summary.bytes) / summary.median / 1e6;
    return summary;
}

std::vector<LaunchTiming> summariseLaunches(const Report& report) {
    std::vector<LaunchTiming> launches;
    for (std::size_t launch = 0; launch < report.timing()->launchMilliseconds.size(); ++launch) {
        if (const std::vector<double>& runs = report.timing()->launchMilliseconds[launch]; !runs.empty())
            launches.push_back({launch, report.program.recorded.at(launch).times, summarise({runs}).median});
    }
    std::ranges::stable_sort(launches, std::greater(), &LaunchTiming::milliseconds);
    return launches;
}

std::vector<std::string> describeLaunchTimes(const Report& report) {
    constexpr std::size_t mostLines = 20;
    const std::vector<LaunchTiming> launches = summariseLaunches(report);
    double total = 0;
    for (const LaunchTiming& timed : launches)
        total += timed.milliseconds;
    std::vector<std::string> lines;
    for (const LaunchTiming& timed : std::span(launches).first(std::min(launches.size(), mostLines))) {
        const LaunchSummary& launch = report.launches.at(timed.launch);
        std::string line =
            formatted("{}, grid {}, block {}: {}", shortKernelName(launch.kernel), formatExtents(launch.grid),
                      formatExtents(launch.block), formatDuration(timed.milliseconds));
        if (timed.times > 1)
            line += formatted(" ({} × {})", withCommas(timed.times),
                              formatDuration(timed.milliseconds / static_cast<double>(timed.times)));
        if (launches.size() > 1 && total > 0)
            line += formatted(", {:.0f}%", 100 * timed.milliseconds / total);
        lines.push_back(std::move(line));
    }
    if (launches.size() > mostLines)
        lines.push_back(formatted("and {} more", launches.size() - mostLines));
    return lines;
}

double peakGigabytesPerSecond(const DeviceInfo& device) {
    // The memory transfers on both edges of its clock.
    return 2 * static_cast<double>(device.memoryKilohertz) * static_cast<double>(device.memoryBusBits) / 8 / 1e6;
}

std::string formatBandwidth(double gigabytesPerSecond) {
    return gigabytesPerSecond < 99.5 ? formatted("{:.2g} GB/s", gigabytesPerSecond)
                                     : withCommas(std::llround(gigabytesPerSecond)) + " GB/s";
}

TimingWords describeTiming(const Timing& timing, const DeviceInfo& device) {
    const TimingSummary summary = summarise(timing);
    TimingWords words{.time = formatted("{} on {}", formatDuration(summary.median), device.name)};
    words.notes.push_back(formatted(
        "The median of {} without checks, after a warm-up. Half took {} to {}, and all {} to {}.",
        counted(summary.runs, "run"), formatDuration(summary.lowerQuartile), formatDuration(summary.upperQuartile),
        formatDuration(summary.fastest), formatDuration(summary.slowest)));
    if (summary.gigabytesPerSecond) {
        words.bandwidth = formatBandwidth(*summary.gigabytesPerSecond);
        if (const double peak = peakGigabytesPerSecond(device); peak > 0)
            words.bandwidth += formatted(", {:.0f}% of the memory's peak of {}",
                                         100 * *summary.gigabytesPerSecond / peak, formatBandwidth(peak));
        words.notes.push_back(formatted("That counts {} a run: for each launch, a whole buffer once if the kernel "
                                        "reads it and once if it writes it. What fits into the L2 cache of {} need "
                                        "not come from memory.",
                                        formatBytes(summary.bytes), formatBytes(device.l2CacheBytes)));
    }
    if (!timing.launchMilliseconds.empty())
        words.notes.emplace_back("Only the program's kernels count, each timed alone. Its host code, its copies and "
                                 "the routines of cuBLAS and cuRAND do not.");
    if (summary.median < shortMilliseconds)
        words.notes.emplace_back("Starting a launch takes some µs, so use larger sizes to compare kernels.");
    return words;
}

} // namespace kp
