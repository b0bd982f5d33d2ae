#include "grading.h"

#include "executor.h"
#include "experiments/profile_run.h"
#include "model/verdict.h"
#include "plan/define_clashes.h"
#include "plan/plan_check.h"
#include "platform/files.h"
#include "program_flags.h"
#include "setup_entry.h"
#include "submission.h"
#include "task_check.h"
#include "worker/series.h"

namespace kp {

namespace {

bool has(const Report& report, FindingKind kind) {
    return std::ranges::count(report.findings, kind, &Finding::kind) > 0;
}

void judge(GradedRun& run) {
    using enum RunVerdict::Kind;
    const Report& report = run.outcome.report;
    const RunVerdict verdict = verdictOf(report);
    run.verdict = !run.outcome.ran             ? Verdict::Rejected
                  : verdict.passes()           ? Verdict::Passed
                  : verdict.kind == Incomplete ? Verdict::Incomplete
                                               : Verdict::Failed;
    const bool findingsTellAll = !run.outcome.ran || verdict.kind == Errors || verdict.kind == Warnings;
    const bool isPlainPass = verdict.kind == Clean && !report.coverage.hadGuesses;
    run.message = findingsTellAll                ? summaryOf(report.findings)
                  : !isPlainPass                 ? verdict.headline
                  : comparedCellsOf(report) == 0 ? "no result was compared"
                                                 : "";
}

void measure(GradedRun& run) {
    const Report& report = run.outcome.report;
    for (const LaunchSummary& launch : report.launches) {
        if (const Kernel* kernel = findKernel(run.outcome.program, launch.kernel); kernel && launch.evaluated)
            run.sharedBytes = std::max(run.sharedBytes.value_or(0), kernel->staticSharedBytes + launch.sharedBytes);
    }
    // The counts of a run that broke off would look better than those of a right one.
    if (run.verdict == Verdict::Passed && hasWholeProfile(report)) {
        run.globalSectors = 0;
        for (const LineProfile& line : report.lines)
            *run.globalSectors += line.globalSectors;
    }
}

void settle(std::span<GradedRun> runs, Verdict verdict, std::string_view message) {
    for (GradedRun& run : runs) {
        if (run.verdict == Verdict::NotRun && run.message.empty()) {
            run.verdict = verdict;
            run.message = message;
        }
    }
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    return std::array{"passed", "not-run", "incomplete", "failed", "rejected", "unreadable"}.at(
        static_cast<std::size_t>(verdict));
}

std::string GradedRun::setting() const { return SweepVariant{.values = values}.setting(); }

const GradedRun& GradedFile::decisiveRun() const {
    const GradedRun& heaviest = *std::ranges::max_element(runs, {}, &GradedRun::verdict);
    return heaviest.verdict == Verdict::Passed ? runs.back() : heaviest;
}

Grader::Grader(const Arguments& arguments, Executor& executor, WorkerClient& client)
    : m_arguments(arguments), m_executor(executor), m_client(client), m_input(readProgramInput(arguments)) {
    if (!arguments.task.empty())
        readTask();
    else if (!arguments.device.empty())
        m_device = executor.choose(arguments.device);
}

void Grader::readTask() {
    const LoadedPlayground& task = m_task.emplace(loadPlayground(m_arguments.task));
    const auto asUsageError = [&](const auto& check) {
        try {
            check();
        } catch (const InputError& error) {
            throw UsageError(formatted("--setup {}: {}", m_arguments.task, error.what()));
        }
    };
    asUsageError([&] { checkTaskFile(task); });
    m_device = m_executor.choose(m_arguments, task.parsed.setup);
    std::vector<TaskSize> sizes;
    for (const GradedRun& run : plannedRuns(withValues(task.parsed.setup, {})))
        sizes.push_back({run.setting(), withValues(task.parsed.setup, run.values)});
    asUsageError([&] { checkTaskSetups(task, sizes, *m_device); });
    try {
        asUsageError(
            [&] { m_readOnlyBuffers = tryTask(task, sizes, *m_device, m_arguments.timeoutSeconds, m_client); });
    } catch (const Unavailable& error) {
        m_whyUnavailable = error.what();
    }
}

Setup Grader::withValues(Setup setup, std::span<const NamedExpr> values) const {
    setValues(setup, m_arguments.values);
    setValues(setup, values);
    return setup;
}

std::vector<GradedRun> Grader::plannedRuns(const Setup& setup) const {
    if (m_arguments.sweptValues.empty())
        return std::vector<GradedRun>(1);
    std::vector<GradedRun> runs;
    for (SweepVariant& variant : planSweep(setup, sweepAxes(m_arguments, setup), {}).variants)
        runs.emplace_back().values = std::move(variant.values);
    return runs;
}

GradedFile Grader::grade(const std::string& path, const std::stop_token& stop) {
    GradedFile file{.name = path, .runs = m_task ? plannedRuns(m_task->parsed.setup) : std::vector<GradedRun>(1)};
    try {
        if (m_whyUnavailable.empty() && !stop.stop_requested()) {
            read(file, path);
            runAll(file, stop);
        }
    } catch (const FileError& error) {
        settle(file.runs, Verdict::Unreadable, error.what());
    } catch (const Unavailable& error) {
        m_whyUnavailable = error.what();
    } catch (const WorkerLost& lost) {
        settle(file.runs, Verdict::NotRun, lost.what());
    } catch (const std::runtime_error& error) {
        settle(file.runs, Verdict::Rejected, error.what());
    }
    settle(file.runs, Verdict::NotRun, stop.stop_requested() ? "stopped" : m_whyUnavailable);
    return file;
}

void Grader::read(GradedFile& file, const std::string& path) {
    // A pipe or a device could keep us waiting for ever.
    if (std::error_code unknown; path != "-" && std::filesystem::is_other(path, unknown))
        throw FileError(formatted("cannot read {}: it is no regular file", path));
    const std::string text = readTextFile(path);
    if (!m_task) {
        const std::vector<std::string> sources = furtherSources(m_arguments, path);
        file.input = inputFileOf(
            text, path, {.choice = m_arguments.choice - 1, .takesOffers = m_arguments.takesOffers, .sources = sources},
            [this](const PasteRequest& request) { return m_client.readPaste(request); });
        applyProgramFlags(m_arguments, sources, file.input);
        Setup& setup = file.input.playground.parsed.setup;
        setup.timeout.clear(); // It could be none.
        if (file.input.isSound())
            file.runs = plannedRuns(setup);
        return;
    }
    LoadedPlayground& playground = file.input.playground = playgroundOf(text, path);
    file.input.given = playground.text;
    m_ownDefines = playground.parsed.setup.defines;
    playground.parsed = {.setup = m_task->parsed.setup};
}

void Grader::runAll(GradedFile& file, const std::stop_token& stop) {
    for (GradedRun& run : file.runs) {
        if (stop.stop_requested())
            return;
        try {
            runOne(file, run, stop);
        } catch (const WorkerLost& lost) {
            run.message = lost.wasStopped ? "" : lost.what();
        }
        if (has(run.outcome.report, FindingKind::Timeout)) {
            settle(file.runs, Verdict::NotRun, "an earlier run passed its time limit");
            return;
        }
    }
}

void Grader::runOne(const GradedFile& file, GradedRun& run, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    const LoadedPlayground& playground = file.input.playground;
    Outcome& outcome = run.outcome;
    outcome.device = m_device ? *m_device : m_executor.choose(m_arguments, playground.parsed.setup);
    if (file.input.isSound()) {
        const Setup setup = withValues(playground.parsed.setup, run.values);
        CompileRequest wanted =
            compileRequestFor(playground.text.sourceInPlace, setup, outcome.device, playground.folder);
        wanted.keepsToFolder = m_task.has_value();
        if (!m_compiled || m_compiled->first != wanted)
            m_compiled.emplace(wanted, m_task ? compileSubmission(wanted, m_client) : m_client.compile(wanted));
        outcome.program = m_compiled->second;
        if (m_task)
            reportDefineClashes(wanted, m_ownDefines, outcome.program);
        SetupCheck check = checkSetup(setup, &outcome.program, outcome.device);
        outcome.ran = outcome.program.compiled && !hasErrors(outcome.program.findings) && !hasErrors(check.findings);
        outcome.report = {.findings = std::move(check.findings), .launches = std::move(check.launches)};
        if (outcome.ran && !stop.stop_requested())
            outcome.report = m_client.run({.setup = setup,
                                           .program = outcome.program,
                                           .device = outcome.device.id,
                                           .folder = m_task ? m_task->folder : playground.folder,
                                           .checks = m_arguments.checks,
                                           .timeoutSeconds = m_arguments.timeoutSeconds,
                                           .profiles = true,
                                           .standardInput = m_input,
                                           .deviceIsAutomatic = m_arguments.deviceIsAutomatic(),
                                           .readOnlyBuffers = m_readOnlyBuffers},
                                          repeatingStop(m_client, stop, {}));
    }
    file.input.complete(outcome.program, outcome.report);
    if (m_task)
        outcome.report.coverage.leftOutMain = outcome.report.coverage.hadGuesses = false; // The task is what counts.
    outcome.totalMilliseconds = stopwatch.milliseconds();
    if (stop.stop_requested())
        return;
    judge(run);
    measure(run);
    if (!m_arguments.profiles)
        outcome.report.lines.clear();
}

} // namespace kp
