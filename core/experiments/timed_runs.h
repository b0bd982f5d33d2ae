#pragma once

#include "run/session.h"

namespace kp {

/// Repeats what `session` has run for `request`, which is for timing. `report` is that of the first run, which had no
/// errors. It gets the Timing, or whatever ended a repetition.
void addTiming(Session& session, const RunRequest& request, const RunControl& control, Report& report);

} // namespace kp
