#pragma once

#include "model/device_info.h"
#include "model/report.h"

// What is said of an estimate, in kpad and in the window alike.
namespace kp {

/// "shared-memory", as in the JSON.
std::string_view nameOf(Limit limit);
/// "shared memory"
std::string_view phraseOf(Limit limit);

/// "H200" for "sim:h200".
std::string nameOfCard(std::string_view profile);
/// "about 1.20 ms", or "at least 1.20 ms".
std::string formatEstimated(double milliseconds, bool isLowerBound);
/// "Estimate for the H200: about 1.20 ms"
std::string headlineOf(const Estimate& estimate);
/// How far off estimates are on that card, and then Estimate::notes.
std::vector<std::string> notesOf(const Estimate& estimate);

/// For a whole program whose events have given it estimated times.
std::string noteOnEventTimes(const DeviceInfo& profile);

struct LaunchWords {
    std::size_t launch = 0; ///< Counts Report::launches.
    std::string time;       ///< "add: about 1.20 ms (100 × 12.0 µs)"
    std::string reason;     ///< What limits it, how nearly, and where to look.
    int line = 0;
};

/// For each launch that the report has an estimate of, in their order.
std::vector<LaunchWords> describeEstimatedLaunches(const Report& report, std::span<const SourceFile> files);

} // namespace kp
