#include "experiments/versions/version.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kp {

std::optional<VersionFigures> figuresOf(const Estimate& estimate) {
    const auto costliest = std::ranges::max_element(estimate.launches, {}, &LaunchEstimate::milliseconds);
    if (costliest == estimate.launches.end() || costliest->times == 0)
        return std::nullopt;
    VersionFigures figures{.device = estimate.device,
                           .milliseconds = estimate.milliseconds,
                           .isLowerBound = estimate.isLowerBound,
                           .limit = costliest->longest.limit,
                           .occupancy = costliest->longest.occupancy};
    std::map<int, LineProfile> lines;
    for (const LaunchEstimate& launch : estimate.launches) {
        figures.work.add(launch.work);
        // Only the longest of its times has kept its lines.
        const double times = launch.work.instructions / std::max(launch.longest.work.instructions, 1.0);
        for (const LineProfile& line : launch.longest.lines) {
            lines[line.line].line = line.line;
            for (const auto count :
                 {&LineProfile::instructions, &LineProfile::globalSectors, &LineProfile::sharedWavefronts})
                lines[line.line].*count += std::llround(std::min(times * static_cast<double>(line.*count), 1e17));
        }
    }
    for (auto& [number, line] : lines)
        figures.lines.push_back(std::move(line));
    return figures;
}

std::string_view nameOf(Version::Result result) {
    return std::array{"not-compared", "baseline", "agrees", "differs", "fails"}.at(static_cast<std::size_t>(result));
}

} // namespace kp
