#include "run/convergence_log.h"

#include "explain/explain.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::size_t historyLength = 256;

/// A curve has this many points for each doubling of the iterations.
bool isOnCurve(std::int64_t iterations) {
    constexpr std::uint64_t points = 8192;
    return iterations % std::max<std::uint64_t>(std::bit_floor(iterations / points), 1) == 0;
}

} // namespace

bool ConvergenceLog::addChange(double changeOfWatched) {
    m_lastChange = changeOfWatched;
    return !m_loop.measure && addMeasure(++m_changesPlotted, changeOfWatched);
}

bool ConvergenceLog::addMeasure(std::int64_t iterations, double measure) {
    m_report.loop.measure = measure;
    if (isOnCurve(iterations))
        m_report.loop.curves.measure.push_back({iterations, measure});
    if (m_history.size() == 2 * historyLength)
        m_history.erase(m_history.begin(), m_history.begin() + historyLength);
    m_history.push_back(measure);
    m_report.loop.converged = m_loop.until && measure < *m_loop.until && std::isfinite(measure);
    return m_report.loop.converged || !std::isfinite(measure) || !std::isfinite(m_lastChange);
}

void ConvergenceLog::finish() {
    std::vector<CurvePoint>& curve = m_report.loop.curves.measure;
    if (m_report.loop.measure && !isOnCurve(m_report.loop.iterations))
        curve.push_back({m_report.loop.iterations, *m_report.loop.measure});
    const bool isSpoilt = !std::isfinite(m_lastChange);
    if (!m_report.loop.measure ||
        (!isSpoilt && (m_report.loop.converged || (!m_loop.until && std::isfinite(*m_report.loop.measure)))))
        return;
    std::optional<BufferReader> watched;
    if (m_loop.watch && (isSpoilt || !m_loop.measure))
        watched = m_buffers.reader(*m_loop.watch);
    if (isSpoilt)
        m_history.back() = m_lastChange;
    m_report.findings.push_back(
        explainNotConverged(m_history, m_report.loop.iterations, m_loop.until, watched ? &*watched : nullptr));
}

std::optional<Finding> ConvergenceLog::stall() {
    if (m_loop.watch && !m_loop.measure && m_loop.until && m_history.size() >= historyLength &&
        m_report.loop.iterations >= m_nextStallCheck) {
        m_nextStallCheck =
            m_report.loop.iterations + m_report.loop.iterations / 4; // A check may read the whole buffer.
        m_stall = explainStall(m_history, m_report.loop.iterations, *m_loop.until, m_buffers.reader(*m_loop.watch));
    }
    return m_stall;
}

std::optional<double> ConvergenceLog::iterationsLeft() const {
    if (!m_loop.until || m_history.size() <= 8)
        return std::nullopt;
    const double shrinking = std::log(m_history.front() / m_history.back()) / static_cast<double>(m_history.size() - 1);
    const double iterations = std::log(m_history.back() / *m_loop.until) / shrinking;
    return iterations >= 0 ? std::optional(iterations) : std::nullopt;
}

} // namespace kp
