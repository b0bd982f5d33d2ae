#pragma once

#include "run/buffer_set.h"
#include "run/workload.h"

namespace kp {

/// Runs the plan's reference on copies of the buffers, which have just been filled, and returns what it wrote. Nothing
/// where it has failed or was stopped; the report then says so. Throws FindingError and Stopped.
///
/// Of a filled buffer that it writes, every cell is expected: one that it passes over should stay as it is. Of a buffer
/// without a fill, only the cells that it writes are.
std::optional<std::vector<Answer>> runReference(const RunContext& context, const Plan& plan, const BufferSet& buffers,
                                                Report& report);

} // namespace kp
