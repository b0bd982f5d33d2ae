#pragma once

#include "engine/worker_thread.h"
#include "model/finding.h"

#include <QObject>
#include <QTimer>

namespace kp::gui {

struct Tab;

/// A launch that would outlast a card's display watchdog takes long on the simulator too, and a run tells its findings
/// only when it ends. So during such a run, a second worker makes the estimate that gives the warning.
class WatchdogForecast : public QObject {
    Q_OBJECT

public:
    WatchdogForecast(Tab& tab, QObject* parent);

    /// Of the run under way, until that has told its own.
    const std::vector<Finding>& warnings() const { return m_warnings; }

Q_SIGNALS:
    void changed();

private:
    void followRunner();
    void ask();

    Tab& m_tab;
    QTimer m_delay;
    std::optional<RunRequest> m_request;    ///< There while a run has told nothing yet.
    std::unique_ptr<WorkerThread> m_worker; ///< Made when it is first needed.
    int m_serial = 0;                       ///< Of the run, so that a late answer is dropped.
    std::vector<Finding> m_warnings;
};

} // namespace kp::gui
