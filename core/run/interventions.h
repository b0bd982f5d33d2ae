#pragma once

#include "inspect/stroke.h"
#include "run/run_history.h"

// What the user writes into the buffers of a loop that is paused. It all goes through Device::write().
namespace kp {

/// Paints the buffer that the stroke fits, and any variable that `symbols` copies it to. Returns whether there is one.
/// The loop has done so many `iterations`.
bool paintBuffer(const Stroke& stroke, std::int64_t iterations, const Plan& plan, BufferSet& buffers, Device& device,
                 RunHistory& history);

/// Gives each buffer what `earlier` holds under its name, where shape and type are the same. Cells that had no value
/// there are left alone, and so are buffers with pointers, which would lead into the earlier run's memory.
void takeOverBuffers(const Frame& earlier, const Plan& plan, BufferSet& buffers, Device& device);

} // namespace kp
