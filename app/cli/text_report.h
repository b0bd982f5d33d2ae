#pragma once

#include "model/outcome.h"
#include "run/pauses.h"
#include "shown_sources.h"

// What kpad says to a person. The results are safe to write to a terminal.
namespace kp {

/// As a compiler would: "file:line: error: message", that line, the hint and the fix.
std::string describeFindings(std::span<const Finding> findings, const ShownSources& sources);

/// The launches, how the run ended, its times and the verdict.
std::string describeOutcome(const Outcome& outcome);

/// Has a run show its progress on the terminal.
RunControl shownInStatusLine(const std::stop_token& stop);
std::string describeDevices(const DeviceList& list);

} // namespace kp
