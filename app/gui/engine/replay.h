#pragma once

#include "engine/ended_run.h"
#include "engine/painting.h"
#include "worker/client.h"

// A loop goes on from a moment in its past by being run again up to there. That is exact, whatever a frame lacks.
namespace kp::gui {

/// The way of a run to one of its frames.
struct Replay {
    std::vector<std::int64_t> frames; ///< Ends with that one.
    std::vector<ValueChange> changes;
    std::vector<TimedStroke> strokes;
};

Replay replayUpTo(const EndedRun& run, std::int64_t iterations, std::vector<TimedStroke> strokes);

/// Puts the curves of `earlier` in front of those of `report`, which follows it.
void joinCurves(Report& report, Curves earlier);

/// Starts a live run and takes it along `replay`, on the worker's thread. The report has all its curves.
Report runAndReplay(WorkerClient& client, const RunRequest& request, const Replay& replay, const std::stop_token& stop,
                    const std::function<void(const Progress&)>& onProgress);

} // namespace kp::gui
