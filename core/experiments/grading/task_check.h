#pragma once

#include "experiments/engine.h"
#include "formats/loaded_playground.h"
#include "model/device_info.h"
#include "model/setup.h"

// A mistake of the task must not be charged to the submissions, nor let them all pass.
namespace kp {

/// The task's set-up at one combination of the values of --over.
struct TaskSize {
    std::string setting; ///< "n = 33"; empty without --over.
    Setup setup;
};

/// "line 3: … [compile]": the first error, or else the first warning, on one line. Empty where there is none.
std::string summaryOf(std::span<const Finding> findings);

/// What needs no compiler. Throws InputError, which says what is wrong with the task.
void checkTaskFile(const LoadedPlayground& task);
void checkTaskSetups(const LoadedPlayground& task, std::span<const TaskSize> sizes, const DeviceInfo& device);

/// Runs each size with a kernel that does nothing, which reads the data files and works out every formula, and must
/// not pass. Returns the buffers that the task's own kernels take as const. Throws as above, or as `engine` does.
std::vector<std::string> tryTask(const LoadedPlayground& task, std::span<const TaskSize> sizes,
                                 const DeviceInfo& device, std::optional<double> timeoutSeconds, Engine& engine);

} // namespace kp
