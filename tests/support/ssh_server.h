#pragma once

#include "platform/child_process.h"
#include "platform/format.h"
#include "platform/system.h"
#include "support/scratch_folder.h"

#include <csignal>
#include <fstream>
#include <functional>
#include <netinet/in.h>
#include <thread>
#include <unistd.h>

namespace kp {

/// Waits for what other processes bring about. The limit only keeps a failure from hanging.
inline bool becomesTrue(const std::function<bool()>& condition) {
    for (int turn = 0; turn < 3000; ++turn) {
        if (condition())
            return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

/// The real sshd on loopback, which the real ssh knows as "lab" while this lives. To that ssh "stranger" is the same
/// server with an unknown host key. A login has no NVRTC, and at first no kpad.
class SshServer {
public:
    SshServer() : m_ownPath(environmentVariable("PATH")) {
        for (const char* name : {"bin", "remote-bin", "home/.local/bin", "data", "tmp"})
            std::filesystem::create_directories(m_folder.pathOf(name));
        for (const char* key : {"host", "user"})
            runToEnd("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", m_folder.pathOf(key)});
        // Root's sshd wants this folder, which only its service would make.
        if (::getuid() == 0)
            std::filesystem::create_directories("/run/sshd");
        const int port = start();
        m_folder.write("known_hosts", "lab " + m_folder.read("host.pub"));
        m_folder.write("ssh_config", formatted("Host lab\n HostKeyAlias lab\n"
                                               "Host *\n HostName 127.0.0.1\n Port {1}\n IdentityFile {0}/user\n"
                                               " IdentitiesOnly yes\n UserKnownHostsFile {0}/known_hosts\n"
                                               " IdentityAgent {0}/agent\n ForwardAgent yes\n"
                                               " BatchMode yes\n KexAlgorithms curve25519-sha256\n",
                                               m_folder.path().string(), port));
        // ssh takes its configuration from the account's home, whatever HOME says.
        addProgram("bin/ssh", formatted("PATH='{}' exec ssh -F '{}' \"$@\"", m_ownPath, m_folder.pathOf("ssh_config")));
        ::setenv("PATH", (m_folder.pathOf("bin") + ':' + m_ownPath).c_str(), 1);
    }

    ~SshServer() { ::setenv("PATH", m_ownPath.c_str(), 1); }

    /// Puts a shell script on the PATH of a login.
    void addRemoteProgram(const std::string& name, const std::string& script) const {
        addProgram("remote-bin/" + name, script);
    }

    /// Puts one into the account's ~/.local/bin, which is not on that PATH.
    void addOwnProgram(const std::string& name, const std::string& script) const {
        addProgram("home/.local/bin/" + name, script);
    }

    /// Starts the agent that the configuration of ssh asks to forward.
    std::unique_ptr<ChildProcess> startAgent() const {
        auto agent =
            std::make_unique<ChildProcess>("ssh-agent", std::vector<std::string>{"-D", "-a", m_folder.pathOf("agent")});
        while (!std::filesystem::exists(m_folder.pathOf("agent")) && !agent->waitForEnd(std::chrono::milliseconds(5))) {
        }
        return agent;
    }

    /// The processes whose program is the copy of kpad, with these words in their command line.
    std::vector<int> kpadProcesses(std::string_view words = "") const {
        std::vector<int> found;
        for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
            std::error_code gone;
            if (!std::filesystem::read_symlink(entry.path() / "exe", gone)
                     .string()
                     .starts_with(m_folder.pathOf("data")))
                continue;
            std::string command;
            std::getline(std::ifstream(entry.path() / "cmdline"), command);
            if (command.find(words) != std::string::npos)
                found.push_back(std::stoi(entry.path().filename()));
        }
        return found;
    }

    /// As a broken network would: kills the process of this server that serves each hub.
    void cutConnections() const {
        for (const int hub : kpadProcesses("--hub")) {
            int serving = 0;
            int ancestor = hub;
            while (ancestor > 1 && ancestor != m_sshd->id()) {
                std::string name;
                std::string skipped;
                int parent = 0;
                std::ifstream(formatted("/proc/{}/stat", ancestor)) >> skipped >> name >> skipped >> parent;
                if (serving == 0 && name.starts_with("(sshd"))
                    serving = ancestor;
                ancestor = parent;
            }
            if (serving != 0 && ancestor == m_sshd->id())
                ::kill(serving, SIGKILL);
        }
    }

    /// Whether all processes and temporary files are gone, or soon are.
    bool becomesIdle() const {
        return becomesTrue(
            [&] { return kpadProcesses().empty() && std::filesystem::is_empty(m_folder.pathOf("tmp")); });
    }

private:
    static void runToEnd(const std::string& program, const std::vector<std::string>& arguments) {
        if (ChildProcess(program, arguments).waitForEnd(std::chrono::minutes(1)) != 0)
            throw std::runtime_error(program + " failed");
    }

    static int freePort() {
        const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (::bind(socket.number(), generic, size) != 0 || ::getsockname(socket.number(), generic, &size) != 0)
            throw std::runtime_error("there is no free port on loopback");
        return ntohs(address.sin_port);
    }

    /// Another process can take the port first.
    int start() {
        for (int attempt = 0; attempt < 5; ++attempt) {
            const int port = freePort();
            m_folder.write("sshd_config",
                           formatted("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host\nAuthorizedKeysFile {0}/user.pub\n"
                                     "PidFile none\nStrictModes no\nPasswordAuthentication no\nLogLevel INFO\n"
                                     "KbdInteractiveAuthentication no\nUsePAM {2}\n"
                                     "ForceCommand echo Welcome to the lab; PATH={0}/remote-bin:{0}/tools "
                                     "HOME={0}/home XDG_DATA_HOME={0}/data TMPDIR={0}/tmp KERNELPAD_CUDA_HOME={0}/none "
                                     "/bin/sh -c \"$SSH_ORIGINAL_COMMAND\"\n",
                                     m_folder.path().string(), port, ::getuid() == 0 ? "yes" : "no"));
            linkTools();
            m_sshd.emplace("/usr/sbin/sshd", std::vector<std::string>{"-D", "-e", "-f", m_folder.pathOf("sshd_config")},
                           ChildOptions{.keepsErrors = true});
            while (!m_sshd->waitForEnd(std::chrono::milliseconds(5))) {
                if (m_sshd->errors().find("Server listening") != std::string::npos)
                    return port;
            }
        }
        throw std::runtime_error("sshd does not start: " + m_sshd->errors());
    }

    /// With the system's own PATH, a login could find an installed kpad or srun.
    void linkTools() const {
        if (!std::filesystem::create_directory(m_folder.pathOf("tools")))
            return;
        for (const std::string name : {"sh", "cat", "chmod", "mkdir", "mv", "rm", "sleep", "wc"}) {
            const std::filesystem::path folder = std::filesystem::exists("/bin/" + name) ? "/bin" : "/usr/bin";
            std::filesystem::create_symlink(folder / name, m_folder.pathOf("tools/" + name));
        }
    }

    void addProgram(const std::string& name, const std::string& script) const {
        std::filesystem::permissions(m_folder.write(name, "#!/bin/sh\n" + script + '\n'),
                                     std::filesystem::perms::owner_all);
    }

    ScratchFolder m_folder;
    std::string m_ownPath;
    std::optional<ChildProcess> m_sshd;
};

} // namespace kp
