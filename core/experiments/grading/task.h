#pragma once

#include "experiments/grading/graded_run.h"
#include "formats/loaded_playground.h"

namespace kp {

/// The task's set-up in one case of an exercise, or at one combination of the values of --over.
struct TaskSize {
    std::vector<NamedExpr> values; ///< Those that tell it from the others.
    Setup setup;                   ///< After tryTask(), it has recorded answers in place of a reference.
    bool isPrivate = false;
    std::vector<NamedExpr> goalTexts;
    std::vector<Goal> goals; ///< checkTaskSetups() works them out.
};

/// What submissions are graded with.
struct Task {
    LoadedPlayground file;
    DeviceInfo device;
    std::vector<TaskSize> sizes;
    std::vector<std::string> readOnlyBuffers; ///< Those that its own functions take as const.
    std::vector<std::string> withheldFiles;   ///< No submission may include these.

    /// One for each size, without a verdict yet.
    std::vector<GradedRun> plannedRuns() const;
};

/// The set-up with the values of one of its exercise's cases. Throws InputError for a value that it lacks.
Setup setupOfCase(Setup setup, const CaseSpec& chosen);

/// A size for each case of an exercise. Any other set-up is one size. Throws as above.
std::vector<TaskSize> sizesOf(const Setup& setup);

} // namespace kp
