#include "host/runtime/context.h"

#include "explain/explain.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::host {

namespace {

constexpr std::size_t mostFindings = 200;
constexpr std::size_t mostGaps = 16;

} // namespace

void Context::print(std::string_view text) {
    report.output.append(text.substr(0, maxOutputBytes - report.output.size()));
}

void Context::printLater(std::string_view text) {
    m_kernelsOutput.append(text.substr(0, maxOutputBytes - m_kernelsOutput.size()));
}

void Context::printKernelsOutput() { print(std::exchange(m_kernelsOutput, {})); }

std::size_t Context::add(Finding finding) {
    std::vector<Finding>& findings = report.findings;
    const auto known = std::ranges::find_if(findings, [&](const Finding& other) { return repeats(finding, other); });
    if (known != findings.end()) {
        if (known->count && finding.count)
            *known->count += *finding.count;
        return known - findings.begin();
    }
    if (findings.size() >= mostFindings) {
        if (finding.severity == Severity::Warning)
            return findings.size() - 1;
        findings.pop_back();
    }
    findings.push_back(std::move(finding));
    return findings.size() - 1;
}

CardSchedule* Context::schedule() {
    if (!m_schedule && supervision.wantsEstimates)
        m_schedule.emplace(info);
    return m_schedule ? &*m_schedule : nullptr;
}

void Context::note(const std::string& sentence) {
    if (std::ranges::count(report.notes, sentence) == 0)
        report.notes.push_back(sentence);
}

void Context::noteGap(const std::string& clause) {
    std::vector<std::string>& gaps = report.coverage.gaps;
    if (checks && gaps.size() < mostGaps && std::ranges::count(gaps, clause) == 0)
        gaps.push_back(clause);
}

void Context::end(FindingKind kind, std::string message, std::string hint) {
    add({.kind = kind, .message = std::move(message), .hint = std::move(hint), .line = call.line});
    throw ProgramEnded();
}

void Context::fail(int error, const std::string& why, std::string hint) {
    const kpad::ErrorWords words = kpad::wordsOfError(error);
    const std::size_t finding =
        add({.kind = FindingKind::ApiError,
             .message = formatted("{} fails with {} ({}): {}", call.function, words.name, words.text, why),
             .hint = std::move(hint),
             .line = call.line,
             .count = 1,
             .cudaError = words.name});
    if (source.ignoresResult(call.line, call.function))
        addAdvice(finding, "The program does not check what this call returns, and goes on as if it had worked");
    throw CallFailed{error};
}

void Context::failForLackOfMemory(const std::string& why, std::string hint) {
    if (!lackOfMemory)
        lackOfMemory = std::min(report.findings.size(), mostFindings - 1);
    fail(MemoryAllocation, why, std::move(hint));
}

void Context::refuseLaunch(Finding finding, int error) {
    finding.cudaError = kpad::wordsOfError(error).name;
    m_unfetchedLaunch = add(std::move(finding));
}

void Context::addAdvice(std::size_t finding, std::string_view advice) {
    if (std::string& hint = report.findings[finding].hint; !hint.ends_with(advice))
        hint.append(hint.empty() ? "" : ". ").append(advice);
}

void Context::noteUnfetchedError() {
    if (m_unfetchedLaunch)
        addAdvice(*m_unfetchedLaunch,
                  "The program never checks this launch: only cudaGetLastError() tells of the failure");
}

void Context::addCalls(Calls& calls) {
    calls.add("refuse",
              [this](int error, Address why, Address hint) { fail(error, host.textAt(why), host.textAt(hint)); });
    calls.add("gap", [this](Address clause) { noteGap(host.textAt(clause)); });
    calls.add("errorFetched", [this] { m_unfetchedLaunch.reset(); });
}

} // namespace kp::host
