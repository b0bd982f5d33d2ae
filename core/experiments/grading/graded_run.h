#pragma once

#include "model/outcome.h"

namespace kp {

/// In ascending order of weight: a file has the heaviest verdict of its runs.
enum class Grade { Passed, NotRun, Incomplete, Failed, Rejected, Unreadable };

/// "not-run", as in the JSON.
std::string_view nameOf(Grade grade);

/// A file at one combination of the values of --over.
struct GradedRun {
    std::vector<NamedExpr> values;
    Grade verdict = Grade::NotRun;
    std::string message; ///< The first error or warning, or what was not run or checked.
    Outcome outcome;
    std::optional<std::int64_t> sharedBytes; ///< The most that a block of a launch has.
    std::optional<std::int64_t> globalSectors;

    /// "n = 33"; empty without --over.
    std::string setting() const;
    /// Works out the verdict, the message and the two measures from the outcome.
    void judge();
};

} // namespace kp
