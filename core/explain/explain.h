#pragma once

#include "explain/incident.h"
#include "inspect/buffer_reader.h"
#include "model/device_info.h"

namespace kp {

/// What the runner knows around an incident.
struct IncidentContext {
    const DeviceInfo* device = nullptr;
    LaunchSummary launch;                 ///< Not evaluated where the device cannot tell which it was.
    const BufferLayout* buffer = nullptr; ///< The one with the incident's tag, under its name at that launch.
    double limitSeconds = 0;
    bool limitIsPerLaunch = false;
    std::span<const SourceFile> files;
};

Finding explain(const Incident& incident, const IncidentContext& context);

/// Whether a loop has met the same mistake again.
bool repeats(const Finding& finding, const Finding& earlier);

/// `doing` is what failed: "loading the compiled code".
Finding explainDriverError(const std::string& name, int number, std::string_view doing);

/// `history` holds the latest plotted numbers. `watched` is given where they are that buffer's changes.
Finding explainNotConverged(std::span<const double> history, std::int64_t iterations, std::optional<double> until,
                            const BufferReader* watched);
/// The same for a loop that is still running, but only if rounding keeps it from ever ending.
std::optional<Finding> explainStall(std::span<const double> history, std::int64_t iterations, double until,
                                    const BufferReader& watched);

} // namespace kp
