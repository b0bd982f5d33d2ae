#pragma once

#include "host/shrink/pace.h"
#include "plan/plan.h"

namespace kp {

/// Follows the launches of a set-up, to tell early that they cannot end in time. It then has the supervision give up.
class SetupForecast {
public:
    explicit SetupForecast(Supervision& supervision) : m_supervision(supervision) {}

    /// `number` counts all launches of the run, and `fraction` is of this one's blocks.
    void noteLaunch(const Launch& launch, double number, double fraction);
    void noteIterations(std::int64_t done, const LoopPlan& loop);
    /// Adds the projection to the finding with which the run has ended, early or at its limit.
    void explainTimeout(Finding& finding) const;

private:
    void judge(const shrink::LaunchPace& pace, const std::string& subject, double used);

    Supervision& m_supervision;
    double m_launchNumber = -1;
    double m_launchStart = 0;
    std::optional<shrink::LaunchPace> m_launch;
    std::optional<shrink::LaunchPace> m_loop;
    std::optional<double> m_projected;
    std::string m_reason;
};

/// Gives a finding that has a projected time the fix that lowers the loop's count, or the values that decide how many
/// threads run. `iterations` were done before it.
void offerSmallerSetup(Finding& finding, const Setup& setup, const Plan& plan, const DeviceInfo& device,
                       std::int64_t iterations, const Supervision& supervision);

} // namespace kp
