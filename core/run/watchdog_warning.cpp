#include "run/watchdog_warning.h"

#include "run/contents.h"
#include "run/launcher.h"
#include "sim/simulator.h"

#include <algorithm>

namespace kp {

void warnOfWatchdog(const RunRequest& request, Plan plan, const DeviceInfo& gpu, ThreadTeam& team,
                    const std::stop_token& stop, Report& report) {
    constexpr double secondsToEstimateIn = 4;
    plan.loop = {.count = std::min<std::int64_t>(plan.loop.count, 1)};
    for (BufferPlan& buffer : plan.buffers)
        buffer.expect.clear();
    Report sampled{.launches = report.launches};
    try {
        const std::unique_ptr<Device> simulator =
            openSimulator(gpu, request.program, false, team, {.mostInstructionsToRun = 0});
        Supervision supervision{.stop = stop, .limitSeconds = secondsToEstimateIn, .wantsEstimates = true};
        BufferSet buffers(plan, *simulator);
        Contents contents(plan, buffers, team, supervision);
        contents.fill(request.folder);
        copySymbols(plan, buffers, *simulator);
        Launcher(plan, gpu, *simulator, buffers, supervision, sampled).run();
    } catch (const FindingError&) {
        return; // If it matters, the real run meets it too.
    }
    std::ranges::copy_if(sampled.findings, std::back_inserter(report.findings),
                         [](const Finding& finding) { return finding.kind == FindingKind::Watchdog; });
}

} // namespace kp
