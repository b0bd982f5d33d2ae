#include "experiments/grading/task_check.h"

#include "experiments/sweep.h"
#include "formats/data/data_file.h"
#include "model/verdict.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "syntax/functions.h"

#include <algorithm>

namespace kp {

namespace {

constexpr const char* idleKernel = "kernelpadDoesNothing";

[[noreturn]] void refuseSize(const TaskSize& size, const std::string& why) {
    throw InputError(
        size.values.empty() ? why : formatted("with {}, {}", SweepVariant{.values = size.values}.setting(), why));
}

void refuseErrors(const LoadedPlayground& task, const TaskSize& size, std::vector<Finding> findings) {
    for (Finding& finding : findings)
        task.locate(finding);
    if (hasErrors(findings))
        refuseSize(size, summaryOf(findings));
}

Setup withIdleLaunch(Setup setup) {
    setup.launches = {{.kernel = idleKernel, .grid = {"1"}, .block = {"1"}}};
    setup.loop = {};
    if (!setup.reference || setup.reference->kernel.empty()) {
        setup.symbols.clear();
        setup.textures.clear();
    }
    return setup;
}

/// Compiles the task's own source, for its types, its signatures and its reference.
class TaskCompiler {
public:
    TaskCompiler(const Task& task, Engine& engine) : m_task(task), m_engine(engine) {}

    const Program& programFor(const Setup& setup) {
        const std::string& source = m_task.file.text.sourceInPlace;
        if (const CompileRequest request = requestFor(source, setup); request != m_request) {
            m_request = request;
            m_program = m_engine.compile(request);
            // It may be a skeleton which does not compile. A reference kernel cannot be had without the rest.
            if (!m_program.compiled && (!setup.reference || !request.reference.empty())) {
                const std::string rest = setup.reference ? hostCodeOf(source, bareFunctionName(request.reference)) : "";
                m_program = m_engine.compile(requestFor(rest, withIdleLaunch(setup)));
            }
        }
        return m_program;
    }

private:
    CompileRequest requestFor(const std::string& source, const Setup& setup) const {
        CompileRequest request = compileRequestFor(formatted("{}\n__global__ void {}() {{}}\n", source, idleKernel),
                                                   setup, m_task.device, m_task.file.folder);
        request.withHost = false; // Its own functions are not called.
        return request;
    }

    const Task& m_task;
    Engine& m_engine;
    CompileRequest m_request;
    Program m_program;
};

Goal goalOf(const NamedExpr& text, const TaskSize& size, const DeviceInfo& device) {
    // A limit is worked out as a value is.
    Setup values{.values = size.setup.values};
    values.values.push_back({"kernelpadGoal", text.value});
    const std::optional<double> most = checkSetup(values, nullptr, device).numberAt("values.kernelpadGoal");
    if (!most || *most < 0)
        refuseSize(size, formatted("the goal {} = {} gives no number from 0 on", text.name, text.value));
    return {.kind = &goalKindOf(text.name), .most = *most};
}

/// Puts the answers in the place of whatever gave them, so that no submission's run needs the task's source.
void recordAnswers(Setup& setup, std::vector<Answer> answers) {
    for (const Answer& answer : answers) {
        BufferSpec& buffer = *findNamed(setup.buffers, answer.buffer);
        buffer.expect = {};
        buffer.expectWhere.clear();
    }
    setup.reference.reset();
    setup.exercise = {.cases = {{.answers = std::move(answers)}}};
}

void withholdFileOfReference(Task& task, const Program& program) {
    const std::optional<LaunchSpec>& reference = task.file.parsed.setup.reference;
    if (const Kernel* callee = reference ? findCallee(program, *reference) : nullptr;
        callee && fileNumberOf(callee->line) > 0)
        task.withheldFiles.push_back(std::filesystem::path(task.file.folder) / fileNameOf(callee->line, program.files));
}

} // namespace

std::string summaryOf(std::span<const Finding> findings) {
    auto first = std::ranges::find(findings, Severity::Error, &Finding::severity);
    if (first == findings.end())
        first = findings.begin();
    if (first == findings.end())
        return {};
    const std::string place = formatted("line {}{}{}: ", first->line, first->file.empty() ? "" : " of ", first->file);
    return formatted("{}{}{} [{}]", first->severity == Severity::Warning ? "warning: " : "",
                     first->line > 0 ? place : "", first->message.substr(0, first->message.find('\n')),
                     nameOf(first->kind));
}

void checkTaskFile(const LoadedPlayground& task) {
    if (!task.text.setup)
        throw InputError("the file has no set-up, which begins with the line //| format = 1");
    // A key that is misspelt is only a warning elsewhere. Here it would leave something unchecked for a whole class.
    std::vector<Finding> findings = task.parsed.findings;
    if (!findings.empty()) {
        if (!hasErrors(findings))
            findings.front().severity = Severity::Error;
        const std::string& hint = std::ranges::find(findings, Severity::Error, &Finding::severity)->hint;
        throw InputError(summaryOf(findings) + (hint.empty() ? "" : "; " + hint));
    }
    const Setup& setup = task.parsed.setup;
    if (setup.program)
        throw InputError("a task needs buffers and launches, since no submission's main() is run");
    const auto lacksExpect = [](const BufferSpec& buffer) { return buffer.expect.empty(); };
    if (!setup.reference && !hasRecordedAnswers(setup) && std::ranges::all_of(setup.buffers, lacksExpect))
        throw InputError(
            "it compares nothing, so any kernel would pass; give its output buffer an expect, or choose a reference");
    for (const BufferSpec& buffer : setup.buffers) {
        std::error_code unknown;
        if (!buffer.file.empty() && !std::filesystem::exists(locateDataFile(task.folder, buffer.file), unknown))
            throw InputError(
                formatted("buffer {} is filled from {}, which is not beside the task", buffer.name, buffer.file));
    }
}

void checkTaskSetups(Task& task) {
    for (TaskSize& size : task.sizes) {
        refuseErrors(task.file, size, checkSetup(size.setup, nullptr, task.device).findings);
        if (!size.setup.reference && hasRecordedAnswers(task.file.parsed.setup) && !answeredCase(size.setup))
            refuseSize(size, "the handout has no answers");
        size.goals.clear();
        for (const NamedExpr& text : size.goalTexts)
            size.goals.push_back(goalOf(text, size, task.device));
    }
}

void tryTask(Task& task, const TaskTrial& trial, Engine& engine) {
    TaskCompiler compiler(task, engine);
    const Setup first = task.sizes.front().setup;
    const Program own = compiler.programFor(first);
    task.readOnlyBuffers = readOnlyBuffersOf(makePlan(first, &own, task.device));
    withholdFileOfReference(task, own);
    bool comparesCells = false;
    bool idlingFails = false;
    for (TaskSize& size : task.sizes) {
        const Setup idle = withIdleLaunch(size.setup);
        const Program& program = compiler.programFor(size.setup);
        // Where its buffers have types that only the submissions define, there is nothing to try them with.
        if (!idle.reference && !trial.recordsFormulas && hasErrors(checkSetup(idle, &program, task.device).findings))
            return;
        std::vector<Finding> diagnostics = program.findings;
        nameFiles(diagnostics, program.files);
        refuseErrors(task.file, size, std::move(diagnostics));
        Report report = engine.run({.setup = idle,
                                    .program = program,
                                    .device = task.device.id,
                                    .folder = task.file.folder,
                                    .timeoutSeconds = trial.timeoutSeconds,
                                    .purpose = AnswerRequest{trial.recordsFormulas}},
                                   {.stop = trial.stop});
        if (report.stopped)
            throw InputError("it was stopped while it was being tried");
        comparesCells |= comparedCellsOf(report) > 0;
        idlingFails |= std::erase_if(report.findings,
                                     [](const Finding& finding) { return finding.kind == FindingKind::Mismatch; }) > 0;
        refuseErrors(task.file, size, std::move(report.findings));
        recordAnswers(size.setup, std::get<std::vector<Answer>>(std::move(report.product)));
    }
    if (!comparesCells)
        throw InputError("it compares nothing, since expect_where holds for no cell");
    // A loop's swaps alone can bring another buffer's contents under the name.
    if (!idlingFails && first.loop.swaps.empty())
        throw InputError("a kernel that does nothing would pass, since the buffers start out as they are expected");
}

Task preparedTask(LoadedPlayground file, const DeviceInfo& device, const TaskTrial& trial, Engine& engine) {
    checkTaskFile(file);
    Task task{.device = device, .sizes = sizesOf(file.parsed.setup)};
    task.file = std::move(file);
    checkTaskSetups(task);
    tryTask(task, trial, engine);
    return task;
}

} // namespace kp
