#include "worker/connection.h"

#include "platform/format.h"
#include "worker/channel.h"

#include <condition_variable>
#include <set>
#include <thread>

namespace kp::worker {

struct HiredWorker {
    explicit HiredWorker(std::unique_ptr<WorkerProcess> started) : process(std::move(started)) {}

    std::unique_ptr<WorkerProcess> process;
    Channel channel{process->channel(), process->channel()};
    bool isNew = true; ///< Started for the call under way.
    bool lostDevice = false;
    std::set<std::string> warmedFor; ///< Each WarmUp::device that it was sent.
};

struct Connection::Exchange {
    std::optional<Message> answer;
    bool accepted = false;
    bool killed = false;
};

namespace {

/// How long a worker has to answer after a Stop. The rest of the promised half second is for killing it.
constexpr std::chrono::milliseconds gracePeriod(350);

/// Turns a stop request during one exchange into a Stop message and, if that does not help, a kill.
class StopEnforcer {
public:
    StopEnforcer(HiredWorker& worker, std::uint64_t id, const std::stop_token& stop)
        : m_worker(worker), m_id(id), m_thread([this] { watch(); }), m_onStop(stop, [this] { set(m_stopWanted); }) {}
    ~StopEnforcer() { set(m_finished); }

    /// From now on the worker can hear a Stop.
    void requestSent() { set(m_requestSent); }

    /// Says whether the worker was killed; afterwards it will not be.
    bool finish() {
        set(m_finished);
        m_thread.join();
        return m_killed;
    }

private:
    void set(bool& flag) {
        const std::lock_guard lock(m_mutex);
        flag = true;
        m_changed.notify_one();
    }

    void watch() {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_finished || m_stopWanted; });
        const auto deadline = std::chrono::steady_clock::now() + gracePeriod;
        m_changed.wait_until(lock, deadline, [this] { return m_finished || m_requestSent; });
        // A frozen worker must not block this thread too.
        if (!m_finished && m_requestSent && m_worker.process->channel().hasRoom())
            m_worker.channel.send(m_id, Stop{});
        m_killed = !m_changed.wait_until(lock, deadline, [this] { return m_finished; });
        if (m_killed)
            m_worker.process->kill();
    }

    HiredWorker& m_worker;
    const std::uint64_t m_id;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_stopWanted = false;
    bool m_requestSent = false;
    bool m_finished = false;
    bool m_killed = false;
    std::jthread m_thread;
    std::stop_callback<std::function<void()>> m_onStop;
};

/// Reading a buffer needs the very worker that ran; everything else can go to any.
bool needsLastRun(const Message& request) {
    return std::holds_alternative<Resume>(request) || std::holds_alternative<CellsRequest>(request) ||
           std::holds_alternative<PictureRequest>(request) || std::holds_alternative<SaveRequest>(request) ||
           std::holds_alternative<AnimationRequest>(request);
}

} // namespace

Connection::Connection(StartWorker start) : m_start(std::move(start)) {}
Connection::~Connection() = default;

void Connection::refuse(const Message& answer) {
    const Failure* failure = std::get_if<Failure>(&answer);
    if (failure && failure->kind == Failure::Kind::Input)
        throw InputError(failure->text);
    if (failure && failure->kind == Failure::Kind::Unavailable)
        throw Unavailable(failure->text);
    if (failure && failure->kind == Failure::Kind::DriverTooOld)
        throw DriverTooOld(failure->text);
    dismissWorker();
    throw WorkerLost("The worker process failed: " + (failure ? failure->text : "its answer does not fit"), false);
}

Report Connection::run(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress) {
    auto report = call<Report>(request, stop, onProgress);
    if (report.deviceLost && m_worker) {
        m_worker->lostDevice = true;
        // With nothing to read there is no reason to let a runaway kernel go on.
        if (report.buffers.empty())
            dismissWorker();
    }
    return report;
}

Message Connection::answerTo(const Message& request, const std::stop_token& stop, const ProgressHandler& onProgress) {
    if (m_worker && m_worker->lostDevice && std::holds_alternative<RunRequest>(request))
        dismissWorker();
    for (;;) {
        Exchange result = exchangeOrDismiss(request, stop, onProgress);
        const bool wasNew = std::exchange(m_worker->isNew, false);
        if (result.answer && !result.killed)
            return std::move(*result.answer);
        const std::string end = m_worker->process->describeEnd();
        dismissWorker();
        if (stop.stop_requested())
            throw WorkerLost("The worker process was stopped.", true);
        // One that died while it was idle is replaced without a word.
        if (result.accepted || wasNew || needsLastRun(request))
            throw WorkerLost(end, false);
    }
}

Connection::Exchange Connection::exchangeOrDismiss(const Message& request, const std::stop_token& stop,
                                                   const ProgressHandler& onProgress) {
    try {
        hireWorker();
        return exchange(request, stop, onProgress);
    } catch (const ProtocolError& error) {
        dismissWorker();
        throw WorkerLost(formatted("Cannot talk to kpad: {}.", error.what()), false);
    } catch (...) {
        // It may be in the middle of an answer.
        dismissWorker();
        throw;
    }
}

Connection::Exchange Connection::exchange(const Message& request, const std::stop_token& stop,
                                          const ProgressHandler& onProgress) {
    const std::uint64_t id = ++m_lastId;
    StopEnforcer enforcer(*m_worker, id, stop);
    // If this fails, what the worker last said tells why.
    m_worker->channel.send(id, request);
    enforcer.requestSent();
    warmSpareFor(request);
    Exchange result;
    while (!result.answer) {
        std::optional<Envelope> reply = m_worker->channel.receive();
        if (!reply)
            break;
        if (reply->id != id)
            continue;
        result.accepted = true;
        if (const Progress* progress = std::get_if<Progress>(&reply->message)) {
            if (onProgress)
                onProgress(*progress);
        } else if (!std::holds_alternative<Accepted>(reply->message)) {
            result.answer = std::move(reply->message);
        }
    }
    result.killed = enforcer.finish();
    return result;
}

void Connection::hireWorker() {
    try {
        if (!m_worker)
            m_worker = m_spare ? std::move(m_spare) : std::make_unique<HiredWorker>(m_start());
    } catch (const std::system_error& error) {
        throw WorkerLost(formatted("There is no worker process: {}.", error.what()), false);
    }
    m_processId = m_worker->process->id();
}

void Connection::dismissWorker() {
    m_processId = 0;
    m_worker.reset();
}

void Connection::dismissAll() {
    dismissWorker();
    m_spare.reset();
}

/// Has a second worker load what this request needs, so that losing the first costs no time.
void Connection::warmSpareFor(const Message& request) {
    const RunRequest* run = std::get_if<RunRequest>(&request);
    if (!run && !std::holds_alternative<CompileRequest>(request))
        return;
    try {
        if (!m_spare)
            m_spare = std::make_unique<HiredWorker>(m_start());
    } catch (const std::system_error&) {
        return; // The call under way does not need it.
    }
    m_spare->isNew = false;
    const std::string device = run ? run->device : "";
    if (m_spare->warmedFor.insert(device).second)
        m_spare->channel.send(++m_lastId, WarmUp{device});
}

} // namespace kp::worker
