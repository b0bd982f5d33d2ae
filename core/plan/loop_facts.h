#pragma once

#include "model/report.h"
#include "model/setup.h"

// What the plot of a loop, and painting into it, need to know of its set-up.
namespace kp {

struct Plan;

/// What the loop plots, for the axis: "largest change of u", or the text of its measure.
std::string describeMeasure(const LoopSpec& loop);

/// The work of the first iteration: the threads of all its launches. Nothing where a size depends on a buffer.
std::optional<double> threadsOfIteration(const Plan& plan);

/// The buffer, and then all that trade memory with it. What is painted into one must go into all, or a cell that no
/// kernel writes would have its new value only in some iterations.
std::vector<std::string> swapGroupOf(const LoopSpec& loop, const std::string& buffer);

/// Whether a buffer needs a start of its own once it has been painted along with its swap group. It does not if it
/// starts unset, or as a copy of another of the group.
bool hasOwnStart(const Setup& setup, const std::string& buffer);

} // namespace kp
