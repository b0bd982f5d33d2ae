#include "worker/client.h"

#include "inspect/save_buffer.h"
#include "platform/format.h"
#include "platform/system.h"
#include "worker/connection.h"
#include "worker/remote/file_transfer.h"
#include "worker/remote/link.h"

namespace kp {

using namespace worker;

namespace {

class LocalProcess final : public WorkerProcess {
public:
    explicit LocalProcess(const std::filesystem::path& kpad) : m_child(kpad, {"serve"}, {.ignoresInterrupt = true}) {}

    const Descriptor& channel() const override { return m_child.channel(); }
    int id() const override { return m_child.id(); }
    void kill() const override { m_child.kill(); }
    std::string describeEnd() const override { return formatted("The worker process {}.", m_child.describeEnd()); }

private:
    ChildProcess m_child;
};

struct Remote {
    explicit Remote(std::shared_ptr<remote::Link> opened) : link(std::move(opened)) {}

    std::shared_ptr<remote::Link> link;
    Connection connection{[this] { return link->startWorker(); }};
};

} // namespace

class WorkerClient::State {
public:
    explicit State(std::filesystem::path program) : kpad(std::move(program)) {}

    /// Each call has its own, so that a stop does not outlast it.
    std::stop_token beginCall() {
        const std::lock_guard lock(m_stopMutex);
        m_stop = {};
        return m_stop.get_token();
    }

    void stop() {
        const std::lock_guard lock(m_stopMutex);
        m_stop.request_stop();
    }

    Remote& reach(const RemoteHost& host, const std::stop_token& stop) {
        if (!remote || remote->link->host() != host || !remote->link->isOpen()) {
            remote.reset();
            remote.emplace(remote::Link::to(host, stop, onWaiting));
        }
        return *remote;
    }

    /// The one whose worker holds the buffers.
    Connection& ofLastRun() { return ranRemotely && remote ? remote->connection : local; }

    /// `write` has the worker write a file by the name that it is given.
    void saveAs(const std::filesystem::path& path, const std::function<Message(std::string name)>& write) {
        const std::stop_token stop = beginCall();
        Connection& connection = ofLastRun();
        const std::string name =
            &connection == &local ? std::filesystem::absolute(path).string() : "saved" + path.extension().string();
        connection.call<Saved>(write(name), stop);
        if (&connection != &local)
            fetchFile(name, path, connection, stop);
    }

    Report withNotes(Report report) const {
        report.notes.insert(report.notes.end(), transferNotes.begin(), transferNotes.end());
        return report;
    }

    const std::filesystem::path kpad;
    Connection local{[this] { return std::make_unique<LocalProcess>(kpad); }};
    std::optional<Remote> remote;
    bool ranRemotely = false;
    std::vector<std::string> transferNotes; ///< On the files that went along with the last run.
    remote::OnWaiting onWaiting = [](const std::string&) {};

private:
    std::mutex m_stopMutex;
    std::stop_source m_stop;
};

WorkerClient::WorkerClient(std::filesystem::path kpad) : m_state(std::make_unique<State>(std::move(kpad))) {}
WorkerClient::~WorkerClient() = default;

std::filesystem::path WorkerClient::defaultProgram() { return runningProgram().parent_path() / "kpad"; }

DeviceList WorkerClient::devices() { return m_state->local.call<DeviceList>(DevicesRequest{}, m_state->beginCall()); }

Program WorkerClient::compile(const CompileRequest& request) {
    return m_state->local.call<Program>(request, m_state->beginCall());
}

Followed WorkerClient::follow(const FollowRequest& request) {
    return m_state->local.call<Followed>(request, m_state->beginCall());
}

Paste WorkerClient::readPaste(const PasteRequest& request) {
    return m_state->local.call<Paste>(request, m_state->beginCall());
}

Report WorkerClient::run(const RunRequest& request, const Connection::ProgressHandler& onProgress) {
    const std::stop_token stop = m_state->beginCall();
    const DeviceAddress address = parseDeviceAddress(request.device);
    // The other machine's worker would go on holding its buffers, or a paused run.
    if (address.host.has_value() != m_state->ranRemotely)
        m_state->ofLastRun().dismissWorker();
    m_state->transferNotes.clear();
    m_state->ranRemotely = address.host.has_value();
    if (!address.host)
        return m_state->local.run(request, stop, onProgress);

    Remote& remote = m_state->reach(*address.host, stop);
    RunRequest sent = request;
    sent.device = address.device;
    try {
        if (sent.setup.program)
            m_state->transferNotes = sendProgramInputs(sent, *remote.link, remote.connection, stop);
        else
            sendDataFiles(sent, *remote.link, remote.connection, stop);
    } catch (const FindingError& error) {
        remote.connection.dismissWorker();
        return {.findings = {error.finding()}};
    }
    return m_state->withNotes(remote.connection.run(std::move(sent), stop, onProgress));
}

Report WorkerClient::resume(const Resume& resume, const Connection::ProgressHandler& onProgress) {
    return m_state->withNotes(m_state->ofLastRun().run(resume, m_state->beginCall(), onProgress));
}

Cells WorkerClient::cells(const BufferRef& buffer, const Region& region) {
    return m_state->ofLastRun().call<Cells>(CellsRequest{buffer, region}, m_state->beginCall());
}

Picture WorkerClient::picture(const BufferRef& buffer, const PictureQuery& query,
                              const std::optional<BufferRef>& minus) {
    return m_state->ofLastRun().call<Picture>(PictureRequest{buffer, query, minus}, m_state->beginCall());
}

void WorkerClient::save(const BufferRef& buffer, const std::filesystem::path& path) {
    requireSavableExtension(path);
    m_state->saveAs(path, [&](std::string name) { return SaveRequest{buffer, std::move(name)}; });
}

void WorkerClient::saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) {
    m_state->saveAs(path, [&](std::string name) { return AnimationRequest{frames, std::move(name)}; });
}

DeviceList WorkerClient::devicesAt(const RemoteHost& host, const std::string& name) {
    const std::stop_token stop = m_state->beginCall();
    Connection& connection = m_state->reach(host, stop).connection;
    DeviceList list;
    try {
        list = connection.call<DeviceList>(DevicesRequest{name}, stop);
    } catch (const Unavailable& error) {
        throw Unavailable(formatted("On {}: {}", host.name, error.what()));
    }
    for (DeviceInfo& device : list.devices) {
        device.id = host.idOf(device.id);
        device.name += " on " + host.name;
    }
    return list;
}

void WorkerClient::copyKpadTo(const RemoteHost& host) { remote::copyKpad(host, m_state->kpad, m_state->beginCall()); }

void WorkerClient::disconnect(const RemoteHost& host) {
    if (const std::shared_ptr<remote::Link> link = remote::Link::existing(host))
        link->close();
}

void WorkerClient::setOnWaiting(remote::OnWaiting onWaiting) { m_state->onWaiting = std::move(onWaiting); }

void WorkerClient::restart() {
    m_state->local.dismissAll();
    if (m_state->remote)
        m_state->remote->connection.dismissAll();
}

void WorkerClient::stop() { m_state->stop(); }

int WorkerClient::processId() const { return m_state->local.processId(); }

} // namespace kp
