#pragma once

#include "model/profile.h"

// What the counters of a profile mean, for the window and kpad alike.
namespace kp {

/// "Reads tile"
std::string titleOf(const WarpRequest& request);
/// "32 sectors where 4 would do: neighbouring threads are 4,096 bytes apart"
std::string explainCost(const WarpRequest& request);
/// Empty where nothing is wasted.
std::string hintFor(const WarpRequest& request);
/// "warp 0 of block (0,0,0) in transpose"
std::string describeWarp(const WarpRequest& request);

/// Sectors or wavefronts over those that would do; 1 for a line without any.
double sectorExcess(const LineProfile& line);
double wavefrontExcess(const LineProfile& line);
/// Of a warp's 32, on average.
double activeLanes(const LineProfile& line);
/// From here on an excess is worth pointing out. A row that starts inside a sector stays below it.
constexpr double notableExcess = 1.5;

/// A sentence for each kind of counter that the line has.
std::vector<std::string> describeCounters(const LineProfile& line);

} // namespace kp
