#pragma once

#include "worker/remote/ssh.h"
#include "worker/remote/trunk.h"
#include "worker/worker_process.h"

#include <future>
#include <list>
#include <map>
#include <thread>

namespace kp::remote {

/// One login to a host, and the workers that run there through it. All of it is safe from any thread.
class Link : public std::enable_shared_from_this<Link> {
public:
    /// The open link that this process has to the host, or null.
    static std::shared_ptr<Link> existing(const RemoteHost& host);
    /// That, or else a new one. Throws as logIn() does.
    static std::shared_ptr<Link> to(const RemoteHost& host, const std::stop_token& stop, const OnWaiting& onWaiting);

    Link(RemoteHost host, std::unique_ptr<ChildProcess> ssh);
    ~Link();

    const RemoteHost& host() const { return m_host; }
    bool isOpen() const;
    /// Ends everything that runs there, for all who use the link.
    void close();

    /// On a link that has closed, it has ended already. Throws std::system_error.
    std::unique_ptr<WorkerProcess> startWorker();

    /// Calls `send` unless the hub's folder has this version of the file already.
    void ensureFile(const std::string& name, const std::string& version, const std::function<void()>& send);

private:
    struct Stream;
    class Process;

    void listen();
    void ping(const std::stop_token& stop);
    std::shared_ptr<Stream> find(std::uint32_t number) const;
    static void end(Stream& stream, const std::string& how);
    void endAll(const std::string& how);

    const RemoteHost m_host;
    const std::unique_ptr<ChildProcess> m_ssh;
    Trunk m_trunk;

    mutable std::mutex m_mutex;
    std::map<std::uint32_t, std::shared_ptr<Stream>> m_streams;
    std::uint32_t m_lastNumber = 0;
    std::string m_whyClosed;

    std::mutex m_sendingFile;
    std::map<std::string, std::string> m_fileVersions;

    std::list<std::future<void>> m_forwarders;
    std::jthread m_listener;
    std::jthread m_pinger;
};

} // namespace kp::remote
