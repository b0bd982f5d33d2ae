#pragma once

#include "model/device_info.h"
#include "model/report.h"

namespace kp {

// How a run is put into words, for kpad and the window alike. `measureName` is what its loop plots, in a word.

/// "Converged after 212 iterations · change 9.7e-06"
std::string describeEnding(const Report& report, std::string_view measureName = "measure");
/// Of a loop that has not ended: "Iteration 120 of 500 · change 0.003 · about 4 s left"
std::string describeLoop(const Report& report, std::string_view measureName, bool isPaused,
                         std::optional<double> secondsLeft);
/// "Iteration 120 · change 0.003 · about 4 s left"
std::string describeProgress(const Progress& progress, std::string_view measureName = "measure");
/// "Simulated in 85.0 ms (not GPU time)", or "12.0 µs on NVIDIA H100". Empty where no launch was timed.
std::string describeTime(const Report& report, const DeviceInfo& device);
/// "✓ Matches expect", or nothing for a buffer that has none.
std::string describeMatch(const BufferResult& buffer);

} // namespace kp
