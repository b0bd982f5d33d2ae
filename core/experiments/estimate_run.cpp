#include "experiments/estimate_run.h"

#include "device/profiles.h"
#include "model/wording.h"
#include "platform/format.h"
#include "run/devices.h"

#include <algorithm>

namespace kp {

namespace {

/// Two cores simulate so many instructions of warps in some seconds.
constexpr double affordableInstructions = 2e9;
constexpr double secondsToConvergeIn = 10;
/// Of a loop whose launches are the same in each iteration. The others are taken to be like these.
constexpr std::int64_t iterationsToSample = 1000;

Report runWith(const RunRequest& request, double mostInstructions, const RunControl& control) {
    Report report = Session(request, {.mostInstructionsToRun = mostInstructions}).run(control);
    report.buffers.clear();
    return report;
}

void repeatLoop(Estimate& estimate, const Setup& setup, double sampled, double wanted) {
    std::size_t entry = 0;
    for (const LaunchSpec& outer : setup.launches) {
        const std::size_t end =
            std::min(entry + kernelLaunches(Setup{.launches = {outer}}).size(), estimate.launches.size());
        for (; entry < end; ++entry) {
            LaunchEstimate& launch = estimate.launches[entry];
            const double more = outer.phase == Phase::Loop ? wanted / sampled - 1 : 0;
            estimate.milliseconds += more * launch.milliseconds;
            launch.milliseconds += more * launch.milliseconds;
            launch.times += more * launch.times;
            launch.work.add(WorkDone(launch.work), more);
        }
    }
}

/// Runs no launch, so the loop uses its whole count.
Report sampleOnly(RunRequest request, const Plan& plan, const RunControl& control) {
    const std::int64_t count = plan.loop.count;
    const std::int64_t sampled = plan.loop.launchesVary ? count : std::min(count, iterationsToSample);
    request.setup.loop = {
        .count = std::to_string(sampled), .swaps = request.setup.loop.swaps, .watch = request.setup.loop.watch};
    Report report = runWith(request, 0, control);
    if (report.estimate && sampled < count && report.loop.iterations == sampled) {
        Estimate& estimate = *report.estimate;
        const double total =
            estimate.milliseconds + estimate.iterationMilliseconds.value_or(0) * static_cast<double>(count - sampled);
        repeatLoop(estimate, request.setup, static_cast<double>(sampled), static_cast<double>(count));
        estimate.milliseconds = total;
        report.loop.iterations = report.loop.mostIterations = count;
    }
    return report;
}

} // namespace

Report estimateAlone(RunRequest request, const RunControl& control) {
    const DeviceInfo chosen = chooseDevice(request.device);
    const DeviceInfo& device = profileNearest(chosen);
    request.device = device.id;
    request.checks = request.isLive = false;
    request.estimates = true;
    request.purpose = EstimateRequest{};
    request.readOnlyBuffers.clear();
    dropExpectations(request.setup);
    for (BufferSpec& buffer : request.setup.buffers)
        buffer.tolerance = {};
    // Host code may decide by the kernels' results what to launch next.
    if (request.setup.program || !functionLaunches(request.setup).empty())
        return runWith(request, affordableInstructions, control);

    const Plan plan = makePlan(request.setup, &request.program, device);
    if (!request.program.compiled || hasErrors(plan.check.findings))
        return {.findings = plan.check.findings, .launches = plan.check.launches};
    Report sampled = sampleOnly(request, plan, control);
    if (!sampled.estimate || sampled.stopped)
        return sampled;

    double launches = 0;
    double instructions = 0;
    bool followsData = false;
    for (const LaunchEstimate& launch : sampled.estimate->launches) {
        launches += launch.times;
        instructions += launch.work.instructions;
        followsData |= launch.longest.followsData;
    }
    // The fault of a sample may be the kernel's own, or come of data that an earlier launch should have made.
    const bool lacksSome = launches < static_cast<double>(sampled.coverage.launches) || hasErrors(sampled.findings);
    const bool needsResults = followsData && launches > 1;
    const bool converges = plan.loop.until.has_value();
    if (lacksSome || converges || (needsResults && instructions <= affordableInstructions)) {
        if (!lacksSome && !request.timeoutSeconds)
            request.timeoutSeconds = secondsToConvergeIn;
        Report whole = runWith(request, INFINITY, control);
        const Finding* fault = firstFault(whole.findings);
        const bool wasTooLarge =
            fault && (fault->kind == FindingKind::Timeout || fault->kind == FindingKind::DeviceError);
        if (!wasTooLarge || lacksSome)
            return whole;
    }
    std::vector<std::string>& notes = sampled.estimate->notes;
    if (converges)
        notes.push_back(
            formatted("The loop takes too long to simulate, so this is for all its {}. It may converge sooner.",
                      counted(plan.loop.count, "iteration")));
    if (needsResults)
        notes.emplace_back(
            "The launches take too long to simulate, so each was sampled on the buffers as they are filled. "
            "Their time depends on the data, and may be quite different.");
    return sampled;
}

} // namespace kp
