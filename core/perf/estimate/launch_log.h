#pragma once

#include "model/estimate.h"
#include "perf/estimate/card.h"

namespace kp::perf {

/// How a launch reaches the card, which decides what its start costs.
enum class Start : std::uint8_t {
    Alone,    ///< The card is idle, and the launch is timed by itself.
    InStream, ///< After other work, as fast as the host can submit it.
    InGraph,
};

/// With its start.
double millisecondsOf(const KernelEstimate& kernel, Start start, const Card& card);

/// For the card to read or write so many bytes of its own memory, in a kernel that does nothing else.
double millisecondsToMove(double bytes, const Card& card);

/// Adds a launch to its entry and to the total, and returns its time. Null stands for one that has no estimate.
double addLaunch(Estimate& estimate, std::size_t entry, const KernelEstimate* kernel, Start start, const Card& card);

} // namespace kp::perf
