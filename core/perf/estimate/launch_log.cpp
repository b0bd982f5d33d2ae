#include "perf/estimate/launch_log.h"

#include "perf/estimate/reuse.h"

#include <algorithm>

namespace kp::perf {

namespace {

/// Blames the start where that takes longer than the kernel.
KernelEstimate withStart(KernelEstimate kernel, double milliseconds) {
    const double share = kernel.milliseconds / milliseconds;
    kernel.nearness *= share;
    if (share < 0.5) {
        kernel.limit = Limit::Launch;
        kernel.nearness = 1 - share;
        kernel.line = 0;
    }
    return kernel;
}

} // namespace

double millisecondsOf(const KernelEstimate& kernel, Start start, const Card& card) {
    if (start == Start::Alone)
        return kernel.milliseconds + card.launchAloneMilliseconds;
    const double onCard = kernel.milliseconds + card.launchInGraphMilliseconds;
    return start == Start::InGraph ? onCard : std::max(onCard, card.launchInStreamMilliseconds);
}

double millisecondsToMove(double bytes, const Card& card) {
    const double cached = chanceToStay(bytes, card.l2Bytes);
    const double inL2 = bytes / sectorBytes * card.l2Stores.sectorCycles;
    return card.launchInGraphMilliseconds +
           card.millisecondsOf(card.l2Latency + std::max(inL2, (1 - cached) * bytes / card.memoryBytesPerCycle));
}

double addLaunch(Estimate& estimate, std::size_t entry, const KernelEstimate* kernel, Start start, const Card& card) {
    estimate.isLowerBound |= !kernel || kernel->isLowerBound;
    if (!kernel)
        return 0;
    estimate.launches.resize(std::max(estimate.launches.size(), entry + 1));
    LaunchEstimate& launch = estimate.launches[entry];
    const double milliseconds = millisecondsOf(*kernel, start, card);
    // Only the first of many starts alone, so the second is the one to describe if they are equal.
    if (++launch.times <= 2 ? kernel->milliseconds >= launch.longest.milliseconds
                            : kernel->milliseconds > launch.longest.milliseconds)
        launch.longest = withStart(*kernel, milliseconds);
    launch.work.add(kernel->work);
    launch.milliseconds += milliseconds;
    estimate.milliseconds += milliseconds;
    return milliseconds;
}

} // namespace kp::perf
