#include "run/estimate_log.h"

#include "perf/estimate/launch_log.h"

#include <utility>

namespace kp {

void EstimateLog::add(std::span<const Step> steps, std::span<const int> entries, const BatchResult& result,
                      bool isInGraph) {
    auto next = result.estimates.begin();
    for (std::size_t step = 0; step < steps.size() && step <= result.stepsDone; ++step) {
        if (std::holds_alternative<Launch>(steps[step]) && next != result.estimates.end()) {
            const perf::Start start = !std::exchange(m_hasLaunched, true) ? perf::Start::Alone
                                      : isInGraph                         ? perf::Start::InGraph
                                                                          : perf::Start::InStream;
            perf::addLaunch(m_estimate, entries[step], (next++)->get(), start, m_card);
        } else if (const auto* watch = std::get_if<MeasureChange>(&steps[step]); watch && step < result.stepsDone) {
            // Both states are read, and one is written.
            const MeasureChange::Series& series = watch->numbers.front();
            m_estimate.milliseconds +=
                perf::millisecondsToMove(3 * static_cast<double>(series.stride * series.count), m_card);
        }
    }
    m_estimate.isLowerBound |= result.failed || result.stopped;
}

void EstimateLog::noteIterations(std::int64_t iterations) {
    if (iterations == 0)
        m_millisecondsBeforeLoop = m_estimate.milliseconds;
    else
        m_estimate.iterationMilliseconds =
            (m_estimate.milliseconds - m_millisecondsBeforeLoop) / static_cast<double>(iterations);
}

} // namespace kp
