#include "platform/child_process.h"

#include "platform/format.h"
#include "platform/streams.h"
#include "platform/temporary_folder.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace kp {

namespace {

void addPointers(std::vector<char*>& pointers, const std::vector<std::string>& words) {
    for (const std::string& word : words)
        pointers.push_back(const_cast<char*>(word.c_str()));
}

std::vector<char*> environmentWith(const std::vector<std::string>& added) {
    std::vector<char*> entries;
    addPointers(entries, added);
    for (char** entry = environ; *entry; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "="));
        if (std::ranges::none_of(added, [&](const std::string& own) { return own.substr(0, own.find('=')) == name; }))
            entries.push_back(*entry);
    }
    entries.push_back(nullptr);
    return entries;
}

} // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                           const ChildOptions& options) {
    auto [nearEnd, farEnd] = socketPair();
    m_channel = std::move(nearEnd);

    // posix_spawn() can change the folder only from glibc 2.29 on, and the one file is built for 2.28.
    std::vector<std::string> command{program};
    if (!options.folder.empty())
        command = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", std::filesystem::absolute(options.folder), program};
    std::vector<char*> argv;
    addPointers(argv, command);
    addPointers(argv, arguments);
    argv.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, farEnd.number(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, farEnd.number(), STDOUT_FILENO);
    if (options.keepsErrors) {
        m_errors = Descriptor(::memfd_create("errors", MFD_CLOEXEC));
        ::posix_spawn_file_actions_adddup2(&actions, m_errors.number(), STDERR_FILENO);
    }

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    if (options.ignoresInterrupt) {
        sigset_t blocked;
        ::sigemptyset(&blocked);
        ::sigaddset(&blocked, SIGINT);
        ::posix_spawnattr_setsigmask(&attributes, &blocked);
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    }

    const int error = ::posix_spawnp(&m_id, argv.front(), &actions, &attributes, argv.data(),
                                     environmentWith(options.environment).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot start " + program.string());
}

// Only the destructor reaps the child, so that its id cannot pass to another process while kill() may be called.
ChildProcess::~ChildProcess() {
    kill();
    while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
    }
    TemporaryFolder::removeThoseOf(m_id);
}

std::string ChildProcess::errors() const {
    constexpr off_t mostBytes = 4096;
    const off_t size = m_errors ? ::lseek(m_errors.number(), 0, SEEK_CUR) : 0;
    std::string text(std::clamp<off_t>(size, 0, mostBytes), '\0');
    text.resize(std::max<ssize_t>(::pread(m_errors.number(), text.data(), text.size(), size - std::ssize(text)), 0));
    return text;
}

std::optional<int> ChildProcess::waitForEnd(std::chrono::milliseconds patience) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (;;) {
        siginfo_t info{};
        if (::waitid(P_PID, m_id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0)
            return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
        if (std::chrono::steady_clock::now() >= deadline)
            return std::nullopt;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void ChildProcess::askToEnd() const { ::kill(m_id, SIGTERM); }

void ChildProcess::kill() const { ::kill(m_id, SIGKILL); }

std::string ChildProcess::describeEnd() const {
    kill();
    siginfo_t info{};
    while (::waitid(P_PID, m_id, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    if (info.si_code == CLD_EXITED)
        return formatted("exited with status {}", info.si_status);
    return formatted("was ended by signal {} ({})", info.si_status, ::strsignal(info.si_status));
}

void endWithParent() { ::prctl(PR_SET_PDEATHSIG, SIGKILL); }

} // namespace kp
