#pragma once

#include "inspect/buffer_reader.h"
#include "run/workload.h"
#include "sim/tuning.h"

#include <memory>
#include <stop_token>

namespace kp {

/// One run of a playground on one device, whether of a set-up's launches or of a whole program. Its buffers stay on the
/// device for as long as it lives.
class Session {
public:
    /// Chooses the device. Throws Unavailable.
    explicit Session(RunRequest request, const SimulatorTuning& tuning = {});
    ~Session();

    /// Checks the set-up as checkSetup() does and, if that finds no error, runs it. Call it once.
    /// The compiler's findings are not repeated. After Report::deviceLost a kernel may still be running, so the
    /// process should end with _exit().
    Report run(const RunControl& control = {});

    /// Does the run again from the same start. Only for a request that is for timing, after a run without errors.
    Repetition repeat(const std::stop_token& stop);

    /// Throws InputError unless the report lists the buffer. Reading may throw InputError too.
    BufferReader buffer(const BufferRef& wanted);
    BufferReader buffer(std::string_view name) { return buffer(BufferRef{std::string(name)}); }

    /// Keeps copies of the buffers that an earlier run left, as far as they fit. Call it before run().
    void follow(const Session& earlier);

    const DeviceInfo& device() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace kp
