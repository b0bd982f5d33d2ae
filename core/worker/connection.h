#pragma once

#include "worker/messages.h"
#include "worker/worker_process.h"

#include <atomic>
#include <stop_token>

namespace kp::worker {

struct HiredWorker;

/// Puts requests to the workers of one machine: it keeps one at work and a spare warm, enforces a stop, and replaces
/// one that has ended. Calls are made one at a time, and throw as WorkerClient's do.
class Connection {
public:
    using ProgressHandler = std::function<void(const Progress&)>;
    /// Throws std::system_error.
    using StartWorker = std::function<std::unique_ptr<WorkerProcess>()>;

    explicit Connection(StartWorker start);
    ~Connection();

    template <class Answer>
    Answer call(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress = {}) {
        Message answer = answerTo(request, stop, onProgress);
        if (Answer* wanted = std::get_if<Answer>(&answer))
            return std::move(*wanted);
        refuse(answer);
    }

    /// For a RunRequest or a Resume.
    Report run(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress);

    /// Ends the worker, and with it a paused run and the buffers.
    void dismissWorker();
    /// Ends the spare too.
    void dismissAll();
    /// Safe from any thread.
    int processId() const { return m_processId; }

private:
    struct Exchange;

    Message answerTo(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress);
    Exchange exchangeOrDismiss(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress);
    Exchange exchange(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress);
    [[noreturn]] void refuse(const Message& answer);
    void hireWorker();
    void warmSpareFor(const Message& request);

    StartWorker m_start;
    std::unique_ptr<HiredWorker> m_worker;
    std::unique_ptr<HiredWorker> m_spare;
    std::uint64_t m_lastId = 0;
    std::atomic<int> m_processId = 0;
};

} // namespace kp::worker
