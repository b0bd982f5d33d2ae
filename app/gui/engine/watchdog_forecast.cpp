#include "engine/watchdog_forecast.h"

#include "engine/tab.h"
#include "worker/worker_engine.h"

#include <utility>

namespace kp::gui {

WatchdogForecast::WatchdogForecast(Tab& tab, QObject* parent) : QObject(parent), m_tab(tab) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(std::chrono::seconds(1)); // Most runs are over by then.
    connect(&m_delay, &QTimer::timeout, this, &WatchdogForecast::ask);
    connect(&tab.runner, &Runner::stateChanged, this, &WatchdogForecast::followRunner);
    connect(&tab.runner, &Runner::outcomeChanged, this, &WatchdogForecast::followRunner);
}

void WatchdogForecast::followRunner() {
    const DeviceInfo& device = m_tab.devices.current();
    const Setup& setup = m_tab.document.setup();
    const bool isWanted = m_tab.runner.state() == Runner::State::Running && !m_tab.runner.outcome() &&
                          device.kind == DeviceKind::Simulator && device.hasWatchdog && !setup.program;
    if (isWanted == m_request.has_value())
        return;
    ++m_serial;
    if (isWanted) {
        m_request = RunRequest{.setup = setup,
                               .program = m_tab.liveCheck.program(),
                               .device = device.id,
                               .folder = m_tab.document.folder(),
                               .checks = false,
                               .purpose = EstimateRequest{}};
        m_request->setup.loop = {};
        m_delay.start();
        return;
    }
    m_request.reset();
    m_delay.stop();
    if (m_worker) {
        m_worker->stop();
        m_worker->restart(); // That frees its memory.
    }
    if (!std::exchange(m_warnings, {}).empty())
        Q_EMIT changed();
}

void WatchdogForecast::ask() {
    if (!m_worker)
        m_worker = std::make_unique<WorkerThread>(m_tab.services.kpad);
    m_worker->ask(
        this,
        [request = m_request.value()](WorkerClient& client) { return WorkerEngine(client).run(request, {}).findings; },
        [this, serial = m_serial](std::vector<Finding> findings) {
            if (serial != m_serial)
                return;
            std::erase_if(findings, [](const Finding& finding) { return finding.kind != FindingKind::Watchdog; });
            m_warnings = std::move(findings);
            Q_EMIT changed();
        },
        [](const WorkerFailure&) {}); // The run itself meets whatever is wrong.
}

} // namespace kp::gui
