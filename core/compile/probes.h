#pragma once

#include "compile/subscripts.h"

#include <vector>

namespace kp {

/// Kernelpad's own names in the text of the probes start with this.
constexpr std::string_view probePrefix = "__kpad_";

/// The text that is added to the user's files for the sake of the checks: the marks of subscripts.h, shared_types.h and
/// program/unset_variables.h. Where the source compiles only without them, as few as possible are left out.
class Probes {
public:
    /// The files must outlive it.
    Probes(std::span<const SourceFile> files, bool isWholeProgram);

    /// `text` is the file with this number, perhaps after edits that keep its lines.
    std::string addTo(std::string_view text, int file);

    /// Whether the errors in the log of a failed compile may be due to the probes.
    bool mayHaveCaused(std::string_view log) const;
    /// Leaves out more of them, for another try after this log. False once there are none left.
    bool dropSome(std::string_view log);

    /// For Program::gaps: the checks that were lost with the dropped probes.
    std::vector<std::string> gaps() const;

private:
    int lineOfFirstError(std::string_view log) const;

    std::span<const SourceFile> m_files;
    bool m_isWholeProgram;
    bool m_usesRestrict;
    SubscriptMarks m_subscripts;
    bool m_probesVariables = true; ///< The types of __shared__ arrays, and the host's unset variables.
    std::set<int> m_probedLines;
    int m_retries = 0;
};

} // namespace kp
