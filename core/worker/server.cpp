#include "worker/server.h"

#include "compile/compile.h"
#include "experiments/engine.h"
#include "model/last_words.h"
#include "paste/input_file.h"
#include "run/devices.h"
#include "worker/channel.h"
#include "worker/remote/file_transfer.h"

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <thread>

namespace kp {

namespace {

using namespace worker;

/// No client waits for an answer with this id.
constexpr std::uint64_t unaskedId = 0;

struct Job {
    Envelope request;
    std::stop_token stop;
};

/// Does the work, and keeps the last run's buffers.
class Responder {
public:
    Responder(Channel& channel, std::function<Job()> nextJob) : m_channel(channel), m_nextJob(std::move(nextJob)) {}

    [[noreturn]] void work() {
        for (;;)
            perform(m_nextRun ? *std::exchange(m_nextRun, {}) : m_nextJob());
    }

private:
    void perform(Job job) {
        m_id = job.request.id;
        m_stop = job.stop;
        setLastWords(
            [this, isCompile = std::holds_alternative<CompileRequest>(job.request.message)](const Finding& finding) {
                m_channel.send(m_id, isCompile ? Message(Program{.findings = {finding}})
                                               : Failure{Failure::Kind::Input, finding.message + "; " + finding.hint});
            });
        const Message answer = answerOrFailure(job.request.message);
        if (!std::holds_alternative<WarmUp>(job.request.message))
            m_channel.send(m_id, answer);
    }

    /// Answers with the report of a pause, and serves other requests until one says how the run goes on.
    Resume rest(const Report& report) {
        m_channel.send(m_id, report);
        for (;;) {
            Job job = m_nextJob();
            if (const Resume* resume = std::get_if<Resume>(&job.request.message)) {
                m_id = job.request.id;
                return *resume;
            }
            if (std::holds_alternative<RunRequest>(job.request.message)) {
                m_nextRun = std::move(job);
                m_id = unaskedId;
                return {.endsRun = true};
            }
            perform(std::move(job));
        }
    }

    // Clang 19 leaves this undefined if it stands after its use.
    template <class Other> static Failure answer(const Other&) {
        return {Failure::Kind::Internal, "it was sent a message that is no request"};
    }

    Message answerOrFailure(Message& request) {
        try {
            return std::visit([this](auto& content) -> Message { return this->answer(content); }, request);
        } catch (const InputError& error) {
            return Failure{Failure::Kind::Input, error.what()};
        } catch (const DriverTooOld& error) {
            return Failure{Failure::Kind::DriverTooOld, error.what()};
        } catch (const Unavailable& error) {
            return Failure{Failure::Kind::Unavailable, error.what()};
        } catch (const std::bad_alloc&) {
            return Failure{Failure::Kind::Internal, "it ran out of memory"};
        } catch (const std::exception& error) {
            return Failure{Failure::Kind::Internal, error.what()};
        }
    }

    static DeviceList answer(const DevicesRequest& request) {
        return request.name.empty() ? listDevices() : DeviceList{{chooseDevice(request.name)}};
    }
    static Program answer(const CompileRequest& request) { return compile(request); }
    static Followed answer(const FollowRequest& request) { return followProgram(request); }
    static Paste answer(const PasteRequest& request) { return compileAndReadPaste(request); }

    Report answer(const RunRequest& request) {
        const auto tell = [this](const Progress& progress) { m_channel.send(m_id, progress); };
        return m_engine.run(request, {.stop = m_stop, .onProgress = tell, .onPause = [this](const Report& paused) {
                                          return rest(paused);
                                      }});
    }

    static Report answer(const Resume&) { throw InputError("there is no paused run to go on with"); }

    Cells answer(const CellsRequest& request) {
        const BufferReader reader = m_engine.buffer(request.buffer);
        return {readCells(reader, request.region), readKnownCells(reader, request.region)};
    }

    Picture answer(const PictureRequest& request) {
        return takePicture(m_engine.buffer(request.buffer), request.query,
                           request.minus ? std::optional(m_engine.buffer(*request.minus)) : std::nullopt);
    }

    Saved answer(const SaveRequest& request) {
        m_engine.save(request.buffer, request.path);
        return {};
    }

    Saved answer(const AnimationRequest& request) {
        m_engine.saveAnimation(request.frames, request.path);
        return {};
    }

    static Saved answer(const FilePiece& piece) {
        storePiece(piece);
        return {};
    }

    static FilePiece answer(const FileRequest& request) { return takePiece(request); }

    static Accepted answer(const WarmUp& request) {
        if (request.device.empty())
            compile({.source = "__global__ void warmUp() {}"});
        else
            chooseDevice(request.device);
        return {};
    }

    Channel& m_channel;
    std::function<Job()> m_nextJob;
    std::atomic<std::uint64_t> m_id = 0;
    std::stop_token m_stop;
    LocalEngine m_engine;
    std::optional<Job> m_nextRun; ///< It has ended the paused one.
};

/// One thread listens while another works, so that a Stop or the end of the input is heard at once.
class Server {
public:
    explicit Server(const StandardStreams& streams) : m_channel(streams.input, streams.output) {
        // Nothing can wait for this thread: a compile or a GPU's kernel cannot be interrupted.
        std::thread([this] { Responder(m_channel, [this] { return nextJob(); }).work(); }).detach();
    }

    void listen() {
        std::uint64_t latestId = 0;

        while (std::optional<Envelope> request = m_channel.receive()) {
            if (std::holds_alternative<Stop>(request->message)) {
                if (request->id == latestId)
                    m_latestStop.request_stop();
                continue;
            }
            latestId = request->id;
            m_latestStop = std::holds_alternative<Resume>(request->message) ? m_runStop : std::stop_source();
            if (std::holds_alternative<RunRequest>(request->message))
                m_runStop = m_latestStop;
            haltIfProcessIsEnding(); // The client gives what was not accepted to the next worker.
            // Nobody reads a spare's channel, and once that was full, neither side would get on.
            if (!std::holds_alternative<WarmUp>(request->message))
                m_channel.send(latestId, Accepted{});
            const std::lock_guard lock(m_mutex);
            m_jobs.push_back({std::move(*request), m_latestStop.get_token()});
            m_arrived.notify_one();
        }
    }

private:
    Job nextJob() {
        std::unique_lock lock(m_mutex);
        m_arrived.wait(lock, [this] { return !m_jobs.empty(); });
        Job job = std::move(m_jobs.front());
        m_jobs.pop_front();
        return job;
    }

    Channel m_channel;
    std::mutex m_mutex;
    std::condition_variable m_arrived;
    std::deque<Job> m_jobs;
    std::stop_source m_latestStop;
    std::stop_source m_runStop; ///< A run keeps it over its pauses.
};

} // namespace

void serve(StandardStreams streams) {
    Server server(streams);
    try {
        server.listen();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "kpad serve: %s\n", error.what());
        exitAtOnce(2);
    }
    exitAtOnce(0);
}

} // namespace kp
