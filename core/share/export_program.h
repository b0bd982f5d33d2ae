#pragma once

#include "model/device_info.h"
#include "model/program.h"
#include "model/setup.h"

namespace kp {

/// Any error does, but for a launch that the chosen device refuses: that is worth trying on a real one.
bool preventsExport(const Finding& finding);

/// A CUDA file for nvcc, whose main() does what the set-up says. `program` is what the source compiled to, and
/// `folder` holds the data files. Throws InputError where the playground has errors.
std::string exportProgram(std::string_view source, const Setup& setup, const Program& program, const DeviceInfo& device,
                          const std::string& folder);

/// Only the main() of that file, with the helpers that it needs. Nothing where the playground has errors.
std::optional<std::string> mainFor(std::string_view source, const Setup& setup, const Program& program,
                                   const DeviceInfo& device);

} // namespace kp
