#include "host/shrink/pace.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp::shrink {

namespace {

constexpr double paceStretchSeconds = 0.5;
constexpr double leastWatchedSeconds = 2;
/// Where the work falls evenly from the first block or turn to the last, as in a triangle, the start says twice too
/// much.
constexpr double margin = 2;

} // namespace

void LaunchPace::note(double fraction, double now) {
    if (fraction > m_latest.fraction)
        m_lastAdvance = now;
    m_latest = {fraction, now};
    // The checks run a launch again to explain a race.
    if (m_first.time < 0 || fraction < m_stretchStart.fraction / 2) {
        m_first = m_stretchStart = m_latest;
        m_recentRate = 0;
    } else if (now - m_stretchStart.time >= paceStretchSeconds) {
        m_recentRate = (fraction - m_stretchStart.fraction) / (now - m_stretchStart.time);
        m_stretchStart = m_latest;
    }
}

std::optional<double> LaunchPace::secondsLeft() const {
    const double watched = m_latest.time - m_first.time;
    if (watched < leastWatchedSeconds)
        return std::nullopt;
    const double done = std::min(m_latest.fraction + m_oneBlock, 1.0);
    return (1 - done) / std::max(done / watched, m_recentRate);
}

std::string LaunchPace::describe() const {
    const std::string time = describeSeconds(m_latest.time - m_first.time);
    if (m_latest.fraction <= m_first.fraction)
        return formatted("had ended none of its {} after {}", counted(std::llround(1 / m_oneBlock), "block"), time);
    const double percent = 100 * m_latest.fraction;
    if (percent < 0.1)
        return formatted("was less than 0.1% done after {}", time);
    return formatted("was {:.{}f}% done after {}", percent, percent < 1 ? 1 : 0, time);
}

bool isSureToOverrun(double used, double left, double limit) {
    return limit > 0 && left > leastWatchedSeconds && used + left / margin > limit;
}

double secondsToAimAt(double limit) { return std::min(limit / 8, 5.0); }

void tellProjection(Finding& timeout, double projected, double limit, const std::string& reason) {
    timeout.projectedSeconds = projected;
    timeout.message = formatted("the run is projected to take {} or more, and its limit is {} s: {}",
                                describeSeconds(projected), limit, reason);
    timeout.hint = "use a smaller size or fewer repeats, or raise the limit";
    timeout.block.reset();
    timeout.thread.reset();
}

void offerSmallerRun(Finding& finding, Fix fix) {
    const char* offer = "--shrink, or Fix in the window, makes the run smaller";
    if (finding.projectedSeconds)
        finding.hint = formatted("{}; or raise the time limit", offer);
    else
        finding.hint += formatted("{}{}", finding.hint.empty() ? "" : "; ", offer);
    finding.fix = std::move(fix);
}

bool offersSmallerRun(const Finding& finding) {
    return finding.fix &&
           !(finding.fix->edits.empty() && finding.fix->values.empty() && finding.fix->loopCount.empty());
}

std::string describeSeconds(double seconds) {
    constexpr std::pair<double, const char*> units[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}};
    for (const auto& [length, name] : units) {
        if (seconds >= 3 * length)
            return counted(std::llround(std::min(seconds / length, 1e15)), name);
    }
    return formatted("{} s", std::llround(seconds));
}

} // namespace kp::shrink
