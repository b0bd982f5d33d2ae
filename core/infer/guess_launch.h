#pragma once

#include "model/program.h"
#include "model/setup.h"

namespace kp {

// A kernel that was typed gets the launch that it would get if it were pasted alone. These functions compile nothing
// and touch no file or GPU, but they try their guess on the simulator: mostly for milliseconds, and for a kernel that
// never ends for some seconds. Nothing is marked as a guess, since no paste has left it open.

/// The set-up with one more launch: of the first kernel that nothing launches yet, or else of the first. A source with
/// only templates gets a placeholder, and one with no kernel nothing.
Setup withGuessedLaunch(Setup setup, const Program& program);

/// A launch of this kernel, for which it adds values, buffers and textures to the set-up. A value with a parameter's
/// name is used as it is, and so is such a buffer if it has the type and the room.
LaunchSpec guessLaunch(Setup& setup, const Program& program, const Kernel& kernel);

} // namespace kp
