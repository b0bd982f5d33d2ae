#include "experiments/simulated_pass.h"

#include "model/wording.h"
#include "platform/format.h"
#include "platform/system.h"
#include "run/devices.h"

#include <algorithm>

namespace kp {

namespace {

/// The simulator keeps several copies of the buffers, and running out of memory would cost the GPU's results too.
constexpr std::int64_t shareOfFreeMemory = 8;

/// The other kinds tell of the simulator's own limits, or are the GPU's to report.
bool isFaultOfTheCode(const Finding& finding) {
    using enum FindingKind;
    constexpr FindingKind kinds[] = {OutOfBounds,       InvalidPointer, Misaligned,     UninitializedRead, Race,
                                     BarrierDivergence, WarpSync,       DivisionByZero, UnwrittenOutput};
    return std::ranges::count(kinds, finding.kind) > 0;
}

bool isSameFault(const Finding& a, const Finding& b) {
    return a.kind == b.kind && a.severity == b.severity && ownLineOf(a.line) == ownLineOf(b.line) &&
           a.buffer == b.buffer;
}

/// Finishes "before …". Empty where the simulator got to the end.
std::string whyItEnded(const Report& simulated, std::int64_t launchesOfGpu, double seconds) {
    if (simulated.stopped)
        return "it was stopped";
    for (const Finding& finding : simulated.findings) {
        using enum FindingKind;
        if (finding.kind == Timeout)
            return finding.projectedSeconds ? formatted("it was sure to need more than its {} s", seconds)
                                            : formatted("its {} s were over", seconds);
        const bool isOwnLimit = finding.kind == Unsupported || finding.kind == DeviceError || finding.kind == Setup ||
                                finding.kind == LaunchConfig || finding.kind == ApiError;
        if (isOwnLimit && finding.severity == Severity::Error)
            return "it had to give up: " + finding.message;
    }
    const bool endedAtFault = hasErrors(simulated.findings) && simulated.coverage.launches < launchesOfGpu;
    return endedAtFault ? "it met an error" : "";
}

} // namespace

bool wantsSimulatedPass(const RunRequest& request, const Report& report) {
    // A race may be why a result is wrong. Any other error is there to be mended first.
    return request.deviceIsAutomatic && request.checks && report.coverage.wasOnGpu && report.coverage.launches > 0 &&
           !report.stopped && !firstFault(report.findings);
}

void addSimulatedPass(RunRequest request, const DeviceInfo& gpu, double seconds, const std::stop_token& stop,
                      Report& report) {
    SimulatedPass& pass = report.coverage.simulatedPass.emplace();
    std::int64_t bytes = 0;
    for (const BufferResult& buffer : report.buffers)
        bytes += static_cast<std::int64_t>(buffer.layout.storedBytes());
    if (bytes > availableMemoryBytes() / shareOfFreeMemory) {
        pass.whyItEnded = formatted("it had to give up: {} of buffers are too much for it", formatBytes(bytes));
        return;
    }

    request.device = simulatorLike(gpu).id;
    request.timeoutSeconds = seconds;
    request.timeoutPerLaunch = request.isLive = request.estimates = false;
    request.handover.reset();
    request.purpose = {};
    request.readOnlyBuffers.clear();
    dropExpectations(request.setup); // The GPU's results have been compared.
    Report simulated = Session(std::move(request)).run({.stop = stop, .onProgress = [&](const Progress& progress) {
                                                            pass.fraction = progress.fraction;
                                                        }});

    pass.launches = simulated.coverage.launches;
    pass.whyItEnded = whyItEnded(simulated, report.coverage.launches, seconds);
    pass.isWhole = pass.whyItEnded.empty();
    for (std::string& gap : simulated.coverage.gaps) {
        if (std::ranges::count(report.coverage.gaps, gap) == 0)
            report.coverage.gaps.push_back(std::move(gap));
    }
    for (Finding& finding : simulated.findings) {
        const auto isSame = [&](const Finding& known) { return isSameFault(finding, known); };
        if (isFaultOfTheCode(finding) && std::ranges::none_of(report.findings, isSame))
            report.findings.push_back(std::move(finding));
    }
}

} // namespace kp
