#include "tuning_commands.h"

#include "compile/compile.h"
#include "device/profiles.h"
#include "estimate_report.h"
#include "executor.h"
#include "experiments/timing.h"
#include "experiments/versions/version_table.h"
#include "formats/report_json.h"
#include "input_file.h"
#include "plan/plan_check.h"
#include "platform/interrupt.h"
#include "platform/system.h"
#include "program_flags.h"
#include "setup_entry.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"
#include "tuning_report.h"
#include "worker/worker_engine.h"

namespace kp {

namespace {

RunRequest requestFor(const Arguments& arguments, const InputFile& file) {
    RunRequest request{.setup = file.playground.parsed.setup,
                       .folder = file.playground.folder,
                       .timeoutSeconds = arguments.timeoutSeconds,
                       .standardInput = readProgramInput(arguments)};
    setValues(request.setup, arguments.values);
    return request;
}

Program compileFor(const RunRequest& request, const InputFile& file, const DeviceInfo& device) {
    return compile(compileRequestFor(file.playground.text.sourceInPlace, request.setup, device, request.folder));
}

DeviceInfo gpuFor(const Arguments& arguments, Executor& executor) {
    if (arguments.deviceIsAutomatic()) {
        const DeviceList list = executor.list(arguments.device);
        if (list.devices.front().kind != DeviceKind::Gpu)
            throw Unavailable(formatted("{} {}", whyTimingNeedsGpu, list.whyNoGpu));
        return executor.choose(list.devices.front().id);
    }
    DeviceInfo device = executor.choose(arguments.device);
    if (device.kind != DeviceKind::Gpu)
        throw UsageError(whyTimingNeedsGpu);
    return device;
}

/// Prints the findings of the file, the compiler and the run, and the timing or the estimate if there is one.
ExitStatus print(const Arguments& arguments, const InputFile& file, Outcome outcome) {
    Report& report = outcome.report;
    file.complete(outcome.program, report);
    const std::string whyNotKept = keepFiles(arguments, report);
    if (arguments.json) {
        const std::string json = withOccupancyJson(outcomeJson(outcome, whyNotKept, file.repairs()), outcome);
        writeOutput(report.timing()   ? withTimingJson(json, report, outcome.device)
                    : report.estimate ? withEstimateJson(json, outcome)
                                      : json);
    } else {
        writeDiagnostic(describeFindings(report.findings, {arguments.shownFile(), file.given, outcome.program.files}));
        writeDiagnostic(
            describeNotesAndFiles(arguments, report, !arguments.keptFilesFolder.empty() && whyNotKept.empty()));
        if (report.timing())
            writeOutput(timingText(report, outcome.device));
        else if (report.estimate)
            writeOutput(estimateText(outcome));
        else
            writeDiagnostic(describeOutcome(outcome));
    }
    if (!whyNotKept.empty()) {
        writeDiagnostic(printable(formatted("kpad: {}\n", whyNotKept)));
        return ExitStatus::Usage;
    }
    return report.stopped               ? ExitStatus::Interrupted
           : hasErrors(report.findings) ? ExitStatus::ErrorsFound
                                        : ExitStatus::Clean;
}

} // namespace

ExitStatus runTimeCommand(const Arguments& arguments) {
    const Stopwatch total;
    const InputFile file = readInputFile(arguments);
    Executor executor(arguments);
    Outcome outcome{.device = gpuFor(arguments, executor)};
    if (!file.isSound())
        return print(arguments, file, outcome);
    RunRequest request = requestFor(arguments, file);
    request.program = outcome.program = compileFor(request, file, outcome.device);
    request.device = outcome.device.id;
    request.checks = false;
    request.purpose = TimingRequest{};
    const InterruptWatcher interrupt;

    outcome.report = executor.engine().run(request, shownInStatusLine(interrupt.token()));
    showStatusLine("");
    outcome.ran = outcome.report.times.kernelMilliseconds > 0;
    outcome.totalMilliseconds = total.milliseconds();
    const ExitStatus status = print(arguments, file, outcome);
    executor.exitIfDeviceLost(status);
    return status;
}

ExitStatus runEstimateCommand(const Arguments& arguments) {
    const Stopwatch total;
    const InputFile file = readInputFile(arguments);
    Outcome outcome{.device =
                        profileNearest(Executor(arguments).choose(arguments, file.playground.parsed.setup, "sim"))};
    if (!file.isSound())
        return print(arguments, file, outcome);
    RunRequest request = requestFor(arguments, file);
    outcome.program = compileFor(request, file, outcome.device);
    request.purpose = EstimateRequest{};
    const InterruptWatcher interrupt;
    LocalEngine engine;
    checkAndRun(engine, std::move(request), shownInStatusLine(interrupt.token()), outcome);
    showStatusLine("");
    outcome.totalMilliseconds = total.milliseconds();
    return print(arguments, file, outcome);
}

ExitStatus runVersionsCommand(const Arguments& arguments) {
    Executor executor(arguments); // The versions' worker shares its login.
    std::optional<DeviceInfo> device;
    std::vector<Version> playgrounds;
    for (const std::string& path : arguments.files) {
        Arguments own = arguments;
        own.file = path;
        const InputFile file = readInputFile(own);
        if (!device)
            device = executor.choose(arguments, file.playground.parsed.setup);
        if (!file.isSound())
            return print(own, file, {.device = *device});
        playgrounds.push_back(
            {own.shownFile(), file.playground.text.sourceInPlace, requestFor(own, file).setup, file.playground.folder});
    }
    const InterruptWatcher interrupt;
    const std::optional<std::vector<Version>> versions =
        compareVersionsInWorker(runningProgram(), playgrounds, device.value(), arguments.timeoutSeconds,
                                interrupt.token(), [](std::span<const Version>) {});
    if (!versions)
        return ExitStatus::Interrupted;
    writeOutput(arguments.json                        ? versionsJson(*versions, device.value())
                : arguments.tableFormat == "markdown" ? printable(versionsAsMarkdown(*versions))
                : arguments.tableFormat == "csv"      ? printable(versionsAsCsv(*versions))
                                                      : versionsText(*versions));
    const auto isWrong = [](const Version& version) {
        return version.result == Version::Result::Differs || version.result == Version::Result::Fails;
    };
    return std::ranges::any_of(*versions, isWrong) ? ExitStatus::ErrorsFound : ExitStatus::Clean;
}

ExitStatus runSweepCommand(const Arguments& arguments) {
    const InputFile file = readInputFile(arguments);
    Executor executor(arguments); // The sweep's worker shares its login.
    const DeviceInfo device = executor.choose(arguments, file.playground.parsed.setup);
    if (!file.isSound())
        return print(arguments, file, {.device = device});
    RunRequest request = requestFor(arguments, file);
    if (request.setup.program)
        throw UsageError(whyProgramsAreNotRepeated);
    Sweep sweep = planSweep(request.setup, sweepAxes(arguments, request.setup), device);
    const InterruptWatcher interrupt;
    sweepInWorker(runningProgram(), sweep, file.playground.text.sourceInPlace, request, interrupt.token(),
                  [](const Sweep& now) {
                      showStatusLine(formatted("{} left", counted(now.count(SweepVariant::Status::NotRun), "variant")));
                  });
    showStatusLine("");
    writeOutput(arguments.json ? sweepJson(sweep) : sweepTable(sweep));
    if (!arguments.json)
        writeDiagnostic(styled(sweep.isClean() ? Style::Good : Style::Error, sweep.verdict()) + '\n');
    return sweep.stopped ? ExitStatus::Interrupted : sweep.isClean() ? ExitStatus::Clean : ExitStatus::ErrorsFound;
}

ExitStatus runCodeCommand(const Arguments& arguments) {
    const InputFile file = readInputFile(arguments);
    Outcome outcome{.device = Executor(arguments).choose(arguments, file.playground.parsed.setup)};
    if (file.isSound())
        outcome.program = compileFor(requestFor(arguments, file), file, outcome.device);
    const Program& program = outcome.program;
    if (!program.compiled)
        return print(arguments, file, outcome);
    writeOutput(formatted("// The optimised code for sm_{}\n", program.architecture) +
                listingText(arguments.sass ? listSass(program.cubin) : listPtx(program.optimisedPtx),
                            {arguments.shownFile(), file.playground.text, program.files}));
    return ExitStatus::Clean;
}

} // namespace kp
