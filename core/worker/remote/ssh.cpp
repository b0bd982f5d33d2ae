#include "worker/remote/ssh.h"

#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"
#include "platform/streams.h"
#include "platform/system.h"
#include "syntax/text.h"
#include "worker/channel.h"
#include "worker/worker_process.h"

namespace kp::remote {

namespace {

using namespace std::chrono_literals;

constexpr int sshFailed = 255;
constexpr int cannotExecute = 126;
constexpr int notFound = 127;
constexpr std::size_t largestKpad = 1 << 30;

/// Each version has a name of its own, so that two laptops can share an account.
constexpr std::string_view nameOfCopy = "kernelpad/kpad-" KERNELPAD_VERSION;

std::filesystem::path& askingProgram() {
    static std::filesystem::path program;
    return program;
}

/// `script` is for sh, whatever the user's own shell is, and finds the place of the copy in $k. It has no single quote.
std::unique_ptr<ChildProcess> startSsh(const RemoteHost& host, std::string_view script, std::string_view words = {}) {
    ChildOptions options{.keepsErrors = true, .ignoresInterrupt = true};
    if (!askingProgram().empty()) {
        options.environment = {"SSH_ASKPASS_REQUIRE=force"};
        if (environmentVariable("SSH_ASKPASS").empty())
            options.environment.insert(options.environment.end(),
                                       {"SSH_ASKPASS=" + askingProgram().string(), formatted("{}=1", askingVariable)});
    }
    const std::string command =
        formatted(R"(sh -c 'k="${{XDG_DATA_HOME:-$HOME/.local/share}}/{}"; {}' sh {})", nameOfCopy, script, words);
    try {
        // No terminal, which would change bytes; no forwarded agent or port; and a dead network is noticed in 20 s.
        return std::make_unique<ChildProcess>(
            "ssh",
            std::vector<std::string>{"-T", "-x", "-a", "-oClearAllForwardings=yes", "-oRemoteCommand=none",
                                     "-oServerAliveInterval=5", "-oServerAliveCountMax=3", "--", host.name, command},
            options);
    } catch (const std::system_error& error) {
        throw Unavailable(
            formatted("A remote device needs OpenSSH's client (the package openssh-client): {}.", error.what()));
    }
}

std::vector<std::string> lastLines(const std::string& text, std::size_t count) {
    std::vector<std::string> lines;
    for (const std::string_view line : splitLines(text)) {
        if (!trimmed(line).empty())
            lines.push_back(printable(trimmed(line)));
    }
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())));
    return lines;
}

[[noreturn]] void giveUp(const ChildProcess& ssh) {
    // Unlike a kill, this lets it put the terminal right after asking for a password.
    ssh.askToEnd();
    ssh.waitForEnd(200ms);
    throw WorkerLost("The login was stopped.", true);
}

[[noreturn]] void refuseLogin(const RemoteHost& host, const ChildProcess& ssh) {
    throw Unavailable(formatted("Cannot log in to {0}. {1} Check that \"ssh {0}\" works in a terminal.", host.name,
                                lastWordsOf(ssh)));
}

/// Passes over what the login scripts print. Nothing if the output ends first.
std::optional<std::string> awaitGreeting(const ChildProcess& ssh, const std::stop_token& stop,
                                         const std::function<void()>& whileWaiting) {
    constexpr std::size_t longestLine = 1000;
    std::string line;
    for (;;) {
        if (stop.stop_requested())
            giveUp(ssh);
        if (!waitForInput(ssh.channel(), 50ms)) {
            whileWaiting();
            continue;
        }
        char next = 0;
        if (readSome(ssh.channel(), std::as_writable_bytes(std::span(&next, 1))) == 0)
            return std::nullopt;
        const std::size_t start = line.rfind("Kernelpad ");
        if (next == '\n' && start != std::string::npos && line.find(", protocol ", start) != std::string::npos)
            return line.substr(start);
        if (next == '\n' || line.size() == longestLine)
            line.clear();
        else
            line += next;
    }
}

void requireOurVersion(const RemoteHost& host, const ChildProcess& ssh, const std::optional<std::string>& greeting) {
    if (greeting == worker::greeting())
        return;
    if (greeting)
        throw KpadMissing(formatted("{} has {}, but this is {}.", host.name, printable(*greeting), worker::greeting()));
    const int status = ssh.waitForEnd(2s).value_or(sshFailed);
    if (status == sshFailed)
        refuseLogin(host, ssh);
    if (status == notFound)
        throw KpadMissing(formatted("{} has no kpad.", host.name));
    throw KpadMissing(formatted("The kpad on {} does not start. {}", host.name, lastWordsOf(ssh)));
}

void awaitJob(const RemoteHost& host, const ChildProcess& ssh, const std::stop_token& stop,
              const OnWaiting& onWaiting) {
    std::string told;
    const auto tell = [&] {
        const std::string said = joined(lastLines(ssh.errors(), 1), "");
        const std::string text = said.starts_with("srun:") ? said : "Waiting for Slurm…";
        if (std::exchange(told, text) != text)
            onWaiting(text);
    };
    if (awaitGreeting(ssh, stop, tell) != worker::greeting())
        throw Unavailable(formatted("Slurm on {} started no job. {}", host.name, lastWordsOf(ssh)));
}

} // namespace

void askThrough(const std::filesystem::path& program) { askingProgram() = program; }

std::unique_ptr<ChildProcess> logIn(const RemoteHost& host, const std::stop_token& stop, const OnWaiting& onWaiting) {
    onWaiting(formatted("Connecting to {}…", host.name));
    // These flags of `kpad serve` never change, so that a kpad of any release gets as far as its greeting.
    // A command's shell does not read the profile that puts ~/.local/bin on the PATH.
    std::unique_ptr<ChildProcess> ssh =
        startSsh(host, R"([ -x "$k" ] || k=$(command -v kpad) || k="$HOME/.local/bin/kpad"; exec "$k" serve "$@")",
                 host.srunOptions ? "--slurm -- " + *host.srunOptions : "--hub");
    requireOurVersion(host, *ssh, awaitGreeting(*ssh, stop, [] {}));
    if (host.srunOptions)
        awaitJob(host, *ssh, stop, onWaiting);
    onWaiting("");
    return ssh;
}

void logOut(const ChildProcess& ssh) {
    endOutput(ssh.channel());
    if (!ssh.waitForEnd(1s))
        ssh.askToEnd();
    hangUp(ssh.channel());
}

std::string lastWordsOf(const ChildProcess& ssh) {
    ssh.waitForEnd(500ms);
    std::vector<std::string> lines = lastLines(ssh.errors(), 3);
    if (lines.empty())
        lines = {"ssh " + ssh.describeEnd()};
    for (std::string& line : lines)
        line += line.ends_with('.') || line.ends_with('?') ? "" : ".";
    return joined(lines, " ");
}

std::string placeOfCopy() { return formatted("~/.local/share/{}", nameOfCopy); }

void copyKpad(const RemoteHost& host, const std::filesystem::path& kpad, const std::stop_token& stop) {
    const std::string program = readFile(kpad, largestKpad);
    // The copy gets its name only when it is whole and has run there.
    const std::string script =
        formatted(R"(p="$k.$$"; mkdir -p "${{k%/*}}" && cat >"$p" && [ $(wc -c <"$p") -eq {} ] && chmod +x "$p" || )"
                  R"({{ rm -f "$p"; exit 1; }}; "$p" --version >/dev/null || {{ rm -f "$p"; exit {}; }}; mv "$p" "$k")",
                  program.size(), cannotExecute);
    const std::unique_ptr<ChildProcess> ssh = startSsh(host, script);
    const std::stop_callback onStop(stop, [&ssh] { hangUp(ssh->channel()); });
    ssh->channel().write(std::as_bytes(std::span(program)));
    endOutput(ssh->channel());
    std::optional<int> status;
    while (!status && !stop.stop_requested())
        status = ssh->waitForEnd(50ms);
    if (stop.stop_requested())
        giveUp(*ssh);
    if (status == sshFailed)
        refuseLogin(host, *ssh);
    if (status == cannotExecute)
        throw Unavailable(formatted("This kpad does not run on {}. {} Build kpad there, with -DKERNELPAD_GUI=OFF, and "
                                    "put it on the PATH or at {}.",
                                    host.name, lastWordsOf(*ssh), placeOfCopy()));
    if (status != 0)
        throw Unavailable(formatted("Cannot copy kpad to {}. {}", host.name, lastWordsOf(*ssh)));
}

} // namespace kp::remote
