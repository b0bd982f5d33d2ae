#include "platform/confinement.h"

#include "platform/format.h"
#include "platform/system_call_filter.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace kp {

namespace fs = std::filesystem;

namespace {

// Those that are newer than the headers of Debian 12, with the version of Landlock that brought them.
constexpr std::uint64_t mayMoveBetweenFolders = 1 << 13; // 2
constexpr std::uint64_t mayTruncate = 1 << 14;           // 3

constexpr std::uint64_t mayRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t mayExecute = mayRead | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t mayWrite = mayRead | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                                   LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                   LANDLOCK_ACCESS_FS_REMOVE_DIR | mayMoveBetweenFolders | mayTruncate;
constexpr std::uint64_t rightsOfFiles =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_EXECUTE | mayTruncate;
constexpr rlim_t mostOpenFiles = 256;

long landlockVersion() { return ::syscall(__NR_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

[[noreturn]] void fail(const std::string& what, int error = errno) {
    throw std::system_error(error, std::generic_category(), what);
}

/// The files that a process may reach. Every right that this kernel knows is withheld unless a rule gives it.
class FileRules {
public:
    explicit FileRules(const Confinement& confinement) {
        const long version = landlockVersion();
        m_known = (version >= 3 ? mayTruncate << 1 : version == 2 ? mayTruncate : mayMoveBetweenFolders) - 1;
        const landlock_ruleset_attr handled{.handled_access_fs = m_known};
        m_rules = Descriptor(static_cast<int>(::syscall(__NR_landlock_create_ruleset, &handled, sizeof handled, 0)));
        if (!m_rules)
            fail("cannot use Landlock");
        for (const fs::path& path : confinement.readable)
            allow(path.c_str(), mayRead);
        for (const fs::path& path : confinement.executable)
            allow(path.c_str(), mayExecute);
        for (const fs::path& path : confinement.writable)
            allow(path.c_str(), mayWrite);
    }

    // These two are safe between fork and exec.
    void allow(const char* path, std::uint64_t rights) const {
        const Descriptor place(::open(path, O_PATH | O_CLOEXEC));
        struct stat status{};
        if (!place || ::fstat(place.number(), &status) != 0)
            return;
        const landlock_path_beneath_attr rule{.allowed_access = rights & m_known &
                                                                (S_ISDIR(status.st_mode) ? m_known : rightsOfFiles),
                                              .parent_fd = place.number()};
        ::syscall(__NR_landlock_add_rule, m_rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    bool enforce() const { return ::syscall(__NR_landlock_restrict_self, m_rules.number(), 0) == 0; }

private:
    std::uint64_t m_known = 0;
    Descriptor m_rules;
};

std::vector<char*> pointersTo(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words)
        pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

/// A limit that is lower already stays.
bool limit(int resource, rlim_t most, bool mayBeRaised = false) {
    rlimit now{};
    ::getrlimit(resource, &now);
    now.rlim_cur = std::min(most, now.rlim_max);
    now.rlim_max = mayBeRaised ? now.rlim_max : now.rlim_cur;
    return ::setrlimit(resource, &now) == 0;
}

bool applyLimits(const Confinement& confinement) {
    const auto orAny = [](std::int64_t most) { return most > 0 ? static_cast<rlim_t>(most) : RLIM_INFINITY; };
    // A limit of 1 byte on core files also keeps the system from handing a crash to a reporting program.
    return limit(RLIMIT_CORE, 1) && limit(RLIMIT_FSIZE, confinement.fileBytes) &&
           limit(RLIMIT_STACK, confinement.stackBytes, true) &&
           limit(RLIMIT_AS, orAny(confinement.addressSpaceBytes)) &&
           limit(RLIMIT_CPU, orAny(confinement.processorSeconds)) && limit(RLIMIT_NOFILE, mostOpenFiles);
}

/// Root's powers would reach past the limits. With no_new_privs set, exec cannot give them back.
bool dropCapabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2]{};
    return ::syscall(SYS_capset, &header, none) == 0;
}

/// Gives `numbers` the places 0, 1, 2 and so on, and has all others closed by exec. They must lie above those places.
bool arrangeDescriptors(std::span<const Descriptor> numbers) {
    constexpr unsigned closeAtExec = 4;
    for (int place = 0; place < std::ssize(numbers); ++place) {
        if (::dup2(numbers[place].number(), place) < 0)
            return false;
    }
    return ::syscall(__NR_close_range, numbers.size(), ~0U, closeAtExec) == 0;
}

void resetSignals() {
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < NSIG; ++number)
        std::signal(number, SIG_DFL);
}

std::int64_t numberIn(const std::string& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key))
            return std::strtoll(line.c_str() + key.size(), nullptr, 10);
    }
    return 0;
}

} // namespace

std::string whyCannotConfine() {
    if (landlockVersion() < 1)
        return "This system has no Landlock, with which Kernelpad keeps a program away from your files. It needs Linux "
               "5.13 or later, with landlock among the kernel's security modules (the boot option lsm=).";
    if (::prctl(PR_GET_SECCOMP) < 0)
        return "This system has no seccomp, with which Kernelpad keeps a program away from the network.";
    return {};
}

std::vector<fs::path> systemLibraries() {
    std::vector<fs::path> places{"/etc/ld.so.cache", "/lib64", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64"};
    std::error_code error;
    // Not their debug data, which would take the sanitizer a tenth of a second to read.
    for (const char* folder : {"/usr/lib", "/lib"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
            const std::string name = entry.path().filename();
            if (name.find(".so") != std::string::npos || name.find("-linux-") != std::string::npos)
                places.push_back(entry.path());
        }
    }
    return places;
}

ConfinedProcess::ConfinedProcess(const fs::path& program, const std::vector<std::string>& arguments,
                                 const Confinement& confinement) {
    // Another thread may hold a lock as this one forks, so all that allocates is done first.
    const FileRules files(confinement);
    SystemCallFilter calls(confinement.startsProcesses);
    std::vector<std::string> words{program};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const std::vector<char*> argv = pointersTo(words);
    const std::vector<char*> environment = pointersTo(confinement.environment);
    const auto lifted = [&](int number) {
        return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, static_cast<int>(confinement.descriptors.size())));
    };
    std::vector<Descriptor> descriptors;
    descriptors.reserve(confinement.descriptors.size());
    for (const int number : confinement.descriptors)
        descriptors.push_back(lifted(number));
    int ends[2] = {-1, -1};
    if (::pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot start " + program.string());
    const Descriptor hearsOfFailure(ends[0]);
    Descriptor tellsOfFailure = lifted(Descriptor(ends[1]).number());

    m_id = ::fork();
    if (m_id < 0)
        fail("cannot start " + program.string());
    if (m_id == 0) {
        resetSignals();
        // AddressSanitizer reads these of its own process.
        for (const char* own : {"/proc/self/maps", "/proc/self/environ", "/proc/self/cmdline"})
            files.allow(own, mayRead);
        if (confinement.hasFixedAddresses)
            ::personality(ADDR_NO_RANDOMIZE | ADDR_COMPAT_LAYOUT);
        if (::setsid() >= 0 && ::chdir(confinement.folder.c_str()) == 0 &&
            ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && dropCapabilities() &&
            ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && files.enforce() && arrangeDescriptors(descriptors) &&
            applyLimits(confinement) && calls.install())
            ::execve(program.c_str(), argv.data(), environment.data());
        const int error = errno;
        std::ignore = ::write(tellsOfFailure.number(), &error, sizeof error);
        ::_exit(127);
    }
    tellsOfFailure = Descriptor();
    if (int error = 0; hearsOfFailure.read(std::as_writable_bytes(std::span(&error, 1))) > 0) {
        ::waitpid(m_id, nullptr, 0);
        fail("cannot start " + program.string() + " confined", error);
    }
}

// Only the destructor reaps the child, so that its id cannot pass to another process while kill() may be called.
ConfinedProcess::~ConfinedProcess() {
    kill();
    while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::optional<ConfinedProcess::End> ConfinedProcess::end() const {
    siginfo_t info{};
    if (::waitid(P_PID, m_id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0)
        return std::nullopt;
    return info.si_code == CLD_EXITED ? End{.status = info.si_status} : End{.signal = info.si_status};
}

ConfinedProcess::Usage ConfinedProcess::usage() const {
    const std::string status = formatted("/proc/{}/status", m_id);
    return {.residentBytes = 1024 * (numberIn(status, "RssAnon:") + numberIn(status, "RssShmem:") +
                                     numberIn(status, "VmPTE:") + numberIn(status, "VmSwap:")),
            .threads = numberIn(status, "Threads:"),
            .writtenBytes = numberIn(formatted("/proc/{}/io", m_id), "wchar:")};
}

// It leads a process group, which none of its children can leave.
void ConfinedProcess::kill() const { ::kill(-m_id, SIGKILL); }
void ConfinedProcess::askWhereItIs() const { ::kill(m_id, SIGUSR2); }
void ConfinedProcess::suspend() const { ::kill(m_id, SIGSTOP); }
void ConfinedProcess::resume() const { ::kill(m_id, SIGCONT); }

} // namespace kp
