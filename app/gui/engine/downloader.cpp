#include "engine/downloader.h"

namespace kp::gui {

void Downloader::start(Downloads downloads) {
    if (m_isBusy || downloads.empty())
        return;
    m_all = std::move(downloads);
    m_arrived = 0;
    m_isBusy = true;
    m_failure.clear();
    fetchNext();
    Q_EMIT changed();
}

void Downloader::dismiss() {
    m_failure.clear();
    Q_EMIT changed();
}

int Downloader::megabytesReceived() const {
    const Downloads open = remaining();
    const int ofCurrent = open.empty() ? 0 : static_cast<int>(m_share * open.front()->megabytes);
    return megabytesOf(m_all) - megabytesOf(open) + ofCurrent;
}

void Downloader::fetchNext() {
    m_share = 0;
    m_thread = std::jthread([this, download = m_all[m_arrived]](const std::stop_token& stop) {
        const auto relay = [this](double share) {
            const auto show = [this, share] {
                m_share = share;
                Q_EMIT changed();
            };
            QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
        };
        bool isDone = false;
        QString failure;
        try {
            isDone = fetch(*download, relay, stop);
        } catch (const std::exception& error) {
            failure = QString::fromUtf8(error.what());
        }
        QMetaObject::invokeMethod(this, [this, isDone, failure] { endFetch(isDone, failure); }, Qt::QueuedConnection);
    });
}

void Downloader::endFetch(bool isDone, const QString& failure) {
    m_failure = failure;
    if (isDone)
        ++m_arrived;
    // A cancel may have come too late for the last download, and still holds for the next.
    m_isBusy = isDone && m_arrived < std::ssize(m_all) && !m_thread.get_stop_token().stop_requested();
    if (m_isBusy)
        fetchNext();
    if (isDone)
        Q_EMIT arrived();
    Q_EMIT changed();
}

} // namespace kp::gui
