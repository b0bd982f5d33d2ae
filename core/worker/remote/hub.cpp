#include "worker/remote/hub.h"

#include "platform/child_process.h"
#include "platform/streams.h"
#include "platform/temporary_folder.h"
#include "worker/channel.h"
#include "worker/remote/trunk.h"

#include <cstdio>
#include <map>
#include <thread>

namespace kp::remote {

namespace {

class Hub {
public:
    Hub(const StandardStreams& streams, std::filesystem::path folder)
        : m_trunk(streams.input, streams.output), m_folder(std::move(folder)) {}

    void listen() {
        while (const std::optional<Frame> frame = m_trunk.receive(silenceLimit)) {
            const std::shared_ptr<ChildProcess> worker = find(frame->worker);
            if (frame->kind == Frame::Kind::Open && !worker)
                start(frame->worker);
            else if (frame->kind == Frame::Kind::Data && worker)
                worker->channel().write(std::as_bytes(std::span(frame->bytes)));
            else if (frame->kind == Frame::Kind::Close && worker)
                worker->kill();
        }
    }

    /// Returns when they are gone.
    void endWorkers() {
        const std::lock_guard lock(m_mutex);
        for (const auto& [number, worker] : m_workers)
            worker->describeEnd();
    }

private:
    std::shared_ptr<ChildProcess> find(std::uint32_t number) {
        const std::lock_guard lock(m_mutex);
        const auto found = m_workers.find(number);
        return found == m_workers.end() ? nullptr : found->second;
    }

    void start(std::uint32_t number) {
        std::shared_ptr<ChildProcess> worker;
        try {
            worker = std::make_shared<ChildProcess>(m_kpad, std::vector<std::string>{"serve"},
                                                    ChildOptions{.folder = m_folder});
        } catch (const std::system_error& error) {
            m_trunk.send(Frame::Kind::Close, number, std::string("did not begin: ") + error.what());
            return;
        }
        const std::lock_guard lock(m_mutex);
        m_workers[number] = worker;
        // Nothing can wait for this thread, which may be writing to a client that is gone.
        std::thread([this, number, worker] {
            m_trunk.forward(worker->channel(), number);
            m_trunk.send(Frame::Kind::Close, number, worker->describeEnd());
            const std::lock_guard erasing(m_mutex);
            m_workers.erase(number);
        }).detach();
    }

    Trunk m_trunk;
    const std::filesystem::path m_kpad = runningProgram();
    const std::filesystem::path m_folder;
    std::mutex m_mutex;
    std::map<std::uint32_t, std::shared_ptr<ChildProcess>> m_workers;
};

void passOn(const Descriptor& from, const Descriptor& to) {
    std::vector<std::byte> piece(64 << 10);
    while (const std::size_t count = readSome(from, piece)) {
        if (!to.write(std::span(piece).first(count)))
            return;
    }
}

} // namespace

void serveAsHub(StandardStreams streams) {
    treatSignalsAsEndOf(streams.input);
    std::optional<TemporaryFolder> folder(std::in_place);
    worker::greet(streams.output);
    Hub hub(streams, folder->path());
    hub.listen();
    hub.endWorkers();
    folder.reset();
    exitAtOnce(0);
}

void serveThroughSlurm(StandardStreams streams, const std::vector<std::string>& srunOptions) {
    treatSignalsAsEndOf(streams.input);
    worker::greet(streams.output);
    // Otherwise Slurm holds output back until a line ends.
    std::vector<std::string> words{"--unbuffered", "--ntasks=1", "--job-name=kernelpad"};
    words.insert(words.end(), srunOptions.begin(), srunOptions.end());
    words.insert(words.end(), {runningProgram().string(), "serve", "--hub"});
    std::optional<ChildProcess> srun;
    try {
        srun.emplace("srun", words);
    } catch (const std::system_error& error) {
        std::fprintf(stderr, "%s. Is this a login node of a Slurm cluster?\n", error.what());
        exitAtOnce(3);
    }
    constexpr std::chrono::seconds patience(10);
    std::thread([&] {
        passOn(srun->channel(), streams.output);
        exitAtOnce(srun->waitForEnd(patience).value_or(0));
    }).detach();
    passOn(streams.input, srun->channel());
    // A hub that runs ends at the end of its input, and cleans up. A job in the queue needs the signal.
    endOutput(srun->channel());
    if (!srun->waitForEnd(std::chrono::milliseconds(500)))
        srun->askToEnd();
    srun->waitForEnd(patience);
    exitAtOnce(0);
}

} // namespace kp::remote
