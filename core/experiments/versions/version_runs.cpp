#include "experiments/versions/version_runs.h"

#include "device/profiles.h"
#include "experiments/kept_results.h"
#include "experiments/timing.h"
#include "experiments/versions/rival_kernels.h"
#include "experiments/versions/version_sizes.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

using Result = Version::Result;

/// The figures of a version do not need its run, so nobody should wait long for that.
constexpr double secondsToCompareIn = 10;

Program compileVersion(const Version& version, const DeviceInfo& device, Engine& engine) {
    return engine.compile(compileRequestFor(version.source, version.setup, device, version.folder));
}

class VersionRunner {
public:
    VersionRunner(const DeviceInfo& device, std::optional<double> timeoutSeconds, Engine& engine,
                  const std::stop_token& stop)
        : m_device(device), m_timeoutSeconds(timeoutSeconds), m_engine(engine), m_stop(stop) {}

    void run(Version& version) {
        RunRequest request{.setup = version.setup,
                           .program = compileVersion(version, m_device, m_engine),
                           .device = m_device.id,
                           .folder = version.folder,
                           .timeoutSeconds = m_timeoutSeconds.value_or(secondsToCompareIn)};
        const Plan plan = makePlan(request.setup, &request.program, m_device);
        version.figures.reset();
        version.size = sizeOfProblem(request.setup, plan.check.buffers);
        if (fails(version, request.program.findings) || fails(version, plan.check.findings))
            return;
        judge(version, m_engine.run(request, {.stop = m_stop}), plan);

        request.checks = false;
        std::optional<Timing> timing;
        if (m_device.kind == DeviceKind::Gpu && version.result != Result::Fails) {
            request.purpose = TimingRequest{};
            if (const Report timed = m_engine.run(request, {.stop = m_stop}); timed.timing())
                timing = *timed.timing();
        }
        request.purpose = EstimateRequest{};
        request.device = profileNearest(m_device).id;
        if (const std::optional<Estimate> estimate = m_engine.run(request, {.stop = m_stop}).estimate)
            version.figures = figuresOf(*estimate);
        if (timing && version.figures) {
            version.figures->milliseconds = summarise(*timing).median;
            version.figures->isMeasured = true;
            version.figures->isLowerBound = false;
        }
    }

private:
    static void conclude(Version& version, Result result, std::string remark) {
        version.result = result;
        version.remark = std::move(remark);
    }

    static bool fails(Version& version, std::span<const Finding> findings) {
        const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity);
        if (error != findings.end())
            conclude(version, Result::Fails, error->message);
        return error != findings.end();
    }

    void judge(Version& version, const Report& report, const Plan& plan) {
        const Finding* fault = firstFault(report.findings);
        const bool isTooLarge = fault && m_device.kind == DeviceKind::Simulator &&
                                (fault->kind == FindingKind::Timeout || fault->kind == FindingKind::DeviceError);
        if (isTooLarge || report.stopped)
            return conclude(version, Result::NotCompared, report.stopped ? "it was stopped" : fault->message);
        if (fails(version, report.findings))
            return;
        const std::string problem = problemOf(version.setup, report);
        if (!m_baseline) {
            m_baseline = KeptResults::take(m_engine, report, version.name);
            m_problem = problem;
            return m_baseline ? conclude(version, Result::Baseline, "it ran without an error")
                              : conclude(version, Result::NotCompared, "its buffers are too large to keep");
        }
        if (problem != m_problem)
            return conclude(version, Result::NotCompared, "its inputs have other sizes");
        if (const std::optional<KeptResults::Verdict> verdict = m_baseline->compare(m_engine, report, plan, m_stop))
            conclude(version,
                     verdict->differs     ? Result::Differs
                     : verdict->isPartial ? Result::NotCompared
                                          : Result::Agrees,
                     verdict->remark);
    }

    const DeviceInfo& m_device;
    std::optional<double> m_timeoutSeconds;
    Engine& m_engine;
    const std::stop_token& m_stop;
    std::optional<KeptResults> m_baseline;
    std::string m_problem;
};

} // namespace

std::vector<Version> versionsIn(std::span<const Version> playgrounds, const DeviceInfo& device, Engine& engine) {
    std::vector<Version> versions;
    for (std::size_t number = 0; number < playgrounds.size(); ++number) {
        const Version& whole = playgrounds[number];
        const std::vector<Version> rivals = rivalKernelsOf(whole, compileVersion(whole, device, engine));
        for (Version version : rivals.empty() ? std::vector{whole} : rivals) {
            if (!rivals.empty())
                version.name =
                    playgrounds.size() > 1 ? formatted("{}: {}", whole.name, version.kernel) : version.kernel;
            version.playground = number;
            versions.push_back(std::move(version));
        }
    }
    return versions;
}

void runVersions(std::span<Version> versions, const DeviceInfo& device, std::optional<double> timeoutSeconds,
                 Engine& engine, const std::stop_token& stop, const std::function<void()>& onChange) {
    VersionRunner runner(device, timeoutSeconds, engine, stop);
    for (Version& version : versions) {
        Version tried = version;
        runner.run(tried);
        if (stop.stop_requested())
            return;
        version = std::move(tried);
        onChange();
    }
}

} // namespace kp
