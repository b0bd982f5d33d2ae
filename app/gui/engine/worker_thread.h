#pragma once

#include "worker/client.h"

#include <QObject>
#include <QPointer>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace kp::gui {

struct WorkerFailure {
    std::string message;
    bool wasStopped = false;
    bool driverWasTooOld = false;
};

/// Makes a worker's blocking calls on a thread of its own, one at a time, and hands the answers to the window's thread.
class WorkerThread : public QObject {
public:
    using OnFailure = std::function<void(const WorkerFailure&)>;

    explicit WorkerThread(const std::filesystem::path& kpad);
    ~WorkerThread() override;

    /// Queues `call(client)`. Then `onResult` or `onFailure` is called on the window's thread, if `receiver` still
    /// exists.
    template <class Call, class OnResult>
    void ask(QObject* receiver, Call call, OnResult onResult, const OnFailure& onFailure) {
        const auto work = [call = std::move(call), onResult = std::move(onResult)](WorkerClient& client) -> Reply {
            return [onResult, result = call(client)]() mutable { onResult(std::move(result)); };
        };
        enqueue({.receiver = receiver, .work = work, .onFailure = onFailure});
    }

    /// Forgets the calls of `receiver` that have not begun.
    void dropWaiting(const QObject* receiver);
    /// Queues WorkerClient::restart().
    void restart();
    /// Ends the call under way, if there is one.
    void stop() { m_client.stop(); }
    /// Ends it only if it is that of `receiver`.
    void stop(const QObject* receiver);
    int processId() const { return m_client.processId(); }

private:
    using Reply = std::function<void()>;
    struct Job {
        QPointer<QObject> receiver;
        std::function<Reply(WorkerClient&)> work;
        OnFailure onFailure;
    };

    void enqueue(Job job);
    void serve();
    Reply perform(const Job& job);

    WorkerClient m_client;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Job> m_jobs;
    bool m_isBusy = false;
    const QObject* m_served = nullptr; ///< The receiver of the call under way, which may have gone.
    bool m_isClosing = false;
    std::thread m_thread;
};

} // namespace kp::gui
