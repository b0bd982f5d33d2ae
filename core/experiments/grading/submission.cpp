#include "experiments/grading/submission.h"

#include "device/profiles.h"
#include "experiments/grading/define_clashes.h"
#include "model/kernel_name.h"
#include "model/wording.h"
#include "plan/plan_check.h"
#include "platform/system.h"
#include "syntax/device_code.h"
#include "syntax/functions.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <functional>

namespace kp {

namespace {

/// A missing header ends a compile, so each takes another.
constexpr int mostHeadersLeftOut = 16;

/// Turns the chosen #include lines into comments. `isChosen` gets the tokens from the '#' on. False for none.
bool leaveOutIncludes(std::string& source, const std::function<bool(std::span<const Token>)>& isChosen) {
    const std::vector<Token> tokens = lex(source);
    bool found = false;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at].text == "#" && tokens[at + 1].text == "include" && isChosen(std::span(tokens).subspan(at))) {
            source.replace(tokens[at].text.data() - source.data(), 2, "//");
            found = true;
        }
    }
    return found;
}

bool leaveOutFailedIncludes(std::string& source, const Program& program) {
    return leaveOutIncludes(source, [&](std::span<const Token> include) {
        return std::ranges::any_of(program.findings, [&](const Finding& finding) {
            return finding.severity == Severity::Error && finding.line == include[0].line;
        });
    });
}

/// NVRTC takes many seconds to fail in Thrust's headers, of which kernels can use only that of complex numbers.
void leaveOutThrust(std::string& source) {
    leaveOutIncludes(source, [](std::span<const Token> include) {
        return include.size() > 5 && include[3].text == "thrust" && include[5].text != "complex";
    });
}

/// A header that cannot be had or compiled is left out if the source does without it, as it may serve only main().
Program compileSubmission(CompileRequest request, Engine& engine) {
    if (!hasHostCode(request.source))
        return engine.compile(request);
    if (!request.withHost)
        leaveOutThrust(request.source);
    Program asHandedIn = engine.compile(request);
    Program program = asHandedIn;
    for (int round = 0; round < mostHeadersLeftOut && leaveOutFailedIncludes(request.source, program); ++round)
        program = engine.compile(request);
    if (program.compiled)
        return program;
    // The kernels' own errors may follow from a header that is missing, or have nothing to do with it.
    for (Finding& finding : asHandedIn.findings) {
        const auto isSame = [&](const Finding& other) { return other.line == finding.line; };
        if (std::ranges::none_of(program.findings, isSame))
            program.findings.push_back(std::move(finding));
    }
    return program;
}

} // namespace

Submission::Submission(const Task& task, const LoadedPlayground& file, Engine& engine, const GradingOptions& options)
    : m_task(task), m_engine(engine), m_options(options), m_source(file.text.sourceInPlace), m_folder(file.folder),
      m_ownDefines(file.parsed.setup.defines) {
    const std::vector<FunctionText> functions = functionsOf(m_source);
    for (const std::optional<LaunchSpec>& reference : {file.parsed.setup.reference, task.file.parsed.setup.reference})
        m_holdsReference |= reference && findNamed(functions, bareFunctionName(reference->function));
}

Program Submission::programFor(const Setup& setup) {
    CompileRequest wanted = compileRequestFor(m_source, setup, m_task.device, m_folder);
    // NVRTC would take the reference for device code.
    if (m_holdsReference && !wanted.withHost)
        wanted.source = deviceCodeOf(m_source, joined(wanted.instances, " ") + ' ' + joined(wanted.typeNames, " "));
    wanted.keepsToFolder = true;
    wanted.withheldFiles = m_task.withheldFiles;
    if (!m_compiled || m_compiled->first != wanted)
        m_compiled.emplace(wanted, compileSubmission(wanted, m_engine));
    Program program = m_compiled->second;
    reportDefineClashes(wanted, m_ownDefines, program);
    return program;
}

void Submission::run(std::size_t size, GradedRun& graded, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    const Setup& setup = m_task.sizes.at(size).setup;
    Outcome& outcome = graded.outcome;
    outcome.device = m_task.device;
    outcome.program = programFor(setup);
    checkAndRun(m_engine,
                {.setup = setup,
                 .folder = m_task.file.folder,
                 .checks = m_options.checks,
                 .timeoutSeconds = m_options.timeoutSeconds,
                 .purpose = ProfileRequest{},
                 .deviceIsAutomatic = m_options.deviceIsAutomatic,
                 .readOnlyBuffers = m_task.readOnlyBuffers},
                {.stop = stop}, outcome);
    const bool hasGoalOnTime =
        std::ranges::any_of(graded.goals, [](const Goal& goal) { return goal.kind->key == goalOnTime; });
    if (hasGoalOnTime && outcome.ran && !hasErrors(outcome.report.findings)) {
        // For the task's own card, so that the grade is the same wherever it is made.
        const RunRequest estimate{.setup = setup,
                                  .program = outcome.program,
                                  .device = deviceFor("", setup, "sim"),
                                  .folder = m_task.file.folder,
                                  .timeoutSeconds = m_options.timeoutSeconds,
                                  .purpose = EstimateRequest{}};
        outcome.report.estimate = m_engine.run(estimate, {.stop = stop}).estimate;
    }
    std::vector<Finding>& findings = outcome.report.findings;
    findings.insert(findings.begin(), outcome.program.findings.begin(), outcome.program.findings.end());
    nameFiles(findings, outcome.program.files);
    std::ranges::for_each(findings, shortenKernelName);
    outcome.report.coverage.hadGuesses = false; // The task is what counts.
    outcome.totalMilliseconds = stopwatch.milliseconds();
    if (!stop.stop_requested())
        graded.judge();
}

std::vector<GradedRun> Submission::runAll(const std::stop_token& stop,
                                          const std::function<void(const std::vector<GradedRun>&)>& onRun) {
    std::vector<GradedRun> runs = m_task.plannedRuns();
    runInTurn(runs, stop, [&](std::size_t size) {
        run(size, runs[size], stop);
        if (onRun)
            onRun(runs);
    });
    settle(runs, Grade::NotRun, "stopped");
    return runs;
}

} // namespace kp
