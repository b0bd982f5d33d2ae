#pragma once

#include "host/order/clock.h"
#include "model/estimate.h"
#include "perf/estimate/card.h"

namespace kp::host {

/// When a real card would do a program's kernels and copies. Each call moves on the position of the work's stream.
///
/// The card copies in both directions while it runs kernels, so streams that nothing orders overlap.
class CardSchedule {
public:
    enum class Route { ToDevice, ToHost, OnDevice };

    explicit CardSchedule(const DeviceInfo& info) : m_card(info) {}

    const perf::Card& card() const { return m_card; }

    void addKernel(const KernelEstimate& kernel, Clock& position, bool isInGraph);
    void addCopy(double bytes, Route route, bool isPinned, Clock& position);
    void addFill(double bytes, Clock& position);

private:
    /// `share` is of the engine, which other work can use the rest of.
    void occupy(Route engine, double milliseconds, double share, Clock& position);

    perf::Card m_card;
    std::array<double, 3> m_freeAt{}; ///< By Route. Kernels count as OnDevice.
};

} // namespace kp::host
