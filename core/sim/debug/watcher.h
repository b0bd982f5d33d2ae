#pragma once

#include "inspect/buffer_reader.h"

#include <memory>

namespace kp {

namespace sim {
class Replay;
}

/// Looks into each launch of the simulator before it counts: it may run the launch as often as it likes, in the order
/// of its blocks, and all of that is taken back. So the run's findings and results are as without it.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// False ends the run, as Stop does.
    virtual bool look(sim::Replay& replay) = 0;
    /// What it has to show beside the run's buffers.
    virtual std::vector<BufferReader> buffers() const = 0;
    /// Once the run has ended. `tag` is that of the memory which the traced buffer has now.
    virtual void finish(const BufferReader& /*traced*/, int /*tag*/, Report&) {}

    /// These two are kept up to date by whoever makes the launches.
    LaunchPlace place;
    /// The buffer with an Allocation::tag, under its name of the moment.
    std::function<const BufferLayout&(int tag)> layoutOf;
};

/// `onStop` says how to go on; nothing ends the run.
std::unique_ptr<Watcher> makeStepper(const StepCommand& first,
                                     std::function<std::optional<StepCommand>(StepperStop)> onStop);

/// `names` are all that the buffer's memory can have, through swaps.
std::unique_ptr<Watcher> makeTracer(const TraceRequest& request, std::vector<std::string> names);

} // namespace kp
