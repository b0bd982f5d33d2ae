#pragma once

#include "platform/descriptor.h"

#include <stdexcept>
#include <string>

namespace kp {

/// The worker process ended before it answered. The next call starts a new one.
struct WorkerLost : std::runtime_error {
    WorkerLost(const std::string& what, bool onRequest) : std::runtime_error(what), wasStopped(onRequest) {}
    bool wasStopped; ///< Through stop(); else it crashed or its connection broke, and the text says how.
};

/// A `kpad serve` on this machine or on another, which ends with the object.
class WorkerProcess {
public:
    virtual ~WorkerProcess() = default;

    virtual const Descriptor& channel() const = 0;
    /// 0 on another machine.
    virtual int id() const = 0;
    /// Safe from any thread. The channel ends at once.
    virtual void kill() const = 0;
    /// Kills it if it still runs, and says in a sentence how it ended.
    virtual std::string describeEnd() const = 0;
};

} // namespace kp
