#pragma once

#include "model/outcome.h"
#include "run/session.h"

#include <filesystem>

namespace kp {

/// What compiles and runs playgrounds, and then holds the last run's buffers: this process, or a worker.
class Engine {
public:
    virtual ~Engine() = default;

    virtual Program compile(const CompileRequest& request) = 0;
    /// Does all that the request asks for, which may take several runs. The buffers are those of the first.
    virtual Report run(const RunRequest& request, const RunControl& control) = 0;

    // These read the last run's buffers, and throw InputError.
    virtual BufferReader reader(const BufferLayout& layout, BufferRef::Version version) = 0;
    /// Writes .npy, .csv or a picture on this machine, by the extension.
    virtual void save(const BufferRef& buffer, const std::filesystem::path& path) = 0;
    /// Writes the states of a buffer as a GIF.
    virtual void saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) = 0;
};

/// Works in this process, so a kernel's fault on a GPU ends its use for good.
class LocalEngine : public Engine {
public:
    explicit LocalEngine(const SimulatorTuning& tuning = {}) : m_tuning(tuning) {}
    ~LocalEngine() override;

    Program compile(const CompileRequest& request) override;
    Report run(const RunRequest& request, const RunControl& control) override;
    BufferReader reader(const BufferLayout& layout, BufferRef::Version version) override {
        return buffer({layout.name, version});
    }
    void save(const BufferRef& wanted, const std::filesystem::path& path) override;
    void saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) override;

    BufferReader buffer(const BufferRef& wanted) const;
    /// A kernel may then still be running, so the process should end with _exit().
    bool hasLostDevice() const { return m_hasLostDevice; }

private:
    SimulatorTuning m_tuning;
    std::unique_ptr<Session> m_session;
    bool m_hasLostDevice = false;
};

/// Checks the set-up against the outcome's program and device and, where neither has an error, runs it there.
/// The report does not repeat the compiler's findings.
void checkAndRun(Engine& engine, RunRequest request, const RunControl& control, Outcome& outcome);

} // namespace kp
