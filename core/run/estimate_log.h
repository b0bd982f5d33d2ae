#pragma once

#include "device/device.h"
#include "model/report.h"
#include "perf/estimate/card.h"

namespace kp {

/// Adds up a simulator's estimates of a set-up's batches, as a GPU would run those under `kpad time`.
class EstimateLog {
public:
    EstimateLog(const DeviceInfo& info, Estimate& estimate) : m_card(info), m_estimate(estimate) {}

    /// `entries` has the LaunchPlan::number of each step that is a launch.
    void add(std::span<const Step> steps, std::span<const int> entries, const BatchResult& result, bool isInGraph);
    /// Call it before the loop, with 0, and whenever iterations have been done.
    void noteIterations(std::int64_t iterations);

private:
    perf::Card m_card;
    Estimate& m_estimate;
    double m_millisecondsBeforeLoop = 0;
    bool m_hasLaunched = false;
};

} // namespace kp
