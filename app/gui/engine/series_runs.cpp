#include "engine/series_runs.h"

#include "worker/worker_engine.h"

namespace kp::gui {

namespace {

/// A worker beside the host's, which the host's stop ends too.
struct SecondWorker {
    SecondWorker(const std::filesystem::path& kpad, const std::stop_token& stop)
        : client(kpad), onStop(stop, [this] { client.stop(); }) {}

    WorkerClient client;
    WorkerEngine engine{client};
    std::stop_callback<std::function<void()>> onStop;
};

} // namespace

Series comparisonWith(const DeviceInfo& other, const std::filesystem::path& kpad) {
    return [other, kpad](const SeriesHost& host, const RunRequest& request, EndedRun& outcome) {
        SecondWorker second(kpad, host.control.stop);
        Comparison comparison =
            compareDevices(outcome.source, request, other, host.engine, second.engine, host.control);
        outcome.device = comparison.runs[0].device;
        outcome.checks = false;
        outcome.report = comparison.runs[0].report;
        outcome.report.stopped = comparison.stopped;
        if (!comparison.stopped)
            outcome.comparison = std::move(comparison);
    };
}

Series otherOrder(const std::filesystem::path& kpad) {
    return [kpad](const SeriesHost& host, const RunRequest& request, EndedRun& outcome) {
        outcome.report = host.engine.run(request, host.control);
        const Outcome usual{
            .device = outcome.device, .program = request.program, .report = outcome.report, .ran = true};
        // A worker keeps no previous run of a whole program, so there a second one takes the other order.
        SecondWorker second(kpad, host.control.stop);
        Comparison orders = compareOrders(usual, request, host.engine,
                                          request.setup.program ? second.engine : host.engine, host.control);
        if (const Outcome& other = orders.runs[1]; other.ran && !request.setup.program) {
            outcome.report = other.report;
            outcome.report.findings.insert(outcome.report.findings.begin(), usual.report.findings.begin(),
                                           usual.report.findings.end());
        }
        const auto changed = std::ranges::find_if(orders.buffers, &BufferDifference::differingCells);
        if (changed != orders.buffers.end())
            outcome.mainBuffer = changed->layout.name;
        outcome.report.stopped = orders.stopped;
        if (!orders.stopped)
            outcome.comparison = std::move(orders);
    };
}

Series awkwardSizesOf(const std::string& value) {
    return [value](const SeriesHost& host, const RunRequest& request, EndedRun& outcome) {
        AwkwardResult result =
            tryAwkwardSizes(outcome.source, request, outcome.device, value, host.engine, host.control, host.onSize);
        outcome.report = std::move(result.outcome.report);
        // A define can make the source fail at this size alone, which the live check has not seen.
        const std::vector<Finding>& diagnostics = result.outcome.program.findings;
        outcome.report.findings.insert(outcome.report.findings.begin(), diagnostics.begin(), diagnostics.end());
        nameFiles(outcome.report.findings, result.outcome.program.files);
        outcome.awkward = std::move(result.trial);
    };
}

} // namespace kp::gui
