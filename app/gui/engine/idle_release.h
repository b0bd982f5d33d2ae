#pragma once

#include <QTimer>

namespace kp::gui {

class Runner;
class WorkerThread;

/// Ends the workers of a tab that has been behind another for a while, with no run under way. They hold the memory of
/// its buffers and, on a GPU, a context. The while lets the user look from one tab's results to another's.
class IdleRelease : public QObject {
    Q_OBJECT

public:
    IdleRelease(const Runner& runner, WorkerThread& worker);

    void setInFront(bool isInFront);
    void setPatience(std::chrono::milliseconds patience) { m_idle.setInterval(patience); }
    /// Whether the buffers of the last run went with the workers.
    bool hasDroppedBuffers() const { return m_hasDroppedBuffers; }

Q_SIGNALS:
    void released();

private:
    void watch();

    const Runner& m_runner;
    QTimer m_idle;
    bool m_isInFront = true;
    bool m_hasDroppedBuffers = false;
};

} // namespace kp::gui
