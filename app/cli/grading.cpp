#include "grading.h"

#include "executor.h"
#include "experiments/grading/submission.h"
#include "experiments/grading/task_check.h"
#include "plan/plan_check.h"
#include "platform/files.h"
#include "program_flags.h"
#include "setup_entry.h"
#include "worker/worker_engine.h"

namespace kp {

namespace {

/// Throws FileError.
std::string readSubmittedFile(const std::string& path) {
    // A pipe or a device could keep us waiting for ever.
    if (std::error_code unknown; path != "-" && std::filesystem::is_other(path, unknown))
        throw FileError(formatted("cannot read {}: it is no regular file", path));
    return readTextFile(path);
}

/// A link could otherwise hand in the teacher's solution, or another student's. Throws FileError.
void refuseLinkToWithheldFile(const std::string& path, const Task& task) {
    std::error_code unknown;
    const auto isTarget = [&](const std::string& other) {
        return !std::filesystem::is_symlink(other, unknown) && std::filesystem::equivalent(path, other, unknown);
    };
    if (std::filesystem::is_symlink(path, unknown) && std::ranges::any_of(task.withheldFiles, isTarget))
        throw FileError(formatted("{} is a link to the task or to another submission", path));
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
    Task& task = m_task.emplace(Task{.file = loadPlayground(m_arguments.task)});
    task.withheldFiles.push_back(std::filesystem::absolute(m_arguments.task));
    for (const std::string& path : m_arguments.files)
        task.withheldFiles.push_back(std::filesystem::absolute(path));
    const auto asUsageError = [&](const auto& check) {
        try {
            check();
        } catch (const InputError& error) {
            throw UsageError(formatted("--setup {}: {}", m_arguments.task, error.what()));
        }
    };
    asUsageError([&] { checkTaskFile(task.file); });
    const Setup setup = withValues(task.file.parsed.setup, {});
    task.device = m_executor.choose(m_arguments, setup, setup.exercise ? "sim" : "auto");
    if (m_arguments.sweptValues.empty()) {
        asUsageError([&] { task.sizes = sizesOf(setup); });
    } else {
        for (const GradedRun& run : plannedRuns(setup))
            task.sizes.push_back({run.values, withValues(setup, run.values)});
    }
    asUsageError([&] { checkTaskSetups(task); });
    try {
        asUsageError([&] { tryTask(task, {.timeoutSeconds = m_arguments.timeoutSeconds}, m_engine); });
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
    GradedFile file{.name = path, .runs = m_task ? m_task->plannedRuns() : std::vector<GradedRun>(1)};
    try {
        if (m_whyUnavailable.empty() && !stop.stop_requested()) {
            if (m_task)
                gradeSubmission(file, stop);
            else
                gradePlayground(file, stop);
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

void Grader::gradeSubmission(GradedFile& file, const std::stop_token& stop) {
    refuseLinkToWithheldFile(file.name, *m_task);
    file.input.playground = playgroundOf(readSubmittedFile(file.name), file.name);
    file.input.given = file.input.playground.text;
    Submission submission(*m_task, file.input.playground, m_engine,
                          {m_arguments.checks, m_arguments.timeoutSeconds, m_arguments.deviceIsAutomatic()});
    runAll(file, stop, [&](std::size_t size) { submission.run(size, file.runs[size], stop); });
}

void Grader::gradePlayground(GradedFile& file, const std::stop_token& stop) {
    const std::string text = readSubmittedFile(file.name);
    const std::vector<std::string> sources = furtherSources(m_arguments, file.name);
    file.input = inputFileOf(
        text, file.name, {.choice = m_arguments.choice - 1, .takesOffers = m_arguments.takesOffers, .sources = sources},
        [this](const PasteRequest& request) { return m_client.readPaste(request); });
    applyProgramFlags(m_arguments, sources, file.input);
    Setup& setup = file.input.playground.parsed.setup;
    setup.timeout.clear(); // It could be none.
    if (file.input.isSound())
        file.runs = plannedRuns(setup);
    runAll(file, stop, [&](std::size_t size) { runAlone(file.input, file.runs[size], stop); });
}

void Grader::runAll(GradedFile& file, const std::stop_token& stop,
                    const std::function<void(std::size_t)>& runOne) const {
    runInTurn(file.runs, stop, [&](std::size_t size) {
        GradedRun& run = file.runs[size];
        try {
            runOne(size);
        } catch (const WorkerLost& lost) {
            run.message = lost.wasStopped ? "" : lost.what();
        }
        if (!m_arguments.profiles)
            run.outcome.report.product = {};
    });
}

void Grader::runAlone(const InputFile& input, GradedRun& run, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    const LoadedPlayground& playground = input.playground;
    Outcome& outcome = run.outcome;
    outcome.device = m_device ? *m_device : m_executor.choose(m_arguments, playground.parsed.setup);
    if (input.isSound()) {
        const Setup setup = withValues(playground.parsed.setup, run.values);
        const CompileRequest wanted =
            compileRequestFor(playground.text.sourceInPlace, setup, outcome.device, playground.folder);
        if (!m_compiled || m_compiled->first != wanted)
            m_compiled.emplace(wanted, m_engine.compile(wanted));
        outcome.program = m_compiled->second;
        checkAndRun(m_engine,
                    {.setup = setup,
                     .folder = playground.folder,
                     .checks = m_arguments.checks,
                     .timeoutSeconds = m_arguments.timeoutSeconds,
                     .purpose = ProfileRequest{},
                     .standardInput = m_input,
                     .deviceIsAutomatic = m_arguments.deviceIsAutomatic()},
                    {.stop = stop}, outcome);
    }
    input.complete(outcome.program, outcome.report);
    outcome.totalMilliseconds = stopwatch.milliseconds();
    if (!stop.stop_requested())
        run.judge();
}

} // namespace kp
