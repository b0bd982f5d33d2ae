#include "engine/worker_thread.h"

namespace kp::gui {

WorkerThread::WorkerThread(const std::filesystem::path& kpad) : m_client(kpad), m_thread([this] { serve(); }) {}

WorkerThread::~WorkerThread() {
    std::unique_lock lock(m_mutex);
    m_isClosing = true;
    m_changed.notify_all();
    // A stop that comes just before its call begins is lost, so it is repeated.
    while (m_isBusy) {
        m_client.stop();
        m_changed.wait_for(lock, std::chrono::milliseconds(100));
    }
    lock.unlock();
    m_thread.join();
}

void WorkerThread::dropWaiting(const QObject* receiver) {
    const std::lock_guard lock(m_mutex);
    std::erase_if(m_jobs, [receiver](const Job& job) { return job.receiver == receiver; });
}

void WorkerThread::stop(const QObject* receiver) {
    const std::lock_guard lock(m_mutex);
    if (m_isBusy && m_served == receiver)
        m_client.stop();
}

void WorkerThread::restart() {
    enqueue({.work = [](WorkerClient& client) {
        client.restart();
        return Reply();
    }});
}

void WorkerThread::enqueue(Job job) {
    const std::lock_guard lock(m_mutex);
    m_jobs.push_back(std::move(job));
    m_changed.notify_all();
}

void WorkerThread::serve() {
    std::unique_lock lock(m_mutex);
    while (true) {
        m_changed.wait(lock, [this] { return m_isClosing || !m_jobs.empty(); });
        if (m_isClosing)
            return;
        const Job job = std::move(m_jobs.front());
        m_jobs.pop_front();
        m_isBusy = true;
        m_served = job.receiver;
        lock.unlock();

        auto deliver = [receiver = job.receiver, reply = perform(job)] {
            if (receiver)
                reply();
        };
        QMetaObject::invokeMethod(this, std::move(deliver), Qt::QueuedConnection);

        lock.lock();
        m_isBusy = false;
        m_changed.notify_all();
    }
}

WorkerThread::Reply WorkerThread::perform(const Job& job) {
    WorkerFailure failure;
    try {
        return job.work(m_client);
    } catch (const WorkerLost& lost) {
        failure = {lost.what(), lost.wasStopped};
    } catch (const DriverTooOld& error) {
        failure = {.message = error.what(), .driverWasTooOld = true};
    } catch (const std::exception& error) {
        failure = {error.what()};
    }
    return [onFailure = job.onFailure, failure] { onFailure(failure); };
}

} // namespace kp::gui
