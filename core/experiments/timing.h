#pragma once

#include "model/device_info.h"
#include "model/report.h"

#include <optional>

// What is said of a Timing, in kpad and in the window alike.
namespace kp {

constexpr const char* whyTimingNeedsGpu = "Timing needs a GPU; without one there is only the estimate.";
constexpr const char* whyProgramsAreNotRepeated =
    "a whole program cannot be swept; give its kernels a set-up, as Extract set-up in the window does";

struct TimingSummary {
    std::int64_t runs = 0;
    // In milliseconds. Half of the runs lie between the quartiles.
    double fastest = 0;
    double lowerQuartile = 0;
    double median = 0;
    double upperQuartile = 0;
    double slowest = 0;
    std::int64_t bytes = 0;
    std::optional<double> gigabytesPerSecond;
};

/// `timing` has at least one run.
TimingSummary summarise(const Timing& timing);

/// One distinct launch of a timed program.
struct LaunchTiming {
    std::size_t launch = 0; ///< Counts Report::launches.
    std::int64_t times = 0;
    double milliseconds = 0; ///< Of all those times, in the median run.
};

/// The costliest first. `report` has a timing.
std::vector<LaunchTiming> summariseLaunches(const Report& report);
/// A line for each: "add, grid 4, block 256: 1.20 ms (100 × 12.0 µs), 85%"
std::vector<std::string> describeLaunchTimes(const Report& report);

/// From the memory's clock and width; 0 where they are not known.
double peakGigabytesPerSecond(const DeviceInfo& device);

/// "2,790 GB/s"
std::string formatBandwidth(double gigabytesPerSecond);

struct TimingWords {
    std::string time;
    std::string bandwidth; ///< Empty where the bytes are not known.
    std::vector<std::string> notes;
};

TimingWords describeTiming(const Timing& timing, const DeviceInfo& device);

} // namespace kp
