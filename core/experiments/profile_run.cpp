#include "experiments/profile_run.h"

#include "run/devices.h"

#include <algorithm>

namespace kp {

namespace {

constexpr const char* incomplete = "the profile is incomplete, since its run on the simulator ended early: ";

} // namespace

bool countsByItself(const RunRequest& request, const DeviceInfo& device) {
    return request.profiles && !request.checks && device.kind == DeviceKind::Simulator;
}

void addProfile(RunRequest request, const DeviceInfo& device, const RunControl& control, Report& report) {
    if (report.stopped || std::ranges::count(report.findings, FindingKind::Timeout, &Finding::kind) > 0)
        return;
    if (device.kind == DeviceKind::Gpu)
        request.device = simulatorLike(device).id;
    request.checks = false;
    request.isLive = false;
    Report counted = Session(std::move(request)).run({.stop = control.stop, .onProgress = control.onProgress});
    report.lines = std::move(counted.lines);
    report.stopped = counted.stopped;
    // A wrong result is the first run's to report. Whatever else is an error has ended the counting.
    const auto ending = std::ranges::find_if(counted.findings, [](const Finding& finding) {
        return finding.severity == Severity::Error && finding.kind != FindingKind::Mismatch;
    });
    if (ending != counted.findings.end() && !hasErrors(report.findings)) {
        ending->severity = Severity::Warning;
        ending->message = incomplete + ending->message;
        report.findings.push_back(std::move(*ending));
    }
}

bool hasWholeProfile(const Report& report) {
    return !report.lines.empty() && std::ranges::none_of(report.findings, [](const Finding& finding) {
        return finding.message.starts_with(incomplete);
    });
}

} // namespace kp
