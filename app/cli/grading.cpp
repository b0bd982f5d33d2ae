#include "grading.h"

#include "executor.h"
#include "experiments/grading/define_clashes.h"
#include "experiments/grading/submission.h"
#include "experiments/grading/task_check.h"
#include "experiments/profile_run.h"
#include "model/verdict.h"
#include "plan/plan_check.h"
#include "platform/files.h"
#include "program_flags.h"
#include "setup_entry.h"
#include "worker/worker_engine.h"

namespace kp {

namespace {

bool has(const Report& report, FindingKind kind) {
    return std::ranges::count(report.findings, kind, &Finding::kind) > 0;
}

void settle(std::span<GradedRun> runs, Grade verdict, std::string_view message) {
    for (GradedRun& run : runs) {
        if (run.verdict == Grade::NotRun && run.message.empty()) {
            run.verdict = verdict;
            run.message = message;
        }
    }
}

} // namespace

const GradedRun& GradedFile::decisiveRun() const {
    const GradedRun& heaviest = *std::ranges::max_element(runs, {}, &GradedRun::verdict);
    return heaviest.verdict == Grade::Passed ? runs.back() : heaviest;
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
            [&] { m_readOnlyBuffers = tryTask(task, sizes, *m_device, m_arguments.timeoutSeconds, m_engine); });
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
        settle(file.runs, Grade::Unreadable, error.what());
    } catch (const Unavailable& error) {
        m_whyUnavailable = error.what();
    } catch (const WorkerLost& lost) {
        settle(file.runs, Grade::NotRun, lost.what());
    } catch (const std::runtime_error& error) {
        settle(file.runs, Grade::Rejected, error.what());
    }
    settle(file.runs, Grade::NotRun, stop.stop_requested() ? "stopped" : m_whyUnavailable);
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
            settle(file.runs, Grade::NotRun, "an earlier run passed its time limit");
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
            m_compiled.emplace(wanted, m_task ? compileSubmission(wanted, m_engine) : m_engine.compile(wanted));
        outcome.program = m_compiled->second;
        if (m_task)
            reportDefineClashes(wanted, m_ownDefines, outcome.program);
        checkAndRun(m_engine,
                    {.setup = setup,
                     .folder = m_task ? m_task->folder : playground.folder,
                     .checks = m_arguments.checks,
                     .timeoutSeconds = m_arguments.timeoutSeconds,
                     .purpose = ProfileRequest{},
                     .standardInput = m_input,
                     .deviceIsAutomatic = m_arguments.deviceIsAutomatic(),
                     .readOnlyBuffers = m_readOnlyBuffers},
                    {.stop = stop}, outcome);
    }
    file.input.complete(outcome.program, outcome.report);
    if (m_task)
        outcome.report.coverage.leftOutMain = outcome.report.coverage.hadGuesses = false; // The task is what counts.
    outcome.totalMilliseconds = stopwatch.milliseconds();
    if (stop.stop_requested())
        return;
    run.judge();
    if (!m_arguments.profiles)
        outcome.report.product = {};
}

} // namespace kp
