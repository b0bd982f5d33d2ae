#include "worker/remote/link.h"

#include "platform/format.h"
#include "platform/streams.h"
#include "syntax/text.h"

namespace kp::remote {

namespace {

// A second login would ask for the password again, and could wait in Slurm's queue for the GPU of the first.
std::mutex registryMutex;
std::map<std::string, std::weak_ptr<Link>> registry;

} // namespace

/// The link's end of a socket, whose other end looks to a Connection like a child's.
struct Link::Stream {
    Descriptor socket;
    std::string howItEnded; ///< Under the link's mutex.
};

class Link::Process final : public WorkerProcess {
public:
    Process(std::shared_ptr<Link> link, std::shared_ptr<Stream> stream, Descriptor socket)
        : m_link(std::move(link)), m_stream(std::move(stream)), m_socket(std::move(socket)) {}

    const Descriptor& channel() const override { return m_socket; }
    int id() const override { return 0; }
    /// The forwarder then tells the hub, so this does not wait for the network.
    void kill() const override { hangUp(m_socket); }

    std::string describeEnd() const override {
        kill();
        const std::lock_guard lock(m_link->m_mutex);
        return m_stream->howItEnded;
    }

private:
    std::shared_ptr<Link> m_link;
    std::shared_ptr<Stream> m_stream;
    Descriptor m_socket;
};

std::shared_ptr<Link> Link::existing(const RemoteHost& host) {
    const std::lock_guard lock(registryMutex);
    const std::shared_ptr<Link> link = registry[host.idOf()].lock();
    return link && link->isOpen() ? link : nullptr;
}

std::shared_ptr<Link> Link::to(const RemoteHost& host, const std::stop_token& stop, const OnWaiting& onWaiting) {
    if (std::shared_ptr<Link> known = existing(host))
        return known;
    auto link = std::make_shared<Link>(host, logIn(host, stop, onWaiting));
    const std::lock_guard lock(registryMutex);
    registry[host.idOf()] = link;
    return link;
}

Link::Link(RemoteHost host, std::unique_ptr<ChildProcess> ssh)
    : m_host(std::move(host)), m_ssh(std::move(ssh)), m_trunk(m_ssh->channel(), m_ssh->channel()),
      m_listener([this] { listen(); }), m_pinger([this](const std::stop_token& stop) { ping(stop); }) {}

Link::~Link() { close(); }

bool Link::isOpen() const {
    const std::lock_guard lock(m_mutex);
    return m_whyClosed.empty();
}

void Link::close() {
    endAll(formatted("The connection to {} was closed.", m_host.name));
    logOut(*m_ssh);
}

std::unique_ptr<WorkerProcess> Link::startWorker() {
    auto [theirs, ours] = socketPair();
    const auto stream = std::make_shared<Stream>(Stream{std::move(ours)});
    const std::lock_guard lock(m_mutex);
    if (m_whyClosed.empty()) {
        const std::uint32_t number = ++m_lastNumber;
        m_streams[number] = stream;
        m_forwarders.remove_if([](const std::future<void>& forwarder) {
            return forwarder.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        m_forwarders.push_back(std::async(std::launch::async, [this, number, stream] {
            m_trunk.send(Frame::Kind::Open, number);
            m_trunk.forward(stream->socket, number);
            m_trunk.send(Frame::Kind::Close, number);
        }));
    } else {
        end(*stream, m_whyClosed);
    }
    return std::make_unique<Process>(shared_from_this(), stream, std::move(theirs));
}

void Link::ensureFile(const std::string& name, const std::string& version, const std::function<void()>& send) {
    const std::lock_guard lock(m_sendingFile);
    if (m_fileVersions[name] == version)
        return;
    m_fileVersions.erase(name); // Sending may break off.
    send();
    m_fileVersions[name] = version;
}

void Link::listen() {
    while (const std::optional<Frame> frame = m_trunk.receive()) {
        const std::shared_ptr<Stream> stream = find(frame->worker);
        if (stream && frame->kind == Frame::Kind::Data) {
            stream->socket.write(std::as_bytes(std::span(frame->bytes)));
        } else if (stream && frame->kind == Frame::Kind::Close) {
            const std::lock_guard lock(m_mutex);
            end(*stream, formatted("The worker process on {} {}.", m_host.name, printable(frame->bytes)));
            m_streams.erase(frame->worker);
        }
    }
    if (isOpen())
        endAll(formatted("The connection to {} was lost. {} The next run connects again.", m_host.name,
                         lastWordsOf(*m_ssh)));
}

void Link::ping(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!stop.stop_requested() && m_trunk.send(Frame::Kind::Ping, 0))
        alarm.wait_for(lock, stop, pingInterval, [] { return false; });
}

std::shared_ptr<Link::Stream> Link::find(std::uint32_t number) const {
    const std::lock_guard lock(m_mutex);
    const auto found = m_streams.find(number);
    return found == m_streams.end() ? nullptr : found->second;
}

void Link::end(Stream& stream, const std::string& how) {
    stream.howItEnded = how;
    hangUp(stream.socket);
}

void Link::endAll(const std::string& how) {
    const std::lock_guard lock(m_mutex);
    if (m_whyClosed.empty())
        m_whyClosed = how;
    for (const auto& [number, stream] : std::exchange(m_streams, {}))
        end(*stream, m_whyClosed);
}

} // namespace kp::remote
