#include "playground_command.h"

#include "awkward_report.h"
#include "compile/compile.h"
#include "executor.h"
#include "explain/run_words.h"
#include "formats/report_json.h"
#include "history_report.h"
#include "input_file.h"
#include "inspect/save_animation.h"
#include "inspect/save_buffer.h"
#include "inspect/save_plot.h"
#include "model/wording.h"
#include "order_report.h"
#include "paste_command.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/interrupt.h"
#include "platform/system.h"
#include "profile_report.h"
#include "program_flags.h"
#include "recording.h"
#include "setup_entry.h"
#include "sharing.h"
#include "shrinking.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"
#include "tuning_report.h"

#include <algorithm>

namespace kp {

namespace {

bool wantsRun(const Arguments& arguments) {
    return arguments.command == Arguments::Command::Run || arguments.command == Arguments::Command::Post ||
           arguments.command == Arguments::Command::Trace;
}

class PlaygroundCommand {
public:
    explicit PlaygroundCommand(const Arguments& arguments) : m_arguments(arguments), m_file(readInputFile(arguments)) {}

    ExitStatus perform() {
        const bool needsSimulator = m_arguments.command == Arguments::Command::Trace || m_arguments.triesOtherOrder;
        m_outcome.device = m_executor.choose(m_arguments, setup(), needsSimulator ? "sim" : "auto");
        if (m_arguments.awkward)
            m_trial = AwkwardTrial{.value = *m_arguments.awkward};
        if (m_file.isSound()) {
            applyArguments();
            compileAndCheck();
            while (m_arguments.shrinks && m_shrinking.makeSmaller(m_file, m_outcome))
                compileAndCheck();
            if (m_arguments.triesOtherOrder && m_outcome.ran)
                runInOtherOrder();
            m_shrinking.complete(m_outcome.report);
        }
        m_file.complete(m_outcome.program, m_outcome.report);
        m_outcome.totalMilliseconds = m_stopwatch.milliseconds();
        if (m_arguments.command == Arguments::Command::Export)
            return printProgram(m_arguments, m_file, m_outcome);
        saveBuffers();
        savePlots();
        const std::string whyNotKept = keepFiles(m_arguments, m_outcome.report);
        if (!whyNotKept.empty())
            m_saveErrors.push_back(whyNotKept);
        m_filesAreKept = !m_arguments.keptFilesFolder.empty() && whyNotKept.empty();
        print();
        const ExitStatus status = exitStatus();
        m_executor.exitIfDeviceLost(status);
        return status;
    }

private:
    Setup& setup() { return m_playground.parsed.setup; }

    void applyArguments() {
        if (m_arguments.command == Arguments::Command::Trace) {
            m_trace = traceOfCell(m_arguments.cell, setup().program);
            if (m_outcome.device.kind != DeviceKind::Simulator)
                throw UsageError("trace runs on the simulator; leave --device out, or name a sim:PROFILE");
            if (!setup().program)
                entryFor("--cell", "buffer", setup().buffers, m_trace->buffer);
        }
        if (m_arguments.triesOtherOrder && (m_outcome.device.kind != DeviceKind::Simulator || !m_arguments.checks))
            throw UsageError("--other-order needs the simulator with its checks; leave --device and --checks out");
        setValues(setup(), m_arguments.values);
        if (m_trial)
            entryFor("--awkward", "value", setup().values, m_trial->value);
        for (const NamedExpr& save : m_arguments.saves) {
            if (!setup().program)
                entryFor("--save", "buffer", setup().buffers, save.name);
            if (isAnimationPath(save.value))
                m_isRecorded = true;
            else
                requireSavableExtension(save.value);
        }
        for (const std::string& path : m_arguments.plots) {
            requirePlotExtension(path);
            if (setup().loop.watch.empty() && setup().loop.measure.empty())
                throw UsageError("--plot: the set-up has nothing to plot; give its loop a watch or a measure");
            m_isRecorded = true;
        }
    }

    void compileAndCheck() {
        m_outcome.program =
            compile(compileRequestFor(m_playground.text.sourceInPlace, setup(), m_outcome.device, m_playground.folder));
        const InterruptWatcher interrupt;
        RunControl control = shownInStatusLine(interrupt.token());
        control.onPause = [this](const Report& paused) { return m_recording.onPause(paused); };
        m_recording = {};
        SetupCheck check = checkSetup(setup(), &m_outcome.program, m_outcome.device);
        // A launch that is wrong only at the size in the file is no reason to leave the other sizes untried.
        if (m_trial && m_outcome.program.compiled && !hasSetupError(check.findings))
            runAtAwkwardSizes(control);
        else if (wantsRun(m_arguments))
            checkAndRun(m_executor.engine(), request(), control, m_outcome);
        else
            m_outcome.report = {.findings = std::move(check.findings), .launches = std::move(check.launches)};
        m_recording.add(m_outcome.report);
        showStatusLine("");
    }

    decltype(RunRequest::purpose) purpose() const {
        if (m_trace)
            return *m_trace;
        if (m_arguments.profiles)
            return ProfileRequest{};
        return {};
    }

    RunRequest request() {
        return {.setup = setup(),
                .program = m_outcome.program,
                .device = m_outcome.device.id,
                .folder = m_playground.folder,
                .checks = m_arguments.checks,
                .timeoutSeconds = m_arguments.timeoutSeconds,
                .isLive = m_isRecorded,
                .purpose = purpose(),
                .standardInput = m_input,
                .deviceIsAutomatic = m_arguments.deviceIsAutomatic()};
    }

    void runInOtherOrder() {
        const InterruptWatcher interrupt;
        Executor second(m_arguments);
        second.choose(m_outcome.device.id);
        m_orders = compareOrders(m_outcome, request(), m_executor.engine(), second.engine(),
                                 shownInStatusLine(interrupt.token()));
        showStatusLine("");
    }

    void runAtAwkwardSizes(RunControl control) {
        std::string setting;
        control.onProgress = [&](const Progress& progress) {
            showStatusLine(setting + ": " + describeProgress(progress));
        };
        const auto onSize = [&](const std::string& next) {
            setting = next;
            m_recording = {};
        };
        AwkwardResult result = tryAwkwardSizes(m_playground.text.sourceInPlace, request(), m_outcome.device,
                                               m_trial->value, m_executor.engine(), control, onSize);
        m_trial = std::move(result.trial);
        m_outcome = std::move(result.outcome);
    }

    void saveBuffers() {
        for (const auto& [name, path] : m_arguments.saves) {
            // Any errors say why, and decide the exit status.
            if (std::ranges::none_of(m_outcome.report.buffers,
                                     [&](const BufferResult& buffer) { return buffer.layout.name == name; })) {
                m_unsaved.push_back(name);
                continue;
            }
            try {
                if (isAnimationPath(path))
                    m_executor.engine().saveAnimation(m_recording.framesOf(name), path);
                else
                    m_executor.engine().save({name}, path);
            } catch (const InputError& error) {
                m_saveErrors.emplace_back(error.what());
            }
        }
    }

    void savePlots() {
        if (!m_arguments.plots.empty() && m_outcome.report.loop.iterations == 0) {
            m_unsaved.emplace_back("plot");
            return;
        }
        for (const std::string& path : m_arguments.plots) {
            try {
                m_recording.savePlot(path);
            } catch (const InputError& error) {
                m_saveErrors.emplace_back(error.what());
            }
        }
    }

    std::vector<Repair> repairs() const {
        std::vector<Repair> all(m_file.repairs().begin(), m_file.repairs().end());
        all.insert(all.end(), m_shrinking.repairs().begin(), m_shrinking.repairs().end());
        return all;
    }

    void print() const {
        if (m_arguments.command == Arguments::Command::Post) {
            printPost(m_arguments, m_file, m_outcome, m_input);
        } else if (m_arguments.json) {
            const std::string json =
                withOccupancyJson(outcomeJson(m_outcome, joined(m_saveErrors, "; "), repairs()), m_outcome);
            writeOutput(m_trial    ? withAwkwardJson(json, *m_trial)
                        : m_orders ? withOtherOrderJson(json, *m_orders)
                                   : json);
        } else {
            if (m_file.paste)
                writeDiagnostic(describePaste(*m_file.paste, m_arguments));
            writeDiagnostic(describeRepairs(m_shrinking.repairs(), m_arguments.shownFile()));
            const std::string& output = m_trace ? "" : m_outcome.report.output;
            if (m_outcome.report.history())
                writeOutput(describeWrites(*m_outcome.report.history(), m_outcome.program.files));
            writeOutput(printable(output));
            if (!output.empty() && !output.ends_with('\n') && isInteractive())
                writeDiagnostic("\n");
            if (m_trial && m_trial->reportedSize)
                writeDiagnostic(styled(Style::Bold, formatted("With {}:", m_trial->setting(*m_trial->reportedSize))) +
                                '\n');
            const ShownSources sources{m_arguments.shownFile(), m_file.given, m_outcome.program.files};
            writeDiagnostic(describeFindings(m_outcome.report.findings, sources));
            writeDiagnostic(describeProfile(m_outcome.report.lines(), sources));
            writeDiagnostic(describeNotesAndFiles(m_arguments, m_outcome.report, m_filesAreKept));
            writeDiagnostic(describeOutcome(m_outcome));
            if (m_trial)
                writeDiagnostic(describeTrial(*m_trial));
            if (m_orders)
                writeDiagnostic(describeOtherOrder(*m_orders, sources));
        }
        if (!m_unsaved.empty())
            writeDiagnostic(printable(formatted("kpad: the run left no {} to save\n", listOf(m_unsaved, "or"))));
        for (const std::string& error : m_saveErrors)
            writeDiagnostic(printable(formatted("kpad: {}\n", error)));
    }

    ExitStatus exitStatus() const {
        if (!m_saveErrors.empty())
            return ExitStatus::Usage;
        if (m_outcome.report.stopped || (m_orders && m_orders->stopped))
            return ExitStatus::Interrupted;
        const bool failed = hasErrors(m_outcome.report.findings) || (m_trial && m_trial->smallestFailing);
        return failed ? ExitStatus::ErrorsFound : m_unsaved.empty() ? ExitStatus::Clean : ExitStatus::Usage;
    }

    const Stopwatch m_stopwatch;
    const Arguments& m_arguments;
    const std::optional<std::string> m_input = readProgramInput(m_arguments);
    InputFile m_file;
    LoadedPlayground& m_playground = m_file.playground;
    Outcome m_outcome;
    std::optional<AwkwardTrial> m_trial;
    std::optional<Comparison> m_orders;
    Executor m_executor{m_arguments};
    std::optional<TraceRequest> m_trace;
    bool m_isRecorded = false;
    bool m_filesAreKept = false;
    Recording m_recording;
    Shrinking m_shrinking;
    std::vector<std::string> m_unsaved;
    std::vector<std::string> m_saveErrors;
};

} // namespace

ExitStatus runPlaygroundCommand(const Arguments& arguments) { return PlaygroundCommand(arguments).perform(); }

} // namespace kp
