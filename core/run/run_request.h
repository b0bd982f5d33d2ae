#pragma once

#include "inspect/stroke.h"
#include "model/program.h"
#include "model/setup.h"
#include "model/stepping.h"

#include <cmath>
#include <variant>

namespace kp {

/// Asks for the counters of each line.
struct ProfileRequest {};

/// Asks for the launches to be repeated and timed. Slow ones are repeated less often.
struct TimingRequest {
    int mostRuns = 25;
};

/// Asks for Report::estimate alone. Launches are then run only where the estimate of later ones needs their results.
struct EstimateRequest {};

/// Asks for SimulatorTuning::inOtherOrder.
struct OtherOrderRequest {};

/// Asks for the loop of a live run to begin with buffers of the run before it, in place of the set-up's.
struct Handover {
    std::optional<std::int64_t> frame; ///< Of that run; without one, the buffers as it has left them.
    bool isRepeated = false;           ///< Takes what that run was handed itself, in order to replay it.
};

/// Asks for what the buffers should hold, by the reference or the recorded answers.
struct AnswerRequest {
    bool withFormulas = false; ///< Also by their `expect`.
};

struct RunRequest {
    Setup setup;
    Program program;            ///< Compiled for `device`.
    std::string device = "sim"; ///< A DeviceInfo::id.
    std::string folder;         ///< Where buffers' files lie; empty for nowhere.
    bool checks = true;
    bool estimates = false; ///< On the simulator, the report gets an estimate beside the results.
    /// The user's choice, 0 for none. Without it the set-up's holds, else 10 s on a GPU and 60 s on the simulator.
    std::optional<double> timeoutSeconds;
    bool timeoutPerLaunch = false; ///< As in the window; else it limits the whole run.
    /// A loop then pauses before its first iteration, and the run keeps frames and the previous run's buffers.
    bool isLive = false;
    std::optional<Handover> handover;

    /// What the run is for beside its results. A StepCommand says how far it goes before the stepper first pauses it.
    /// Stepping, tracing and another order need the simulator with its checks.
    std::variant<std::monostate, StepCommand, TraceRequest, ProfileRequest, TimingRequest, OtherOrderRequest,
                 EstimateRequest, AnswerRequest>
        purpose;
    std::optional<std::string> standardInput; ///< Of a whole program, in place of the set-up's.

    /// The user has left the device to us. A checked run on a GPU is then followed by a short one on the simulator.
    bool deviceIsAutomatic = false;
    std::vector<std::string> readOnlyBuffers; ///< A change to one of them is a mismatch.

    /// Null unless this is the purpose.
    template <class Purpose> const Purpose* isFor() const { return std::get_if<Purpose>(&purpose); }
};

/// How a paused run goes on. It pauses again after the first iteration that reaches one of the limits.
struct Resume {
    std::int64_t iterations = INT64_MAX; ///< With 0, a set-up's loop only takes the strokes, and pauses again.
    double seconds = INFINITY;
    /// To replace the set-up's values, where that changes nothing but the launches and the loop.
    std::optional<std::vector<NamedExpr>> values;
    bool endsRun = false;
    std::optional<StepCommand> step; ///< After a pause of the stepper.
    std::vector<Stroke> strokes;     ///< To paint before a set-up's loop goes on.
    bool passesUntil = false;        ///< Up to the next pause, the loop goes on even if it has converged.
};

} // namespace kp
