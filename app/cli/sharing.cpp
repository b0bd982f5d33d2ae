#include "sharing.h"

#include "share/export_program.h"
#include "share/forum_post.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"

#include <algorithm>

namespace kp {

namespace {

/// Longer input is named, as a data file is.
constexpr std::size_t mostPostedInputBytes = 2000;

/// A post begins with the source, whatever stood before it in the file. 0 for a line of anything else.
int lineInSource(const InputFile& file, int line) {
    if (file.paste) {
        const std::vector<int>& lines = file.paste->pastedLines;
        const auto found = std::ranges::find(lines, line);
        return line == 0 || found == lines.end() ? 0 : static_cast<int>(found - lines.begin()) + 1;
    }
    const std::vector<int>& setup = file.playground.text.setupLines;
    return std::ranges::binary_search(setup, line)
               ? 0
               : line - static_cast<int>(std::ranges::lower_bound(setup, line) - setup.begin());
}

} // namespace

ExitStatus printProgram(const Arguments& arguments, const InputFile& file, const Outcome& outcome) {
    const std::vector<Finding>& findings = outcome.report.findings;
    writeDiagnostic(describeFindings(findings, {arguments.shownFile(), file.given, outcome.program.files}));
    if (std::ranges::any_of(findings, preventsExport))
        return ExitStatus::ErrorsFound;
    const LoadedPlayground& playground = file.playground;
    writeOutput(printable(exportProgram(playground.text.sourceInPlace, playground.parsed.setup, outcome.program,
                                        outcome.device, playground.folder)));
    return ExitStatus::Clean;
}

void printPost(const Arguments& arguments, const InputFile& file, const Outcome& outcome,
               const std::optional<std::string>& input) {
    const LoadedPlayground& playground = file.playground;
    std::string setup = file.paste ? file.paste->setupText : playground.text.setup.value_or("");
    Setup used = playground.parsed.setup;
    const bool postsInput = input && input->size() <= mostPostedInputBytes && printable(*input) == *input;
    if (input)
        used.input = postsInput ? *input : std::filesystem::path(arguments.inputPath).filename().string();
    const bool flagsChangeSetup =
        !arguments.values.empty() || arguments.programArguments || !arguments.sources.empty() || input;
    if (flagsChangeSetup && file.isSound())
        setup = writeSetup(used);
    PostedRun run{outcome.device.name,   outcome.ran,           outcome.report.findings,
                  outcome.report.output, outcome.program.files, verdictOf(outcome.report)};
    for (Finding& finding : run.findings) {
        if (finding.file.empty())
            finding.line = lineInSource(file, finding.line);
    }
    writeOutput(printable(forumPost(joinPlayground(playground.text.source, setup), run)));
}

} // namespace kp
