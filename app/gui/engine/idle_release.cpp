#include "engine/idle_release.h"

#include "engine/runner.h"
#include "engine/worker_thread.h"

namespace kp::gui {

IdleRelease::IdleRelease(const Runner& runner, WorkerThread& worker) : m_runner(runner) {
    m_idle.setSingleShot(true);
    setPatience(std::chrono::seconds(30));
    connect(&runner, &Runner::stateChanged, this, &IdleRelease::watch);
    connect(&m_idle, &QTimer::timeout, this, [this, &worker] {
        m_hasDroppedBuffers = true;
        worker.restart();
        Q_EMIT released();
    });
}

void IdleRelease::setInFront(bool isInFront) {
    m_isInFront = isInFront;
    watch();
}

void IdleRelease::watch() {
    if (m_runner.state() == Runner::State::Running)
        m_hasDroppedBuffers = false;
    if (!m_isInFront && m_runner.state() == Runner::State::Idle)
        m_idle.start();
    else
        m_idle.stop();
}

} // namespace kp::gui
