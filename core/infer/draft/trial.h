#pragma once

#include "infer/draft/launch_draft.h"

namespace kp::infer {

/// Runs drafts on the simulator, to tell a kernel's faults from those of a guess. All of its runs together are bounded.
class Trials {
public:
    /// Gives the program for a set-up.
    using Builder = std::function<const Program&(const Setup&)>;

    explicit Trials(Builder build) : m_build(std::move(build)) {}

    /// The first draft, unless it has findings which another choice of what is open clears. A buffer whose size the
    /// kernel's guards give is never enlarged. With `isAlone`, earlier launches are left out of the runs.
    LaunchDraft settle(const LaunchFacts& known, const SetupSoFar& before, bool isAlone);

private:
    struct Attempt {
        Variation variation;
        LaunchDraft draft;
        std::optional<Finding> fault;
        bool isConclusive = false; ///< False where it was too large or too late to run, or did not get to its launch.
    };

    Variation cleanVariation(const LaunchFacts& known, const SetupSoFar& before, const Variation& start, bool isAlone);
    Attempt attempt(const LaunchFacts& known, const SetupSoFar& before, Variation variation, bool isAlone);
    void run(Attempt& attempt, bool isAlone);

    Builder m_build;
    double m_seconds = 0;
    int m_runs = 0;
};

} // namespace kp::infer
