#include "compile/probes.h"

#include "compile/diagnostics.h"
#include "compile/program/unset_variables.h"
#include "compile/shared_types.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <utility>

namespace kp {

namespace {

/// Each retry is a compile. After so many, lines are no longer dropped one by one.
constexpr int mostRetriesByLine = 8;
constexpr std::size_t mostLinesInGap = 5;

/// The compiler obeys __forceinline__ in the debug code too, and __restrict__ can be checked only at a call.
std::string withoutForcedInlining(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto follows = [&](std::size_t distance, std::initializer_list<std::string_view> words) {
            return at >= distance && isOneOf(tokens[at - distance].text, words);
        };
        const bool isNamedByDirective = follows(1, {"define", "undef", "ifdef", "ifndef", "defined"}) ||
                                        (follows(1, {"("}) && follows(2, {"defined"}));
        if (tokens[at].text == "__forceinline__" && !isNamedByDirective)
            edits.replace(tokens[at].text, "__kpad_forceinline");
    }
    return edits.result();
}

bool mentionsRestrict(const SourceFile& file) { return file.text.find("__restrict") != std::string::npos; }

} // namespace

Probes::Probes(std::span<const SourceFile> files, bool isWholeProgram)
    : m_files(files), m_isWholeProgram(isWholeProgram), m_usesRestrict(std::ranges::any_of(files, mentionsRestrict)),
      m_subscripts(files, isWholeProgram ? DeviceFunctions::Marked : DeviceFunctions::All) {}

std::string Probes::addTo(std::string_view text, int file) {
    std::string probed = m_subscripts.addTo(text, file);
    if (m_probesVariables)
        probed = withSharedTypes(probed);
    if (m_probesVariables && m_isWholeProgram)
        probed = withChecksOfUnsetVariables(probed);
    if (m_usesRestrict)
        probed = withoutForcedInlining(probed);
    for (int number = 1; const std::string_view line : splitLines(probed)) {
        if (line.find(probePrefix) != std::string_view::npos)
            m_probedLines.insert(lineInFileNumber(file, number));
        ++number;
    }
    return probed;
}

/// 0 if there is none. Later errors mostly follow from the first, in lines whose probes are sound.
int Probes::lineOfFirstError(std::string_view log) const {
    for (const Diagnostic& diagnostic : parseDiagnostics(log, m_files, m_isWholeProgram)) {
        if (diagnostic.finding.severity == Severity::Error)
            return diagnostic.finding.line;
    }
    return 0;
}

bool Probes::mayHaveCaused(std::string_view log) const {
    // The log may name a probe, as in an instantiation. It need not, if the error is on the probe's own line or on one
    // that uses a macro with marks.
    const int line = lineOfFirstError(log);
    return log.find(probePrefix) != std::string_view::npos || m_probedLines.contains(line) ||
           !m_subscripts.markedLinesBehind(line).empty();
}

bool Probes::dropSome(std::string_view log) {
    if (++m_retries <= mostRetriesByLine && m_subscripts.drop(m_subscripts.markedLinesBehind(lineOfFirstError(log))))
        return true;
    return std::exchange(m_probesVariables, false) || m_subscripts.drop(m_subscripts.markedLines());
}

std::vector<std::string> Probes::gaps() const {
    std::vector<std::string> places;
    for (const int line : m_subscripts.droppedLines())
        places.push_back(describeLine(line, m_files));
    if (places.size() > mostLinesInGap + 1) {
        places[mostLinesInGap] = formatted("{} more lines", places.size() - mostLinesInGap);
        places.resize(mostLinesInGap + 1);
    }
    std::vector<std::string> gaps;
    if (!places.empty())
        gaps.push_back(formatted("indices in {} were checked against whole arrays, but not against their rows",
                                 joined(places, ", ")));
    if (m_isWholeProgram && !m_probesVariables)
        gaps.emplace_back("the local variables of host functions were not checked for unset values");
    return gaps;
}

} // namespace kp
