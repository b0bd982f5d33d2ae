#include "model/verdict.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

using Kind = RunVerdict::Kind;

/// "2 errors and 1 warning"; empty for none.
std::string countOf(std::span<const Finding> findings) {
    const std::int64_t errors = std::ranges::count(findings, Severity::Error, &Finding::severity);
    const std::int64_t warnings = std::ssize(findings) - errors;
    std::vector<std::string> counts;
    if (errors > 0)
        counts.push_back(counted(errors, "error"));
    if (warnings > 0)
        counts.push_back(counted(warnings, "warning"));
    return listOf(counts);
}

/// Empty where the run was all that the file asks for.
std::string whyIncomplete(const Report& report) {
    const Coverage& coverage = report.coverage;
    if (report.stopped)
        return "Stopped before the end";
    if (!coverage.hasRun)
        return "Compiled without errors, but not run";
    if (coverage.launches == 0)
        return "No kernel ran, so none was checked";
    return coverage.leftOutMain ? "Only the kernels were checked: main() was not run" : "";
}

/// Empty where every check saw the whole run.
std::string whyPartlyChecked(const Coverage& coverage) {
    if (!coverage.hadChecks)
        return "Ran to the end, but the checks were off";
    if (coverage.wasOnGpu && !coverage.simulatedPass)
        return "Nothing found, but races were not looked for";
    if (coverage.wasOnGpu && !coverage.simulatedPass->isWhole)
        return "Nothing found, but not all of the run was checked for races";
    return coverage.gaps.empty() ? "" : "Nothing found, but not all of the run was checked";
}

std::string describePass(const SimulatedPass& pass, std::int64_t launches) {
    constexpr std::string_view purpose = "A GPU cannot see races and unset values, so the simulator";
    if (pass.isWhole)
        return formatted("{} repeated the whole run.", purpose);
    const std::string share =
        pass.fraction >= 0.01 ? formatted(" (about {:.0f}% of the run)", 100 * pass.fraction) : "";
    return formatted("{} began the run again. It finished {} of {} {}{} before {}.", purpose, withCommas(pass.launches),
                     withCommas(launches), launches == 1 ? "launch" : "launches", share, pass.whyItEnded);
}

std::vector<std::string> limitsOf(const Report& report) {
    const Coverage& coverage = report.coverage;
    std::vector<std::string> limits;
    if (coverage.launches == 0)
        return limits;
    const bool isFaulty = hasErrors(report.findings);
    if (coverage.simulatedPass)
        limits.push_back(describePass(*coverage.simulatedPass, coverage.launches));
    else if (coverage.wasOnGpu && coverage.hadChecks && !isFaulty)
        limits.emplace_back("A GPU cannot see races and unset values. Run on the simulator to look for them.");
    for (const std::string& gap : coverage.gaps)
        limits.push_back(formatted("The checks have a gap: {}.", gap));
    if (coverage.hadGuesses)
        limits.emplace_back("Sizes or data were guessed, and other ones may give another verdict.");
    if (!isFaulty && !report.stopped && comparedCellsOf(report) == 0)
        limits.emplace_back(coverage.wasProgram
                                ? "The results may still be wrong: only the program itself can compare them."
                                : "The results may still be wrong: no cell was compared with an expected value.");
    return limits;
}

} // namespace

std::string_view nameOf(RunVerdict::Kind kind) {
    return std::array{"clean", "partly-checked", "warnings", "incomplete", "program-failed", "errors"}.at(
        static_cast<std::size_t>(kind));
}

std::int64_t comparedCellsOf(const Report& report) {
    std::int64_t cells = 0;
    for (const BufferResult& buffer : report.buffers)
        cells += buffer.comparedCells;
    return cells;
}

RunVerdict verdictOf(const Report& report) {
    const std::string counts = countOf(report.findings);
    const auto verdict = [&](Kind kind, std::string headline) {
        return RunVerdict{kind, std::move(headline), limitsOf(report)};
    };
    const std::string warnings = counts.empty() ? "" : "; " + counts;
    if (hasErrors(report.findings))
        return verdict(Kind::Errors, counts + (report.coverage.leftOutMain ? "; main() was not run" : ""));
    if (const int status = report.program.status.value_or(0); status != 0)
        return verdict(Kind::ProgramFailed, formatted("The program failed: main() gave status {}{}", status, warnings));
    if (const std::string why = whyIncomplete(report); !why.empty())
        return verdict(Kind::Incomplete, why + warnings);
    const std::string whyPartly = whyPartlyChecked(report.coverage);
    if (!counts.empty())
        return verdict(Kind::Warnings, counts + (report.coverage.hadChecks ? "" : ", with the checks off"));
    if (!whyPartly.empty())
        return verdict(Kind::PartlyChecked, whyPartly);
    return verdict(Kind::Clean,
                   report.coverage.hadGuesses ? "No problems found with guessed data" : "No problems found");
}

} // namespace kp
