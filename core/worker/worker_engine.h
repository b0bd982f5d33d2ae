#pragma once

#include "experiments/sweep.h"
#include "worker/client.h"

namespace kp {

/// Works in a worker, on this machine or on another. Its calls throw what those of the client do.
class WorkerEngine final : public Engine {
public:
    /// `client` outlives it.
    explicit WorkerEngine(WorkerClient& client) : m_client(client) {}

    Program compile(const CompileRequest& request) override { return m_client.compile(request); }
    Report run(const RunRequest& request, const RunControl& control) override;
    BufferReader reader(const BufferLayout& layout, BufferRef::Version version) override;
    void save(const BufferRef& buffer, const std::filesystem::path& path) override { m_client.save(buffer, path); }
    void saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) override {
        m_client.saveAnimation(frames, path);
    }

private:
    WorkerClient& m_client;
};

/// runSweep() in a worker of its own, so that a variant that costs a process its GPU does not end the sweep.
/// Throws Unavailable, InputError or WorkerLost.
void sweepInWorker(const std::filesystem::path& kpad, Sweep& sweep, const std::string& source,
                   const RunRequest& request, const std::stop_token& stop,
                   const std::function<void(const Sweep&)>& onChange);

/// Finds the versions in each playground and runs them, likewise in a worker of its own. `onChange` gets all of them,
/// at first and after each run. Nothing after a stop.
std::optional<std::vector<Version>>
compareVersionsInWorker(const std::filesystem::path& kpad, std::span<const Version> playgrounds,
                        const DeviceInfo& device, std::optional<double> timeoutSeconds, const std::stop_token& stop,
                        const std::function<void(std::span<const Version>)>& onChange);

} // namespace kp
