#include "run/watchdog_warning.h"

#include "run/contents.h"
#include "run/launcher.h"
#include "sim/simulator.h"

#include <algorithm>

namespace kp {

void warnOfWatchdog(const RunRequest& request, Plan plan, const DeviceInfo& gpu, ThreadTeam& team,
                    const std::stop_token& stop, Report& report) {
    constexpr double secondsToEstimateIn = 4;
    constexpr std::size_t mostBytesToEstimateWith = 256 << 20;
    plan.loop = {.count = std::min<std::int64_t>(plan.loop.count, 1)};
    std::size_t bytes = 0;
    for (const BufferPlan& buffer : plan.buffers)
        bytes += buffer.layout.storedBytes();
    if (bytes > mostBytesToEstimateWith)
        return;
    Report sampled{.launches = report.launches};
    try {
        const std::unique_ptr<Device> simulator =
            openSimulator(gpu, request.program, true, team, {.onlyEstimates = true});
        Supervision supervision{.stop = stop, .limitSeconds = secondsToEstimateIn};
        BufferSet buffers(plan, *simulator);
        Contents(plan, buffers, team, supervision).fill(request.folder);
        copySymbols(plan, buffers, *simulator);
        Launcher(plan, gpu, *simulator, buffers, supervision, sampled).run();
    } catch (const FindingError&) {
        return; // If it matters, the real run meets it too.
    }
    std::ranges::copy_if(sampled.findings, std::back_inserter(report.findings),
                         [](const Finding& finding) { return finding.kind == FindingKind::Watchdog; });
}

} // namespace kp
