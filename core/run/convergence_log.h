#pragma once

#include "run/buffer_set.h"

namespace kp {

/// Follows the number that a loop plots: it puts the curve into the report, and says when and why the loop ends.
class ConvergenceLog {
public:
    ConvergenceLog(const LoopPlan& loop, BufferSet& buffers, Report& report)
        : m_loop(loop), m_buffers(buffers), m_report(report) {}

    // Each takes what one iteration gave, and returns whether the loop is over.
    bool addChange(double changeOfWatched);
    bool addMeasure(std::int64_t iterations, double measure);

    /// Ends the curve, and adds a finding if the loop failed to converge.
    void finish();
    /// A warning, once the watched change has stopped shrinking at the rounding of the buffer's type.
    std::optional<Finding> stall();
    /// Until it converges, if the measure goes on shrinking by the factor that it has lately.
    std::optional<double> iterationsLeft() const;

private:
    const LoopPlan& m_loop;
    BufferSet& m_buffers;
    Report& m_report;

    std::vector<double> m_history; ///< The latest plotted numbers.
    std::int64_t m_changesPlotted = 0;
    double m_lastChange = 0; ///< Of the watched buffer, also where a measure is plotted.
    std::optional<Finding> m_stall;
    std::int64_t m_nextStallCheck = 0;
};

} // namespace kp
