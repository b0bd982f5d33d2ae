#include "experiments/comparison.h"

#include "device/profiles.h"
#include "explain/explain.h"
#include "plan/plan.h"
#include "run/devices.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

const DeviceInfo& simulatorFor(const DeviceInfo& other) {
    return other.kind == DeviceKind::Gpu ? simulatorLike(other) : simulatorProfiles().front();
}

/// Cells that no kernel writes would otherwise differ by whatever the memory held before.
void zeroUninitialised(Setup& setup, std::span<const BufferLayout> layouts) {
    for (const BufferLayout& layout : layouts) {
        BufferSpec& buffer = *findNamed(setup.buffers, layout.name);
        if (buffer.init.empty() && !buffer.data && buffer.file.empty())
            buffer.init = layout.type.kind == Type::Kind::Struct ? ValueSpec{.isTable = true} : ValueSpec{"0"};
    }
}

void runOn(Engine& engine, RunRequest request, const RunControl& control, Outcome& outcome) {
    zeroUninitialised(request.setup, checkSetup(request.setup, &outcome.program, outcome.device).buffers);
    request.checks = false;
    checkAndRun(engine, std::move(request), control, outcome);
    std::vector<Finding>& findings = outcome.report.findings;
    findings.insert(findings.begin(), outcome.program.findings.begin(), outcome.program.findings.end());
    outcome.totalMilliseconds = outcome.program.milliseconds + outcome.report.times.totalMilliseconds;
}

/// Threads print in any order, so the lines are sorted.
std::optional<std::array<std::string, 2>> firstDifferingLine(std::string_view first, std::string_view second) {
    std::vector<std::string_view> left = splitLines(first);
    std::vector<std::string_view> right = splitLines(second);
    std::ranges::sort(left);
    std::ranges::sort(right);
    const auto [a, b] = std::ranges::mismatch(left, right);
    if (a == left.end() && b == right.end())
        return std::nullopt;
    return std::array{std::string(a == left.end() ? "" : *a), std::string(b == right.end() ? "" : *b)};
}

void compareResults(const Setup& setup, const std::array<Engine*, 2>& engines, const std::stop_token& stop,
                    Comparison& comparison) {
    const auto keptBuffers = [&](const Outcome& run) {
        return run.ran && !run.report.deviceLost &&
               (setup.program ? run.report.program.status.has_value()
                              : run.report.buffers.size() == setup.buffers.size());
    };
    if (!std::ranges::all_of(comparison.runs, keptBuffers))
        return;
    const auto& [first, second] = comparison.runs;
    const Plan plan = makePlan(setup, &second.program, second.device);
    for (std::size_t k = 0; k < first.report.buffers.size(); ++k) {
        const BufferLayout& layout = first.report.buffers[k].layout;
        // A program may size its memory by what the device offers.
        const auto twin = std::ranges::find_if(second.report.buffers, [&](const BufferResult& other) {
            return other.layout.name == layout.name && other.layout.type.name == layout.type.name &&
                   other.layout.shape == layout.shape;
        });
        if (twin == second.report.buffers.end())
            continue;
        using enum BufferRef::Version;
        std::optional<BufferDifference> difference = compareBuffers(
            engines[0]->reader(layout, engines[0] == engines[1] ? PreviousRun : Now),
            engines[1]->reader(twin->layout, Now), setup.program ? std::nullopt : plan.buffers[k].tolerance, stop);
        if (!difference) {
            comparison.stopped = true;
            comparison.buffers.clear();
            return;
        }
        comparison.buffers.push_back(std::move(*difference));
    }
    comparison.differingLine = firstDifferingLine(first.report.output, second.report.output);
    comparison.compared = true;
}

} // namespace

bool Comparison::agrees() const {
    return compared && !hasRunErrors() && !differingLine && iterationsAgree() &&
           std::ranges::none_of(buffers, &BufferDifference::cellsBeyondTolerance);
}

Comparison compareDevices(const std::string& source, const RunRequest& request, const DeviceInfo& other, Engine& first,
                          Engine& second, const RunControl& control) {
    Comparison comparison{.runs = {Outcome{.device = simulatorFor(other)}, Outcome{.device = other}}};
    const auto compileFor = [&](Engine& engine, const DeviceInfo& device) {
        return engine.compile(compileRequestFor(source, request.setup, device, request.folder));
    };
    auto& [simulated, others] = comparison.runs;
    const bool isGpu = other.kind == DeviceKind::Gpu;
    simulated.program = compileFor(first, isGpu ? other : simulated.device);
    others.program = isGpu ? simulated.program : compileFor(second, other);
    const std::array engines{&first, &second};
    for (std::size_t side = 0; side < engines.size(); ++side) {
        Outcome& outcome = comparison.runs[side];
        if (!control.stop.stop_requested())
            runOn(*engines[side], request, control, outcome);
        nameFiles(outcome.report.findings, outcome.program.files);
        comparison.stopped = control.stop.stop_requested() || outcome.report.stopped;
        if (comparison.stopped)
            return comparison;
    }
    compareResults(request.setup, engines, control.stop, comparison);
    return comparison;
}

Comparison compareOrders(const Outcome& usual, RunRequest request, Engine& first, Engine& second,
                         const RunControl& control) {
    Comparison comparison{
        .runs = {usual, Outcome{.device = usual.device}}, .isOfOrders = true, .stopped = usual.report.stopped};
    // A race between streams, or with the host, has no thread.
    const auto isRaceOfThreads = [](const Finding& finding) {
        return finding.kind == FindingKind::Race && finding.thread;
    };
    if (comparison.stopped || std::ranges::none_of(usual.report.findings, isRaceOfThreads))
        return comparison;
    request.purpose = OtherOrderRequest{};
    request.isLive = false;
    Outcome& other = comparison.runs[1];
    other.program = usual.program;
    other.report = second.run(request, control);
    other.ran = true;
    std::erase_if(other.report.findings, [&](const Finding& finding) {
        return finding.kind == FindingKind::Race ||
               std::ranges::any_of(usual.report.findings,
                                   [&](const Finding& known) { return repeats(finding, known); });
    });
    comparison.stopped = control.stop.stop_requested() || other.report.stopped;
    if (!comparison.stopped)
        compareResults(request.setup, {&first, &second}, control.stop, comparison);
    return comparison;
}

} // namespace kp
