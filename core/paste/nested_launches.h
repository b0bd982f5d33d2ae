#pragma once

#include "model/setup.h"
#include "paste/repaired_text.h"

// Only a whole program's kernels can launch kernels, so a paste of such kernels is given a main().
namespace kp::paste {

/// Whether a kernel or a device function has a launch.
bool launchesFromDevice(std::string_view source);

/// Infers a set-up as if those launches did nothing, and appends the main() that does what it says. Returns the set-up
/// of that program, or nothing, with the text as it was, where it does not build.
std::optional<Setup> appendInferredMain(RepairedText& post, const Clues& clues, const std::string& folder,
                                        const Compiler& compile);

} // namespace kp::paste
