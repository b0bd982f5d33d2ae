#pragma once

#include "engine/ended_run.h"

namespace kp::gui {

/// The flat index of the cell that a finding names, or of the nearest where that is outside the buffer or in its
/// padding. Nothing where the finding names no element of one of the run's buffers.
std::optional<std::int64_t> nearestCellOf(const Finding& finding, const EndedRun& run, const Program& program);

} // namespace kp::gui
