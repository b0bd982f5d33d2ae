#pragma once

#include "model/program.h"
#include "model/setup.h"

namespace kp {

/// Asks for the set-up that goes with a source that has just been compiled.
struct FollowRequest {
    enum class Wish {
        KeepInStep, ///< The set-up is the user's, and only follows the kernels' signatures.
        Suggest,    ///< Nobody has touched it, so it is made anew.
        AddLaunch,  ///< As withGuessedLaunch().
    };

    Wish wish = Wish::KeepInStep;
    Setup setup;
    std::vector<Kernel> signatures; ///< Those that the launches' arguments were written for.
    Program program;
    bool hasMain = false;
};

struct Followed {
    Setup setup;
    std::vector<Kernel> signatures;
};

/// False where the set-up stays as it is, whatever followProgram() would say.
bool isWorthFollowing(const FollowRequest& request);

/// It may try guesses on the simulator, so a window leaves it to a worker.
Followed followProgram(const FollowRequest& request);

} // namespace kp
