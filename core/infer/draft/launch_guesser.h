#pragma once

#include "infer/draft/trial.h"

namespace kp::infer {

/// A launch that a set-up is wanted for, with all that there is to go by.
struct WantedLaunch {
    const std::vector<Node>& statements; ///< Of the source.
    const Program& program;
    const Kernel& kernel;
    const StatedFacts& stated;
    const StatedLaunch& launch;
    const std::vector<TemplateParameter>& templateParameters;
    bool isAlone = false; ///< Nothing says that it runs after the set-up's other launches.
};

/// Studies the kernel, drafts its launch and tries that. Pasted and typed kernels both come this way.
SetupSoFar withLaunch(const SetupSoFar& before, const WantedLaunch& wanted, Trials& trials);

} // namespace kp::infer
