#include "run/session.h"

#include "experiments/profile_run.h"
#include "experiments/program_timer.h"
#include "experiments/simulated_pass.h"
#include "experiments/timer.h"
#include "expression/expression_meter.h"
#include "gpu/gpu.h"
#include "model/finding_limit.h"
#include "model/last_words.h"
#include "model/wording.h"
#include "plan/live_values.h"
#include "platform/format.h"
#include "platform/process_guard.h"
#include "run/devices.h"
#include "run/launcher.h"
#include "run/program_session.h"
#include "run/run_history.h"
#include "run/watchdog_warning.h"
#include "sim/debug/watcher.h"
#include "sim/profile/profiler.h"
#include "sim/simulator.h"

#include <algorithm>
#include <numeric>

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

} // namespace

class Session::State {
public:
    State(RunRequest request, const SimulatorTuning& tuning)
        : m_request(std::move(request)), m_tuning(tuning), m_info(chooseDevice(m_request.device)),
          m_team(usableCores()) {}

    Report run(const RunControl& control) {
        const Stopwatch total;
        const ProcessGuard guard = guardMemory();
        m_plan = makePlan(m_request.setup, &m_request.program, m_info);
        Report report{.findings = m_plan.check.findings, .launches = m_plan.check.launches};
        try {
            if (m_request.program.compiled && !hasErrors(report.findings))
                execute(control, report);
        } catch (const FindingError& error) {
            report.findings.push_back(error.finding());
        } catch (const Stopped&) {
            report.stopped = true;
        } catch (const std::bad_alloc&) {
            report.findings.push_back(outOfMemory("this computer has too little memory for the run"));
        }
        limitFindings(report.findings);
        nameFiles(report.findings, m_request.program.files);
        m_readable = !report.buffers.empty();
        m_supervision.stop = {};
        report.totalMilliseconds = total.milliseconds();
        return report;
    }

    BufferReader buffer(const BufferRef& wanted) {
        for (const BufferReader& extra : m_watcher ? m_watcher->buffers() : std::vector<BufferReader>()) {
            if (extra.layout.name != wanted.name)
                continue;
            if (wanted.version != BufferRef::Version::Now)
                throw InputError(formatted("{} has no other version", wanted.name));
            return extra;
        }
        if (m_wholeProgram)
            return m_wholeProgram->buffer(wanted);
        const int number = numberOf(wanted.name);
        if (!m_readable)
            throw InputError(formatted("the run left no buffers, so {} cannot be read", wanted.name));
        return m_history->reader(number, wanted);
    }

    void follow(const State& earlier) {
        if (earlier.m_readable && earlier.m_history)
            m_previousRun = earlier.m_history->keepBuffers();
    }

private:
    void execute(const RunControl& control, Report& report) {
        const bool onGpu = m_info.kind == DeviceKind::Gpu;
        if (onGpu && m_request.checks && m_info.hasWatchdog && !m_request.setup.program)
            warnOfWatchdog(m_request, m_plan, m_info, m_team, control.stop, report);
        if (m_request.stepping || m_request.trace) {
            if (onGpu || !m_request.checks)
                throw FindingError({.message = "stepping and tracing need the simulator, with its checks on"});
            makeWatcher(control, report);
        }
        m_tuning.inOtherOrder = m_request.inOtherOrder;
        m_tuning.profiles = countsByItself(m_request, m_info);
        const auto openDevice = [this, onGpu] {
            return onGpu ? openGpu(m_info, m_request.program, m_request.checks)
                         : openSimulator(m_info, m_request.program, m_request.checks, m_team, m_tuning);
        };
        m_device = openDevice();
        report.coverage = {.hasRun = true,
                           .hadChecks = m_request.checks,
                           .wasOnGpu = onGpu,
                           .wasProgram = m_request.setup.program,
                           .hadGuesses = !m_request.setup.guesses.empty()};
        m_supervision = {.stop = control.stop,
                         .limitSeconds = m_request.timeoutSeconds.value_or(
                             m_plan.timeoutSeconds.value_or(onGpu ? defaultGpuSeconds : defaultSimulatorSeconds)),
                         .limitIsPerLaunch = m_request.timeoutPerLaunch};
        if (m_watcher)
            m_supervision.onLaunch = [this](const LaunchPlace& place) { m_watcher->place = place; };
        if (m_request.setup.program)
            m_wholeProgram.emplace(m_request, m_info, *m_device, m_supervision, report).run(control);
        else
            runLaunches(control, report);
        for (const RecordedLaunch& launch : report.recorded)
            report.coverage.launches += launch.times;
        std::ranges::move(m_device->gaps(), std::back_inserter(report.coverage.gaps));
        if (wantsSimulatedPass(m_request, report))
            addSimulatedPass(m_request, m_info, simulatedPassSeconds, control.stop, report);
        if (m_wholeProgram && m_request.timedRuns > 0 && !report.stopped && !hasErrors(report.findings))
            timeProgram(m_request, m_info, openDevice, m_supervision, control.onProgress, report);
        if (m_request.trace && !report.buffers.empty())
            finishTrace(report);
        if (m_request.profiles)
            finishProfile(control, report);
        if (report.output.size() == maxOutputBytes)
            report.output += formatted("\n[the output is cut off after {} MiB]\n", maxOutputBytes >> 20);
    }

    void makeWatcher(const RunControl& control, Report& report) {
        if (m_request.trace) {
            std::vector<std::string> names{m_request.trace->buffer};
            for (const SwapSpec& swap : m_request.setup.loop.swaps)
                names.insert(names.end(), {swap.first, swap.second});
            m_watcher = makeTracer(*m_request.trace, names);
        } else {
            m_watcher = makeStepper(*m_request.stepping,
                                    [&](StepperStop stop) { return pauseAt(std::move(stop), control, report); });
        }
        m_watcher->layoutOf = [this](int tag) -> const BufferLayout& { return layoutOf(tag); };
        m_tuning.watcher = m_watcher.get();
    }

    std::optional<StepCommand> pauseAt(StepperStop stop, const RunControl& control, Report& report) {
        Report shown = reportOfPause(report);
        shown.stop = std::move(stop);
        shown.buffers = m_wholeProgram ? std::vector<BufferResult>() : m_history->describeBuffers();
        addBuffers(m_wholeProgram ? m_wholeProgram->program().buffers() : std::vector<BufferReader>(), shown);
        addBuffers(m_watcher->buffers(), shown);
        report.curves.measure.clear();
        m_readable = true;
        const Stopwatch paused;
        const Resume resume = control.onPause(shown);
        m_supervision.clock.discount(paused.seconds());
        return resume.endsRun ? std::nullopt : resume.step;
    }

    void finishTrace(Report& report) {
        const std::string& name = m_request.trace->buffer;
        m_readable = true;
        try {
            const BufferReader traced = buffer({name});
            m_watcher->finish(traced,
                              m_wholeProgram ? m_wholeProgram->program().tagOf(name) : m_buffers->tagOf(numberOf(name)),
                              report);
        } catch (const InputError& error) {
            report.findings.push_back({.message = error.what()});
        }
        addBuffers(m_watcher->buffers(), report);
    }

    void finishProfile(const RunControl& control, Report& report) const {
        if (!m_tuning.profiles)
            return addProfile(m_request, m_info, control, report);
        report.lines = m_device->profile();
        sim::nameBuffers(report.lines, [this](int tag) { return layoutOf(tag).name; });
    }

    const BufferLayout& layoutOf(int tag) const {
        return m_wholeProgram ? m_wholeProgram->program().layoutOf(tag)
                              : m_plan.buffers[m_buffers->bufferWithTag(tag)].layout;
    }

    static void addBuffers(const std::vector<BufferReader>& readers, Report& report) {
        for (const BufferReader& reader : readers)
            report.buffers.push_back({.layout = reader.layout});
    }

    /// Throws InputError.
    int numberOf(const std::string& name) const {
        const BufferSpec* spec = findNamed(m_request.setup.buffers, name);
        if (!spec)
            throw InputError(formatted("there is no buffer named {}", name));
        return static_cast<int>(spec - m_request.setup.buffers.data());
    }

    void runLaunches(const RunControl& control, Report& report) {
        for (const std::string& name : m_request.readOnlyBuffers)
            m_plan.buffers[numberOf(name)].isReadByOthers = true;
        m_buffers.emplace(m_plan, *m_device);
        m_contents.emplace(m_plan, *m_buffers, m_team, m_supervision).fill(m_request.folder, m_request.isLive);
        m_history.emplace(m_plan, *m_buffers, *m_contents, m_previousRun);
        copySymbols(m_plan, *m_buffers, *m_device);
        noteLoop(report);
        std::optional<Timer> timer;
        if (m_request.timedRuns > 0)
            timer.emplace(m_plan, m_request.program, m_info, *m_device, *m_buffers);

        Launcher launcher(m_plan, m_info, *m_device, *m_buffers, m_supervision, report);
        const ExpressionMeter meter([this](std::int64_t) {
            if (m_supervision.clock.seconds() > m_supervision.deadline())
                throw FindingError(formulasTimedOut(m_supervision.limitSeconds));
        });
        std::function<Resume()> onPause;
        if (m_request.isLive && control.onPause)
            onPause = [&] { return pause(control, launcher, report); };
        const bool completed = launcher.run(control.onProgress, onPause);
        report.coverage.launches = std::reduce(launcher.launchCounts().begin(), launcher.launchCounts().end());
        for (Finding& finding : report.findings)
            offerSmallerSetup(finding, m_request.setup, m_plan, m_info, report.iterations, m_supervision);
        if (report.deviceLost)
            return;
        report.buffers = m_history->describeBuffers();
        if (!report.frames.empty() && report.frames.back() != report.iterations)
            record(report);
        if (completed)
            compareResults(report);
        if (timer && completed && !hasErrors(report.findings))
            timer->measure(m_request.timedRuns, m_supervision, control.onProgress, report);
    }

    void compareResults(Report& report) {
        for (int buffer = 0; buffer < std::ssize(report.buffers); ++buffer) {
            if (std::optional<Finding> mismatch = m_contents->compare(buffer, report.buffers[buffer]))
                report.findings.push_back(std::move(*mismatch));
        }
        for (const std::string& name : m_request.readOnlyBuffers) {
            if (std::optional<Finding> change = m_contents->findChange(numberOf(name)))
                report.findings.push_back(std::move(*change));
        }
    }

    void noteLoop(Report& report) const {
        report.mostIterations = m_plan.loop.count;
        report.curves.until = m_plan.loop.until;
    }

    void record(Report& report) {
        try {
            m_history->record(report);
        } catch (const InputError&) {
            return; // An `expect` that cannot be worked out gets its finding when the run ends.
        }
    }

    Resume pause(const RunControl& control, Launcher& launcher, Report& report) {
        record(report);
        Report shown = reportOfPause(report);
        shown.buffers = m_history->describeBuffers();
        if (std::optional<Finding> stall = launcher.stall())
            shown.findings.push_back(std::move(*stall));

        report.curves = {};

        m_readable = true;
        Resume resume = control.onPause(shown);
        if (resume.values)
            takeUp(*resume.values);
        noteLoop(report);
        return resume;
    }

    /// Values that do not make a sound plan are passed over, since they may be half typed.
    void takeUp(const std::vector<NamedExpr>& values) {
        Setup edited = m_request.setup;
        edited.values = values;
        Plan plan = makePlan(edited, &m_request.program, m_info);
        if (!differsOnlyInLiveValues(m_request.setup, edited) || hasErrors(plan.check.findings))
            return;
        m_plan.launches = std::move(plan.launches);
        m_plan.loop = std::move(plan.loop);
    }

    RunRequest m_request;
    SimulatorTuning m_tuning;
    DeviceInfo m_info;
    ThreadTeam m_team;
    Plan m_plan;
    std::unique_ptr<Watcher> m_watcher;
    std::unique_ptr<Device> m_device;
    Supervision m_supervision;
    std::optional<BufferSet> m_buffers;
    std::optional<Contents> m_contents;
    Frame m_previousRun;
    std::optional<RunHistory> m_history;
    std::optional<ProgramSession> m_wholeProgram;
    bool m_readable = false;
};

Session::Session(RunRequest request, const SimulatorTuning& tuning)
    : m_state(std::make_unique<State>(std::move(request), tuning)) {}

Session::~Session() = default;

Report Session::run(const RunControl& control) { return m_state->run(control); }

BufferReader Session::buffer(const BufferRef& wanted) { return m_state->buffer(wanted); }

void Session::follow(std::unique_ptr<Session> earlier) { m_state->follow(*earlier->m_state); }

} // namespace kp
