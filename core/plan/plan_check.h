#pragma once

#include "model/device_info.h"
#include "model/program.h"
#include "model/report.h"
#include "model/setup.h"

#include <map>

// What can be known of a playground without running it. All of it is pure and quick enough for every keystroke.
namespace kp {

/// Defines that cannot be evaluated are left out; checkSetup() reports them.
CompileRequest compileRequestFor(std::string source, const Setup& setup, const DeviceInfo& device, std::string folder);

struct SetupCheck {
    std::vector<Finding> findings;       ///< Of the kinds Setup and LaunchConfig, each with its `field`.
    std::vector<LaunchSummary> launches; ///< One for each of kernelLaunches().
    std::vector<BufferLayout> buffers;   ///< Those whose type and shape are right.
    /// The value of each expression that has a single one, by field: "launch.0.grid.1" gives "4".
    std::map<std::string, std::string> shownValues;
};

/// Without a `program`, or with one that did not compile, whatever needs the kernel is not checked.
SetupCheck checkSetup(const Setup& setup, const Program* program, const DeviceInfo& device);

} // namespace kp
