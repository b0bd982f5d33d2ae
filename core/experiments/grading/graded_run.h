#pragma once

#include "experiments/grading/goals.h"
#include "model/outcome.h"

#include <functional>
#include <stop_token>

namespace kp {

/// In ascending order of weight: a file has the heaviest verdict of its runs.
enum class Grade { Passed, NotRun, MissedGoal, Incomplete, Failed, Rejected, Unreadable };

/// "not-run", as in the JSON.
std::string_view nameOf(Grade grade);

/// A file in one case of an exercise, or at one combination of the values of --over.
struct GradedRun {
    std::vector<NamedExpr> values;
    bool isPrivate = false;
    std::vector<Goal> goals;
    Grade verdict = Grade::NotRun;
    std::string message; ///< The first error or warning, or what was not run or checked.
    Outcome outcome;
    std::optional<std::int64_t> sharedBytes; ///< The most that a block of a launch has.
    std::optional<std::int64_t> globalSectors;

    /// "n = 33"; empty without --over.
    std::string setting() const;
    /// Works out the verdict, the message and the measures from the outcome.
    void judge();
};

/// Gives the runs that have no verdict yet this one.
void settle(std::span<GradedRun> runs, Grade verdict, std::string_view message);

/// Calls `run` with each place among the runs, until it is stopped or one has passed its time limit.
void runInTurn(std::span<GradedRun> runs, const std::stop_token& stop, const std::function<void(std::size_t)>& run);

} // namespace kp
