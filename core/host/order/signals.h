#pragma once

#include "host/runtime/context.h"

// What a program's text tells of the ways in which it may wait without a call.
namespace kp::host {

struct Signals {
    explicit Signals(Context& context);

    bool hasSystemAtomics = false;
    /// The host's code has the volatile or atomic loads with which to poll a kernel's flag.
    bool hostCanPoll = false;
    /// Its threads and callbacks may wait for each other in ways that resources/cudart/threads.h does not follow.
    bool hasUnfollowedWaits = false;
};

/// Whether the kernel orders its accesses with a fence, or with atomics that acquire or release.
bool hasFence(const Program& program, const Kernel& kernel);

} // namespace kp::host
