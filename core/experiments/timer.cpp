#include "experiments/timer.h"

#include "experiments/traffic.h"
#include "run/launcher.h"

#include <algorithm>

namespace kp {

namespace {

/// An idle GPU needs a moment to raise its clocks.
constexpr double warmUpMilliseconds = 50;
constexpr double secondsForRuns = 2;
constexpr std::size_t fewestRuns = 5;

} // namespace

Timer::Timer(const Plan& plan, const Program& program, const DeviceInfo& info, Device& device, BufferSet& buffers)
    : m_plan(plan), m_program(program), m_info(info), m_device(device), m_buffers(buffers),
      m_copies(plan.buffers.size()) {
    for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
        m_copies[buffer] = buffers.allocateLike(buffer);
        device.copy(m_copies[buffer], buffers.address(buffer), plan.buffers[buffer].layout.storedBytes());
    }
    for (const Variable& variable : program.variables) {
        if (const Address address = variable.isConstant ? 0 : device.variableAddress(variable.symbol))
            device.read(address, m_variables.emplace_back(address, std::vector<std::byte>(variable.type.size)).second);
    }
}

void Timer::restore() {
    m_buffers.arrangeAfter(0);
    for (int buffer = 0; buffer < std::ssize(m_copies); ++buffer)
        m_device.copy(m_buffers.address(buffer), m_copies[buffer], m_plan.buffers[buffer].layout.storedBytes());
    for (const auto& [address, bytes] : m_variables)
        m_device.write(address, bytes);
}

void Timer::measure(int mostRuns, Supervision supervision, const std::function<void(const Progress&)>& onProgress,
                    Report& report) {
    const Stopwatch clock;
    double nextProgress = 0.1;
    Timing timing;
    std::vector<std::int64_t> launchCounts;
    while (std::ssize(timing.milliseconds) < mostRuns &&
           (timing.milliseconds.size() < fewestRuns || clock.seconds() < secondsForRuns)) {
        const bool isWarm = report.kernelMilliseconds + clock.milliseconds() >= warmUpMilliseconds;
        restore();
        supervision.clock = {};
        Report repeated{.launches = report.launches};
        Launcher launcher(m_plan, m_info, m_device, m_buffers, supervision, repeated);
        if (!launcher.run({})) {
            report.findings.insert(report.findings.end(), repeated.findings.begin(), repeated.findings.end());
            report.stopped = repeated.stopped;
            report.deviceLost = repeated.deviceLost;
            report.buffers.clear();
            return;
        }
        launchCounts = launcher.launchCounts();
        if (isWarm)
            timing.milliseconds.push_back(repeated.gpuMilliseconds.value_or(repeated.kernelMilliseconds));
        if (onProgress && clock.seconds() > nextProgress) {
            nextProgress = clock.seconds() + 0.1;
            onProgress({.fraction = static_cast<double>(timing.milliseconds.size()) / mostRuns,
                        .elapsedSeconds = clock.seconds()});
        }
    }
    timing.bytesMoved = bytesMovedBy(m_plan, m_program, launchCounts);
    report.timing = std::move(timing);
}

} // namespace kp
