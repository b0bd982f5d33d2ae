#include "run/function_calls.h"

namespace kp {

bool FunctionCalls::call(const Kernel& function, std::span<const std::byte> arguments) {
    if (!m_run) {
        m_report.program.recorded.resize(m_report.launches.size());
        m_run.emplace(m_program, ProgramInput{.hasChecks = m_checks}, m_info, m_device, m_supervision, m_report);
    }
    for (int tag = 0; tag < std::ssize(m_plan.buffers); ++tag) {
        const int buffer = m_buffers.bufferWithTag(tag);
        m_run->lend(tag, m_plan.buffers[buffer].layout, m_buffers.address(buffer));
    }
    return m_run->call(static_cast<int>(&function - m_program.functions.data()), arguments);
}

void FunctionCalls::finish() {
    if (m_run)
        m_run->endCalls();
}

std::int64_t FunctionCalls::launches() const {
    std::int64_t count = 0;
    for (const RecordedLaunch& launch : m_report.program.recorded)
        count += launch.times;
    return count;
}

const BufferLayout& FunctionCalls::layoutOf(int tag) const {
    return m_run && tag >= std::ssize(m_plan.buffers) ? m_run->layoutOf(tag)
                                                      : m_plan.buffers[m_buffers.bufferWithTag(tag)].layout;
}

} // namespace kp
