#pragma once

#include "device/device.h"
#include "model/report.h"
#include "run/run_request.h"

#include <functional>
#include <stop_token>

namespace kp {

/// The time between two calls of RunControl::onProgress.
constexpr double progressSeconds = 0.1;

/// How the caller follows and steers a run.
struct RunControl {
    std::stop_token stop;
    /// Called on the thread of the run.
    std::function<void(const Progress&)> onProgress;
    /// Called on that thread at each pause of a live run. It may read buffers, and the time it takes does not count.
    std::function<Resume(const Report&)> onPause;
};

/// Holds a run still while its caller looks at it: between two iterations of a live run, or where the stepper stops.
class Pauses {
public:
    /// Both outlive it.
    Pauses(const RunControl& control, Supervision& supervision, bool isLive)
        : m_control(control), m_supervision(supervision), m_isLive(isLive && control.onPause) {}

    /// Whether the run pauses between iterations at all.
    bool isLive() const { return m_isLive; }
    /// Whether it should pause now that it has done so many iterations. The first pause is due at once.
    bool isDueAfter(std::int64_t iterations) const { return m_isLive && iterations >= m_nextIteration; }
    /// The count of iterations after which it pauses, unless its time is over before.
    std::int64_t lastIterationBeforePause() const { return m_nextIteration; }
    /// Whether the time between two pauses will be over in so many seconds.
    bool isDueWithin(double seconds) const { return m_isLive && m_supervision.clock.seconds() + seconds >= m_nextTime; }

    /// Shows the caller a copy of `report`, and waits for the answer. `prepare` first brings `report` up to date, and
    /// `complete` then adds what only the copy should have. None of this counts against the time limit.
    Resume hold(Report& report, const std::function<void()>& prepare,
                const std::function<void(Report&)>& complete = {});

private:
    const RunControl& m_control;
    Supervision& m_supervision;
    bool m_isLive;
    std::int64_t m_nextIteration = 0;
    double m_nextTime = 0;
};

} // namespace kp
