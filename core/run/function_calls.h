#pragma once

#include "host/program_run.h"
#include "run/buffer_set.h"

namespace kp {

/// Calls the host functions that a set-up's launches name. They share one confined process, which can read no file.
/// The kernels that they launch are listed in the report, after those of the set-up.
class FunctionCalls {
public:
    /// All references outlive it. Nothing starts before the first call.
    FunctionCalls(const Program& program, const Plan& plan, const DeviceInfo& info, Device& device,
                  const BufferSet& buffers, Supervision& supervision, Report& report, bool checks)
        : m_program(program), m_plan(plan), m_info(info), m_device(device), m_buffers(buffers),
          m_supervision(supervision), m_report(report), m_checks(checks) {}

    /// `function` is one of the program's. False where the run cannot go on; the report then says why. Throws
    /// FindingError.
    bool call(const Kernel& function, std::span<const std::byte> arguments);
    /// After the last call of a run that has got to its end.
    void finish();

    /// How many kernels they have launched.
    std::int64_t launches() const;
    /// Of the set-up's buffers, and of the memory that the functions have allocated.
    const BufferLayout& layoutOf(int tag) const;

private:
    const Program& m_program;
    const Plan& m_plan;
    const DeviceInfo& m_info;
    Device& m_device;
    const BufferSet& m_buffers;
    Supervision& m_supervision;
    Report& m_report;
    bool m_checks;
    std::optional<ProgramRun> m_run;
};

} // namespace kp
