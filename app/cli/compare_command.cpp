#include "compare_command.h"

#include "compile/compile.h"
#include "executor.h"
#include "experiments/comparison_table.h"
#include "formats/report_json.h"
#include "input_file.h"
#include "paste_command.h"
#include "platform/interrupt.h"
#include "platform/system.h"
#include "program_flags.h"
#include "run/devices.h"
#include "setup_entry.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"

#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const BufferDifference& buffer) {
    Json json{{"name", buffer.layout.name},
              {"cells", buffer.layout.elements()},
              {"differing", buffer.differingCells},
              {"beyond_tolerance", buffer.cellsBeyondTolerance}};
    if (buffer.first) {
        json["first"] = {
            {"index", buffer.first->index}, {"field", buffer.first->field}, {"values", buffer.first->values}};
        json["largest"] = buffer.largest;
    }
    if (buffer.largestUlps)
        json["largest_ulps"] = *buffer.largestUlps;
    return json;
}

std::string comparisonJson(const Comparison& comparison, std::span<const Repair> repairs) {
    Json json{{"agree", comparison.agrees()}, {"compared", comparison.compared}, {"stopped", comparison.stopped}};
    json["buffers"] = Json::array();
    for (const BufferDifference& buffer : comparison.buffers)
        json["buffers"].push_back(jsonOf(buffer));
    if (comparison.compared) {
        json["output_agrees"] = !comparison.differingLine;
        json["iterations_agree"] = comparison.iterationsAgree();
    }
    for (const Outcome& run : comparison.runs)
        json["runs"].push_back(Json::parse(outcomeJson(run, {}, repairs)));
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string describeRows(const Comparison& comparison) {
    std::string text;
    for (const ComparisonRow& row : rowsOf(comparison)) {
        text += formatted("{}: {}\n", row.subject, row.result);
        if (row.values[0].empty() && row.values[1].empty())
            continue;
        if (row.index)
            text += formatted("  largest difference {}; the first is at {}\n", row.largest, row.place);
        for (std::size_t side = 0; side < row.values.size(); ++side)
            text += formatted("  {}: {}\n", comparison.runs[side].device.id, row.values[side]);
    }
    return printable(text);
}

void printText(const Comparison& comparison, const std::string& file, const PlaygroundText& text) {
    std::string previous;
    for (const Outcome& run : comparison.runs) {
        const std::string findings = describeFindings(run.report.findings, {file, text, run.program.files});
        if (!findings.empty())
            writeDiagnostic(styled(Style::Bold, formatted("On {}:", run.device.name)) +
                            (findings == previous ? " the same\n" : '\n' + findings));
        previous = findings;
    }
    writeOutput(describeRows(comparison));
    writeDiagnostic(styled(comparison.agrees() ? Style::Good : Style::Error, verdictOf(comparison)) + '\n');
}

} // namespace

ExitStatus runCompareCommand(const Arguments& arguments) {
    const InputFile file = readInputFile(arguments);
    const LoadedPlayground& playground = file.playground;
    LocalEngine simulating;
    Executor second(arguments);
    const DeviceInfo other = second.choose(arguments.device.empty() ? "gpu" : arguments.device);
    Comparison comparison{.runs = {Outcome{.device = chooseDevice("sim")}, Outcome{.device = other}}};
    if (file.isSound()) {
        RunRequest request{.setup = playground.parsed.setup,
                           .folder = playground.folder,
                           .timeoutSeconds = arguments.timeoutSeconds,
                           .standardInput = readProgramInput(arguments)};
        setValues(request.setup, arguments.values);
        const InterruptWatcher interrupt;
        comparison = compareDevices(playground.text.sourceInPlace, request, other, simulating, second.engine(),
                                    shownInStatusLine(interrupt.token()));
        showStatusLine("");
    }
    for (Outcome& run : comparison.runs)
        file.complete(run.report.findings);
    if (file.paste && !arguments.json)
        writeDiagnostic(describePaste(*file.paste, arguments));
    if (arguments.json)
        writeOutput(comparisonJson(comparison, file.repairs()));
    else
        printText(comparison, arguments.shownFile(), file.given);
    const ExitStatus status = comparison.stopped    ? ExitStatus::Interrupted
                              : comparison.agrees() ? ExitStatus::Clean
                                                    : ExitStatus::ErrorsFound;
    second.exitIfDeviceLost(status);
    return status;
}

} // namespace kp
