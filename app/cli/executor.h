#pragma once

#include "arguments.h"
#include "exit_status.h"
#include "platform/system.h"
#include "worker/client.h"
#include "worker/worker_engine.h"

namespace kp {

/// Finds the device that the user names, and the engine that can run there: this process, or a worker on an ssh host.
class Executor {
public:
    explicit Executor(const Arguments& arguments) : m_mayCopy(arguments.copiesKpad) {}

    /// Takes what --device takes, and logs in if it names a host. Throws InputError, Unavailable or WorkerLost.
    DeviceInfo choose(const std::string& name);
    /// The user's choice, else the set-up's, which can only be a profile of the simulator, else `otherwise`.
    DeviceInfo choose(const Arguments& arguments, const Setup& setup, const std::string& otherwise = "auto");
    /// The devices of the machine that `name` points to.
    DeviceList list(const std::string& name);

    /// Ends the process if the run has cost it the GPU: a kernel may still be running, and cleaning up would wait.
    void exitIfDeviceLost(ExitStatus status) const;

    /// That of the machine whose device was chosen last.
    Engine& engine() { return *m_engine; }

private:
    DeviceList devicesAt(const RemoteHost& host, const std::string& name);

    bool m_mayCopy;
    WorkerClient m_remote{runningProgram()};
    LocalEngine m_here;
    WorkerEngine m_there{m_remote};
    Engine* m_engine = &m_here;
};

} // namespace kp
