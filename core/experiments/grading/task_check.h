#pragma once

#include "experiments/engine.h"
#include "experiments/grading/task.h"

// A mistake of the task must not be charged to the submissions, nor let them all pass.
namespace kp {

/// "line 3: … [compile]": the first error, or else the first warning, on one line. Empty where there is none.
std::string summaryOf(std::span<const Finding> findings);

/// What needs no compiler. Throws InputError, which says what is wrong with the task.
void checkTaskFile(const LoadedPlayground& task);
void checkTaskSetups(Task& task);

struct TaskTrial {
    std::optional<double> timeoutSeconds;
    std::stop_token stop;
    bool recordsFormulas = false; ///< Each `expect` becomes a recorded answer too.
};

/// Runs each size with a kernel that does nothing, which reads the data files, works out every formula and runs the
/// reference, and must not pass. Completes the task with what that shows. Throws as above, or as `engine` does.
void tryTask(Task& task, const TaskTrial& trial, Engine& engine);

/// All of the above, for a file with the sizes that it gives itself.
Task preparedTask(LoadedPlayground file, const DeviceInfo& device, const TaskTrial& trial, Engine& engine);

} // namespace kp
