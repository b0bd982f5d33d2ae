#include "experiments/profile_run.h"

#include "run/devices.h"

#include <algorithm>

namespace kp {

void addProfile(RunRequest request, const DeviceInfo& device, const RunControl& control, Report& report) {
    if (report.stopped || std::ranges::count(report.findings, FindingKind::Timeout, &Finding::kind) > 0)
        return;
    if (device.kind == DeviceKind::Gpu)
        request.device = simulatorLike(device).id;
    request.checks = request.isLive = request.estimates = false;
    dropExpectations(request.setup);
    Report counted = Session(std::move(request)).run({.stop = control.stop, .onProgress = control.onProgress});
    report.product = std::move(counted.product);
    report.stopped = counted.stopped;
    if (const Finding* fault = firstFault(counted.findings); fault && !hasErrors(report.findings)) {
        Finding& warning = report.findings.emplace_back(*fault);
        warning.severity = Severity::Warning;
        warning.message.insert(0, "the profile is incomplete, since its run on the simulator ended early: ");
    }
}

} // namespace kp
