#include "engine/problems.h"

#include "engine/tab.h"
#include "model/guesses.h"
#include "model/kernel_name.h"
#include "model/wording.h"

#include <algorithm>
#include <set>

namespace kp::gui {

namespace {

/// Nobody reads more, and they are shown anew at every keystroke.
constexpr int mostProblems = 200;

} // namespace

QString placeOf(const Finding& finding) {
    if (finding.line <= 0)
        return {};
    const QString start = finding.file.empty() ? "Line " : QString::fromStdString(finding.file) + ", line ";
    return start + QString::number(finding.line) + ": ";
}

std::vector<Problem> problemsOf(const Tab& tab) {
    std::vector<Problem> problems;
    const ParsedSetup& parsed = tab.document.parsed();
    problems.reserve(parsed.findings.size());
    for (const Finding& finding : parsed.findings)
        problems.push_back({finding, Problem::Place::SetupText});

    const bool hasSeveralLaunches = kernelLaunches(parsed.setup).size() > 1;
    std::set<std::tuple<std::string, std::string, std::string, int>> known;
    const auto add = [&](const Finding& finding, bool isOutdated) {
        Problem problem{finding, finding.line > 0 ? Problem::Place::Source : Problem::Place::Nowhere, isOutdated};
        const bool isAboutSetup = finding.kind == FindingKind::Setup || finding.kind == FindingKind::LaunchConfig;
        if (!finding.field.empty() && (isAboutSetup || finding.line == 0)) {
            problem.place = Problem::Place::Field;
            problem.finding.line = parsed.lineOf(finding.field);
            problem.finding.column = 0;
            problem.finding.file.clear();
            if (finding.kind == FindingKind::LaunchConfig && finding.field.starts_with("launch") && hasSeveralLaunches)
                problem.launchNumber = finding.launch.value_or(-1) + 1;
        }
        shortenKernelName(problem.finding);
        noteGuesses(parsed.setup, problem.finding);
        // A run repeats the warnings of the stages before it.
        if (known.emplace(finding.message, finding.field, finding.file, problem.finding.line).second)
            problems.push_back(std::move(problem));
    };
    for (const Finding& finding : tab.liveCheck.pasteFindings())
        add(finding, false);
    for (const Finding& finding : tab.liveCheck.compileFindings())
        add(finding, false);
    for (const Finding& finding : tab.liveCheck.check().findings)
        add(finding, false);
    if (const EndedRun* outcome = tab.runner.outcome()) {
        const std::size_t firstOfRun = problems.size();
        for (const Finding& finding : outcome->report.findings)
            add(finding, tab.runner.isOutdated());
        // Their numbers are not those of the set-up as it is shown.
        if (const std::optional<AwkwardTrial>& trial = outcome->awkward; trial && trial->reportedSize) {
            for (Problem& problem : std::span(problems).subspan(firstOfRun))
                problem.finding.message.insert(0, "with " + trial->setting(*trial->reportedSize) + ": ");
        }
    }
    std::ranges::stable_sort(
        problems, {}, [](const Problem& problem) { return std::pair(problem.isOutdated, problem.finding.severity); });
    if (const std::int64_t excess = std::ssize(problems) - mostProblems; excess > 0) {
        problems.resize(mostProblems);
        problems.push_back({{.severity = Severity::Warning, .message = withCommas(excess) + " more are not shown"}});
    }
    return problems;
}

} // namespace kp::gui
