#include "task_check.h"

#include "formats/data/data_file.h"
#include "infer/draft/default_arguments.h"
#include "model/verdict.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "worker/client.h"

#include <algorithm>

namespace kp {

namespace {

constexpr const char* idleKernel = "kernelpadDoesNothing";

void refuseErrors(const LoadedPlayground& task, const TaskSize& size, std::vector<Finding> findings) {
    for (Finding& finding : findings)
        task.locate(finding);
    if (hasErrors(findings))
        throw InputError((size.setting.empty() ? "" : formatted("with {}, ", size.setting)) + summaryOf(findings));
}

Setup withIdleLaunch(Setup setup) {
    setup.launches = {placeholderLaunch(idleKernel)};
    setup.loop = {};
    setup.symbols.clear();
    setup.textures.clear();
    return setup;
}

/// With the task's own source, for its types and signatures. That may be a skeleton which does not compile.
Program compileIdleKernel(const LoadedPlayground& task, const Setup& setup, const DeviceInfo& device,
                          WorkerClient& client) {
    const std::string idle = formatted("\n__global__ void {}() {{}}\n", idleKernel);
    Program program = client.compile(compileRequestFor(task.text.sourceInPlace + idle, setup, device, task.folder));
    return program.compiled ? program : client.compile(compileRequestFor(idle, withIdleLaunch(setup), device, {}));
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
    if (std::ranges::all_of(setup.buffers, [](const BufferSpec& buffer) { return buffer.expect.empty(); }))
        throw InputError("it compares nothing, so any kernel would pass; give its output buffer an expect");
    for (const BufferSpec& buffer : setup.buffers) {
        std::error_code unknown;
        if (!buffer.file.empty() && !std::filesystem::exists(locateDataFile(task.folder, buffer.file), unknown))
            throw InputError(
                formatted("buffer {} is filled from {}, which is not beside the task", buffer.name, buffer.file));
    }
}

void checkTaskSetups(const LoadedPlayground& task, std::span<const TaskSize> sizes, const DeviceInfo& device) {
    for (const TaskSize& size : sizes)
        refuseErrors(task, size, checkSetup(size.setup, nullptr, device).findings);
}

std::vector<std::string> tryTask(const LoadedPlayground& task, std::span<const TaskSize> sizes,
                                 const DeviceInfo& device, std::optional<double> timeoutSeconds, WorkerClient& client) {
    const Program program = compileIdleKernel(task, sizes.front().setup, device, client);
    bool comparesCells = false;
    bool idlingFails = false;
    for (const TaskSize& size : sizes) {
        const Setup idle = withIdleLaunch(size.setup);
        // Where its buffers have types that only the submissions define, there is nothing to try them with.
        if (hasErrors(checkSetup(idle, &program, device).findings))
            return {};
        Report report = client.run({.setup = idle,
                                    .program = program,
                                    .device = device.id,
                                    .folder = task.folder,
                                    .timeoutSeconds = timeoutSeconds});
        if (report.stopped)
            return {};
        comparesCells |= comparedCellsOf(report) > 0;
        idlingFails |= std::erase_if(report.findings,
                                     [](const Finding& finding) { return finding.kind == FindingKind::Mismatch; }) > 0;
        refuseErrors(task, size, std::move(report.findings));
    }
    if (!comparesCells)
        throw InputError("it compares nothing, since expect_where holds for no cell");
    // A loop's swaps alone can bring another buffer's contents under the name.
    if (!idlingFails && sizes.front().setup.loop.swaps.empty())
        throw InputError("a kernel that does nothing would pass, since the buffers start out as they are expected");
    return readOnlyBuffersOf(makePlan(sizes.front().setup, &program, device));
}

} // namespace kp
