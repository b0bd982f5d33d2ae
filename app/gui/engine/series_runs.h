#pragma once

#include "engine/ended_run.h"
#include "worker/client.h"

namespace kp::gui {

/// What a series of runs works with. It is used on the worker's thread.
struct SeriesHost {
    Engine& engine;
    RunControl control;
    std::function<void(const std::string& setting)> onSize;
};

/// Makes several runs of a request, and fills the outcome in. Throws what WorkerClient throws.
using Series = std::function<void(const SeriesHost& host, const RunRequest& request, EndedRun& outcome)>;

/// The outcome is the simulator's, whose buffers the host's engine keeps. `other` gets a worker of its own.
Series comparisonWith(const DeviceInfo& other, const std::filesystem::path& kpad);

/// For a request to the simulator with its checks. After a race the outcome is that of the other order, with the
/// findings of both, and the usual order is its previous run.
Series otherOrder(const std::filesystem::path& kpad);

/// The outcome is the failing or last run's.
Series awkwardSizesOf(const std::string& value);

} // namespace kp::gui
