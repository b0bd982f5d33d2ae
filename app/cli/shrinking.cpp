#include "shrinking.h"

#include "host/shrink/pace.h"
#include "model/apply_fix.h"
#include "platform/format.h"
#include "syntax/source_edits.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// Each can take as long as the time limit.
constexpr std::size_t mostRounds = 5;

Repair lowered(int line, const std::string& before, const std::string& after, std::string message) {
    return {.isApplied = true,
            .line = line,
            .lastLine = line,
            .message = std::move(message),
            .before = before,
            .after = after};
}

} // namespace

bool Shrinking::makeSmaller(InputFile& file, const Outcome& outcome) {
    const std::vector<Finding>& findings = outcome.report.findings;
    const auto cause = std::ranges::find_if(findings, shrink::offersSmallerRun);
    if (cause == findings.end() || !cause->fix || outcome.report.stopped || m_notes.size() == mostRounds)
        return false;
    if (outcome.report.deviceLost) {
        m_notes.emplace_back("--shrink cannot run again, as ending the kernel has cost this process the GPU. Make the "
                             "fix's change in the file.");
        return false;
    }
    const Fix& fix = *cause->fix;
    note(file, outcome.program, fix);
    m_notes.push_back(formatted("--shrink made the run smaller, because {}.", cause->message));
    // What follows a lack of memory, as the use of a null pointer does, is no fault of its own.
    const auto end = cause->kind == FindingKind::Timeout ? findings.end() : cause;
    std::copy_if(findings.begin(), end, std::back_inserter(m_earlierErrors), [](const Finding& finding) {
        return finding.severity == Severity::Error && finding.kind != FindingKind::Timeout;
    });

    std::string& source = file.playground.text.sourceInPlace;
    source = textAfter(fix.edits, {.text = source});
    applyFix(*cause, file.playground.parsed.setup);
    return true;
}

void Shrinking::note(const InputFile& file, const Program& program, const Fix& fix) {
    for (const SourceEdit& edit : fix.edits) {
        const auto edited = std::ranges::find(program.files, edit.file, &SourceFile::name);
        const std::string after = textAfter(fix.edits, *edited);
        const std::string_view line = trimmed(splitLines(after).at(edit.line - 1));
        m_repairs.push_back(lowered(edit.file.empty() ? file.lineInFile(edit.line) : edit.line, edit.before, edit.after,
                                    formatted("lowered {} to {}: {}", edit.before, edit.after, line.substr(0, 100))));
        m_repairs.back().file = edit.file;
    }
    const ParsedSetup& parsed = file.playground.parsed;
    const auto noteKey = [&](const std::string& field, const Expr& before, const Expr& after) {
        Finding place{.field = field};
        if (!file.paste)
            file.playground.locate(place);
        m_repairs.push_back(
            lowered(place.line, before, after, formatted("lowered {} from {} to {}", field, before, after)));
    };
    for (const NamedExpr& value : fix.values)
        noteKey("values." + value.name, findNamed(parsed.setup.values, value.name)->value, value.value);
    if (!fix.loopCount.empty())
        noteKey("loop.count", parsed.setup.loop.count, fix.loopCount);
}

void Shrinking::complete(Report& report) const {
    if (!m_repairs.empty() && hasErrors(report.findings))
        report.notes.emplace_back(
            "An error can come from a lowered number that no longer fits the rest of the program.");
    report.notes.insert(report.notes.begin(), m_notes.begin(), m_notes.end());
    for (Finding error : m_earlierErrors) {
        const auto isSame = [&](const Finding& other) { return other.kind == error.kind && other.line == error.line; };
        if (std::ranges::none_of(report.findings, isSame)) {
            error.message.insert(0, "before the run was made smaller: ");
            error.launch.reset();
            report.findings.push_back(std::move(error));
        }
    }
}

} // namespace kp
