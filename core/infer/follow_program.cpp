#include "infer/follow_program.h"

#include "infer/follow_edits.h"
#include "infer/guess_launch.h"

namespace kp {

bool isWorthFollowing(const FollowRequest& request) {
    // What NVRTC refuses of a source with a main(), nvcc may take.
    const bool tellsEnough =
        request.program.compiled || (request.wish == FollowRequest::Wish::Suggest && request.hasMain);
    return tellsEnough && !request.setup.program;
}

Followed followProgram(const FollowRequest& request) {
    const Program& program = request.program;
    if (request.wish == FollowRequest::Wish::Suggest)
        return {request.hasMain ? Setup{.program = true} : withGuessedLaunch({}, program), program.kernels};
    if (request.wish == FollowRequest::Wish::AddLaunch)
        return {withGuessedLaunch(request.setup, program), program.kernels};
    Setup setup = request.setup;
    std::vector<Kernel> signatures = followSignatures(setup, request.signatures, program);
    const bool hasFirstKernel = request.signatures.empty() && !program.kernels.empty();
    return {setup.launches.empty() && hasFirstKernel ? withGuessedLaunch(setup, program) : setup,
            std::move(signatures)};
}

} // namespace kp
