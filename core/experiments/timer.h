#pragma once

#include "run/buffer_set.h"

namespace kp {

/// Runs the launches of a plan again and again, each time from the memory that they first began with.
class Timer {
public:
    /// Keeps a copy of the buffers and of the program's variables. Throws FindingError.
    Timer(const Plan& plan, const Program& program, const DeviceInfo& info, Device& device, BufferSet& buffers);

    /// Call it after a run without errors. It gives `report` its timing, or whatever ended a repetition.
    void measure(int mostRuns, Supervision supervision, const std::function<void(const Progress&)>& onProgress,
                 Report& report);

private:
    void restore();

    const Plan& m_plan;
    const Program& m_program;
    const DeviceInfo& m_info;
    Device& m_device;
    BufferSet& m_buffers;
    std::vector<Address> m_copies; ///< By buffer.
    std::vector<std::pair<Address, std::vector<std::byte>>> m_variables;
};

} // namespace kp
