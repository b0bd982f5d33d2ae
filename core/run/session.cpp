#include "run/session.h"

#include "gpu/gpu.h"
#include "model/finding_limit.h"
#include "model/last_words.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/process_guard.h"
#include "run/contents.h"
#include "run/devices.h"
#include "run/watchdog_warning.h"
#include "sim/debug/watcher.h"
#include "sim/profile/profiler.h"
#include "sim/simulator.h"

#include <algorithm>

namespace kp {

namespace {

constexpr double defaultGpuSeconds = 10;
constexpr double defaultSimulatorSeconds = 60;

Finding outOfMemory(std::string message) {
    return {.kind = FindingKind::DeviceError,
            .message = std::move(message),
            .hint = "use smaller buffers; the checks and `expect` each keep a copy of them"};
}

/// Each part of a run refuses what cannot fit. What they take together shows only as they touch it.
ProcessGuard guardMemory() {
    const std::int64_t bytes = availableMemoryBytes() / 8 * 7;
    return {{.bytes = bytes}, [bytes](ProcessGuard::Trouble) {
                endProcessWith(outOfMemory(
                    formatted("the run was stopped when it needed more than {} of memory, nearly all that was free",
                              formatBytes(bytes))));
            }};
}

/// Does `work` under guard, and puts whatever ends it early into the report.
void reportingFailures(Report& report, const std::function<void()>& work) {
    const ProcessGuard guard = guardMemory();
    try {
        work();
    } catch (const FindingError& error) {
        report.findings.push_back(error.finding());
    } catch (const Stopped&) {
        report.stopped = true;
    } catch (const std::bad_alloc&) {
        report.findings.push_back(outOfMemory("this computer has too little memory for the run"));
    }
}

} // namespace

class Session::State {
public:
    State(RunRequest request, const SimulatorTuning& tuning)
        : m_request(std::move(request)), m_tuning(tuning), m_info(chooseDevice(m_request.device)),
          m_team(usableCores()) {
        m_tuning.inOtherOrder = m_request.isFor<OtherOrderRequest>() != nullptr;
        // Only the simulator counts, and only in the optimised code.
        m_tuning.profiles = m_request.isFor<ProfileRequest>() && !m_request.checks && !isOnGpu();
    }

    Report run(const RunControl& control) {
        const Stopwatch total;
        Report report;
        reportingFailures(report, [&] {
            Plan plan = makePlan(m_request.setup, &m_request.program, m_info);
            report = {.findings = plan.check.findings, .launches = plan.check.launches};
            if (m_request.program.compiled && !hasErrors(report.findings))
                execute(std::move(plan), control, report);
        });
        finish(report);
        m_hasBuffers = !report.buffers.empty();
        report.times.totalMilliseconds = total.milliseconds();
        return report;
    }

    Repetition repeat(const std::stop_token& stop) {
        m_supervision.stop = stop;
        Repetition again;
        reportingFailures(again.report, [&] { again = m_workload->repeat(); });
        finish(again.report);
        return again;
    }

    BufferReader buffer(const BufferRef& wanted) {
        for (const BufferReader& extra : m_watcher ? m_watcher->buffers() : std::vector<BufferReader>()) {
            if (extra.layout.name != wanted.name)
                continue;
            if (wanted.version != BufferRef::Version::Now)
                throw InputError(formatted("{} has no other version", wanted.name));
            return extra;
        }
        if (!m_hasBuffers)
            throw InputError(formatted("the run left no buffers, so {} cannot be read", wanted.name));
        return m_workload->buffer(wanted);
    }

    void follow(const State& earlier) {
        if (earlier.m_hasBuffers)
            m_previousRun = earlier.m_workload->keepBuffers();
        const std::optional<Handover>& handover = m_request.handover;
        if (handover && handover->isRepeated) {
            m_handedOver = earlier.m_handedOver;
        } else if (handover && earlier.m_hasBuffers) {
            const auto version = handover->frame ? BufferRef::Version::Frame : BufferRef::Version::Now;
            for (const BufferResult& buffer : earlier.m_workload->describeBuffers()) {
                const std::string& name = buffer.layout.name;
                m_handedOver.emplace(name, earlier.m_workload->buffer({name, version, handover->frame.value_or(0)}));
            }
        }
    }

    const DeviceInfo& device() const { return m_info; }

private:
    bool isOnGpu() const { return m_info.kind == DeviceKind::Gpu; }

    std::unique_ptr<Device> openDevice() {
        return isOnGpu() ? openGpu(m_info, m_request.program, m_request.checks)
                         : openSimulator(m_info, m_request.program, m_request.checks, m_team, m_tuning);
    }

    void execute(Plan plan, const RunControl& control, Report& report) {
        const Setup& setup = m_request.setup;
        if (m_request.handover && m_handedOver.empty())
            throw FindingError({.kind = FindingKind::DeviceError,
                                .message = "the buffers that the loop was to go on from are gone",
                                .hint = "run it again from the start"});
        if (isOnGpu() && m_request.checks && m_info.hasWatchdog && !setup.program)
            warnOfWatchdog(m_request, plan, m_info, m_team, control.stop, report);

        Pauses pauses(control, m_supervision, m_request.isLive);
        makeWatcher(pauses, report);
        m_device = openDevice();
        report.coverage = {.hasRun = true,
                           .hadChecks = m_request.checks,
                           .wasOnGpu = isOnGpu(),
                           .wasProgram = setup.program,
                           .hadGuesses = !setup.guesses.empty()};
        const double usualLimit = plan.timeoutSeconds.value_or(isOnGpu() ? defaultGpuSeconds : defaultSimulatorSeconds);
        m_supervision = {.stop = control.stop,
                         .limitSeconds = m_request.timeoutSeconds.value_or(usualLimit),
                         .limitIsPerLaunch = m_request.timeoutPerLaunch,
                         .wantsEstimates = m_request.estimates && !isOnGpu()};
        if (m_supervision.wantsEstimates)
            report.estimate = {.device = m_info.id};
        if (m_watcher)
            m_supervision.onLaunch = [this](const LaunchPlace& place) { m_watcher->place = place; };

        const RunContext context{
            m_request,   m_info, *m_device, m_team, m_supervision, m_previousRun, [this] { return openDevice(); },
            m_handedOver};
        m_workload = setup.program ? makeProgramWorkload(context) : makeLaunchWorkload(context, std::move(plan));
        m_hasBuffers = true;
        m_workload->run(control, pauses, report);
        std::ranges::move(m_device->gaps(), std::back_inserter(report.coverage.gaps));

        if (const auto* trace = m_request.isFor<TraceRequest>(); trace && !report.buffers.empty())
            finishTrace(trace->buffer, report);
        if (m_tuning.profiles)
            finishProfile(report);
        if (report.output.size() == maxOutputBytes)
            report.output += formatted("\n[the output is cut off after {} MiB]\n", maxOutputBytes >> 20);
    }

    void finish(Report& report) {
        limitFindings(report.findings);
        nameFiles(report.findings, m_request.program.files);
        m_supervision.stop = {}; // Reading a buffer later on is no part of the run.
    }

    /// For a request that steps or traces.
    void makeWatcher(Pauses& pauses, Report& report) {
        if (const auto* trace = m_request.isFor<TraceRequest>()) {
            std::vector<std::string> names{trace->buffer};
            for (const SwapSpec& swap : m_request.setup.loop.swaps)
                names.insert(names.end(), {swap.first, swap.second});
            m_watcher = makeTracer(*trace, names);
        } else if (const auto* first = m_request.isFor<StepCommand>()) {
            m_watcher = makeStepper(*first, [&](StepperStop stop) { return pauseAt(std::move(stop), pauses, report); });
        } else {
            return;
        }
        if (isOnGpu() || !m_request.checks)
            throw FindingError({.message = "stepping and tracing need the simulator, with its checks on"});
        m_watcher->layoutOf = [this](int tag) -> const BufferLayout& { return m_workload->layoutOf(tag); };
        m_tuning.watcher = m_watcher.get();
    }

    std::optional<StepCommand> pauseAt(StepperStop stop, Pauses& pauses, Report& report) {
        const Resume resume = pauses.hold(report, {}, [&](Report& shown) {
            shown.product = std::move(stop);
            shown.buffers = m_workload->describeBuffers();
            addWatchersBuffers(shown);
        });
        return resume.endsRun ? std::nullopt : resume.step;
    }

    void addWatchersBuffers(Report& report) const {
        for (const BufferReader& reader : m_watcher->buffers())
            report.buffers.push_back({.layout = reader.layout});
    }

    void finishTrace(const std::string& name, Report& report) {
        try {
            const BufferReader traced = buffer({name});
            m_watcher->finish(traced, m_workload->tagOf(name), report);
        } catch (const InputError& error) {
            report.findings.push_back({.message = error.what()});
        }
        addWatchersBuffers(report);
    }

    void finishProfile(Report& report) const {
        Profile profile{.lines = m_device->profile(), .isWhole = !report.stopped && !firstFault(report.findings)};
        sim::nameBuffers(profile.lines, [this](int tag) { return m_workload->layoutOf(tag).name; });
        report.product = std::move(profile);
    }

    RunRequest m_request;
    SimulatorTuning m_tuning;
    DeviceInfo m_info;
    ThreadTeam m_team;
    Frame m_previousRun;
    Frame m_handedOver;
    std::unique_ptr<Watcher> m_watcher;
    std::unique_ptr<Device> m_device;
    Supervision m_supervision;
    std::unique_ptr<Workload> m_workload; ///< It uses all of the above, and so must die first.
    bool m_hasBuffers = false;
};

Session::Session(RunRequest request, const SimulatorTuning& tuning)
    : m_state(std::make_unique<State>(std::move(request), tuning)) {}
Session::~Session() = default;

Report Session::run(const RunControl& control) { return m_state->run(control); }
Repetition Session::repeat(const std::stop_token& stop) { return m_state->repeat(stop); }
BufferReader Session::buffer(const BufferRef& wanted) { return m_state->buffer(wanted); }
void Session::follow(const Session& earlier) { m_state->follow(*earlier.m_state); }
const DeviceInfo& Session::device() const { return m_state->device(); }

} // namespace kp
