#pragma once

#include "model/device_info.h"
#include "model/number.h"
#include "model/program.h"
#include "model/report.h"
#include "model/setup.h"

#include <cmath>
#include <map>

// What can be known of a playground without running it. All of it is pure and quick enough for every keystroke.
namespace kp {

/// Defines that cannot be evaluated are left out; checkSetup() reports them.
CompileRequest compileRequestFor(std::string source, const Setup& setup, const DeviceInfo& device, std::string folder);

struct SetupCheck {
    std::vector<Finding> findings;       ///< Of the kinds Setup and LaunchConfig, each with its `field`.
    std::vector<LaunchSummary> launches; ///< One for each of kernelLaunches().
    std::vector<BufferLayout> buffers;   ///< Those whose type and shape are right.
    /// The value of each expression that has a single one, by field: "launch.0.grid.1" gives 4.
    std::map<std::string, Number> values;

    /// Nothing where the field has no such value, or one that is not finite.
    std::optional<double> numberAt(const std::string& field) const {
        const auto found = values.find(field);
        const bool isKnown = found != values.end() && std::isfinite(found->second.real());
        return isKnown ? std::optional(found->second.real()) : std::nullopt;
    }
};

/// Without a `program`, or with one that did not compile, whatever needs the kernel is not checked.
SetupCheck checkSetup(const Setup& setup, const Program* program, const DeviceInfo& device);

} // namespace kp
