#pragma once

#include "doctor/downloads.h"

#include <QObject>
#include <QString>
#include <thread>

namespace kp::gui {

/// Fetches NVIDIA's compilers, one after another. All tabs share it, so a download outlives the tab that started it.
class Downloader : public QObject {
    Q_OBJECT

public:
    void start(Downloads downloads);
    void cancel() { m_thread.request_stop(); }
    /// Forgets a failure.
    void dismiss();

    bool isBusy() const { return m_isBusy; }
    const Downloads& all() const { return m_all; }
    /// The one under way or that has failed, and those after it.
    Downloads remaining() const { return {m_all.begin() + m_arrived, m_all.end()}; }
    /// Of all of them together.
    int megabytesReceived() const;
    bool isUnpacking() const { return m_share >= 1; }
    /// Why the last start did not fetch everything; empty if it did, or was cancelled.
    const QString& failure() const { return m_failure; }

Q_SIGNALS:
    void changed();
    /// One download is in its place.
    void arrived();

private:
    void fetchNext();
    void endFetch(bool isDone, const QString& failure);

    Downloads m_all;
    int m_arrived = 0;
    double m_share = 0; ///< Of the one under way.
    bool m_isBusy = false;
    QString m_failure;
    std::jthread m_thread; ///< Last, since it posts to this object until it has ended.
};

} // namespace kp::gui
