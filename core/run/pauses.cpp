#include "run/pauses.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace {

/// The copy has no more output than is worth sending at each pause, and takes the curves' new points with it.
Report reportOfPause(Report& report) {
    constexpr std::size_t mostOutputBytes = 64 << 10;
    std::string output = std::exchange(report.output, {});
    Report shown = report;
    shown.paused = true;
    shown.output = output.substr(0, mostOutputBytes);
    report.output = std::move(output);
    report.loop.curves.measure.clear();
    report.loop.curves.error.clear();
    return shown;
}

} // namespace

Resume Pauses::hold(Report& report, const std::function<void()>& prepare,
                    const std::function<void(Report&)>& complete) {
    const Stopwatch paused;
    if (prepare)
        prepare();
    Report shown = reportOfPause(report);
    if (complete)
        complete(shown);
    Resume resume = m_control.onPause(shown);
    m_supervision.clock.discount(paused.seconds());

    const std::int64_t done = report.loop.iterations;
    m_nextIteration = done + std::clamp<std::int64_t>(resume.iterations, 1, INT64_MAX - done);
    m_nextTime = m_supervision.clock.seconds() + resume.seconds;
    report.stopped |= resume.endsRun;
    return resume;
}

} // namespace kp
