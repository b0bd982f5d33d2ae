#pragma once

#include "model/program.h"
#include "model/report.h"

namespace kp {

/// The flat index of the cell that a finding names, or of the nearest where that is outside the buffer or in its
/// padding. Nothing where the finding names no element of `buffers`, which a run of `setup` left.
std::optional<std::int64_t> nearestCellOf(const Finding& finding, std::span<const BufferResult> buffers,
                                          const Setup& setup, const Program& program);

} // namespace kp
