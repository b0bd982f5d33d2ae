#pragma once

#include "model/verdict.h"

namespace kp::gui {

struct Tab;

/// Of the last run, as kpad would give it. Nothing until a run has ended.
std::optional<RunVerdict> verdictOfLastRun(const Tab& tab);

} // namespace kp::gui
