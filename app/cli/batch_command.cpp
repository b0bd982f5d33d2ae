#include "batch_command.h"

#include "executor.h"
#include "grading_report.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/interrupt.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"

#include <algorithm>
#include <map>

namespace kp {

namespace {

void refuseFlagsOfOneRun(const Arguments& arguments) {
    const char* flag = !arguments.saves.empty()             ? "--save"
                       : !arguments.plots.empty()           ? "--plot"
                       : arguments.awkward                  ? "--awkward"
                       : arguments.shrinks                  ? "--shrink"
                       : !arguments.keptFilesFolder.empty() ? "--keep-files"
                                                            : nullptr;
    if (flag)
        throw UsageError(formatted("{} is for one file, without --setup, --over, --junit or --csv", flag));
    const bool hasProgramFlags =
        arguments.programArguments || !arguments.inputPath.empty() || !arguments.sources.empty();
    if (hasProgramFlags && !arguments.task.empty())
        throw UsageError("--setup runs no submission's main(), so --stdin, --with and -- do not go with it");
    for (const std::string& file : arguments.files) {
        if (arguments.junit && file.ends_with(".xml"))
            throw UsageError(formatted("--junit prints to standard output; write --junit > {}", file));
        if (arguments.csv && file.ends_with(".csv"))
            throw UsageError(formatted("--csv prints to standard output; write --csv > {}", file));
    }
}

std::string describeCounts(const std::map<Grade, int>& counts, std::size_t files) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [verdict, count] : counts)
        parts.push_back(formatted("{} {}", count, nameOf(verdict)));
    return formatted("{}: {}", counted(static_cast<std::int64_t>(files), "file"), joined(parts, ", "));
}

} // namespace

bool isBatch(const Arguments& arguments) {
    return arguments.files.size() > 1 || !arguments.task.empty() || !arguments.sweptValues.empty() || arguments.junit ||
           arguments.csv;
}

ExitStatus runBatchCommand(const Arguments& arguments) {
    refuseFlagsOfOneRun(arguments);
    Executor executor(arguments);
    WorkerClient client(runningProgram());
    Grader grader(arguments, executor, client);
    const InterruptWatcher interrupt;
    const std::stop_callback onStop(interrupt.token(), [&client] { client.stop(); });

    const std::size_t width =
        std::max<std::size_t>(4, std::ranges::max(arguments.files, {}, &std::string::size).size());
    writeOutput(arguments.junit ? junitHead : arguments.csv ? csvHead : arguments.json ? "" : tableHead(width));
    std::map<Grade, int> counts;
    for (const std::string& path : arguments.files) {
        if (outputHasFailed())
            return ExitStatus::Usage;
        showStatusLine(path);
        const GradedFile file = grader.grade(path, interrupt.token());
        showStatusLine("");
        ++counts[file.decisiveRun().verdict];
        writeOutput(arguments.junit  ? junitSuite(file)
                    : arguments.csv  ? csvRow(file)
                    : arguments.json ? jsonLine(file)
                                     : tableRow(file, width));
        // One file is being looked at closely.
        if (arguments.files.size() == 1 && !arguments.junit && !arguments.json) {
            const Outcome& outcome = file.decisiveRun().outcome;
            writeDiagnostic(describeFindings(outcome.report.findings, {path, file.input.given, outcome.program.files}));
        }
    }
    writeOutput(arguments.junit ? junitFoot : "");

    const bool allPassed = counts.size() == 1 && counts.contains(Grade::Passed);
    if (!arguments.json)
        writeDiagnostic(styled(allPassed ? Style::Good : Style::Error, describeCounts(counts, arguments.files.size())) +
                        '\n');
    if (interrupt.token().stop_requested())
        return ExitStatus::Interrupted;
    if (!grader.whyUnavailable().empty()) {
        writeDiagnostic(formatted("kpad: {}\n", printable(grader.whyUnavailable())));
        return ExitStatus::Unavailable;
    }
    return allPassed ? ExitStatus::Clean : ExitStatus::ErrorsFound;
}

} // namespace kp
