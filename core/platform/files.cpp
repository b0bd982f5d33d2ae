#include "platform/files.h"

#include "platform/descriptor.h"
#include "platform/format.h"
#include "platform/large_files.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace kp {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error) {
    throw FileError(formatted("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

using Status = struct stat;

/// Also where the last link leads to no file yet.
fs::path behindLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code error;
    for (int count = 0; count < mostLinks && fs::is_symlink(path, error); ++count)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path;
}

fs::path folderOf(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

std::string pathOf(const Descriptor& file) { return formatted("/proc/self/fd/{}", file.number()); }

/// Nothing where there is no such file yet. Refuses a read-only one, which a rename would replace all the same.
std::optional<Status> statusForWriting(const fs::path& path) {
    std::signal(SIGXFSZ, SIG_IGN); // Else passing `ulimit -f` ends the process.
    Status status{};
    if (::stat(path.c_str(), &status) != 0) {
        if (errno != ENOENT)
            fail("write", path, errno);
        return std::nullopt;
    }
    if ((status.st_mode & 0222) == 0 || ::access(path.c_str(), W_OK) != 0)
        throw FileError(formatted("cannot write {}: it is read-only", path.string()));
    return status;
}

Descriptor openToWrite(const fs::path& path, int flags, const fs::path& nameInErrors) {
    const int number = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
    if (number < 0)
        fail("write", nameInErrors, errno);
    return Descriptor(number);
}

void syncToDisk(const Descriptor& file, const fs::path& path) {
    if (::fsync(file.number()) != 0 && errno != EINVAL)
        fail("write", path, errno);
}

/// As far as the user and the file system allow.
void copyPermissions(const fs::path& from, const Status& status, const Descriptor& to) {
    if (::fchown(to.number(), status.st_uid, status.st_gid) != 0)
        std::ignore = ::fchown(to.number(), -1, status.st_gid);
    ::fchmod(to.number(), status.st_mode & 0777);
    constexpr const char* accessList = "system.posix_acl_access";
    std::array<char, 4096> list{};
    if (const ssize_t size = ::getxattr(from.c_str(), accessList, list.data(), list.size()); size > 0)
        ::fsetxattr(to.number(), accessList, list.data(), size, 0);
}

/// Its folder takes no new file, or a new file could not be given to its owner.
bool cannotBeReplaced(const fs::path& path, const Status& status) {
    const bool keepsOwner = ::geteuid() == 0 || ::geteuid() == status.st_uid;
    return S_ISREG(status.st_mode) && (!keepsOwner || ::access(folderOf(behindLinks(path)).c_str(), W_OK) != 0);
}

/// What makes the file longer goes first, so that a full disk is met before anything old is touched.
void overwrite(const fs::path& path, std::size_t oldSize, std::string_view bytes) {
    const Descriptor file = openToWrite(path, 0, path);
    const auto put = [&](std::size_t from, std::size_t to) {
        return ::lseek(file.number(), static_cast<off_t>(from), SEEK_SET) >= 0 &&
               file.write(std::as_bytes(std::span(bytes)).subspan(from, to - from));
    };
    const std::size_t shared = std::min(oldSize, bytes.size());
    if (!put(shared, bytes.size()) || ::fsync(file.number()) != 0) {
        const int error = errno;
        std::ignore = ::ftruncate(file.number(), static_cast<off_t>(oldSize));
        fail("write", path, error);
    }
    if (!put(0, shared) || ::ftruncate(file.number(), static_cast<off_t>(bytes.size())) != 0)
        fail("write", path, errno);
    syncToDisk(file, path);
}

} // namespace

std::string readFile(const fs::path& path, std::size_t maxBytes) {
    const Descriptor file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        fail("read", path, errno);
    std::string bytes;
    for (std::size_t chunk = 1 << 16;; chunk = bytes.size()) {
        const std::size_t before = bytes.size();
        chunk = std::min(chunk, maxBytes + 1 - before);
        bytes.resize(before + chunk);
        errno = 0;
        const std::size_t count = file.read(std::as_writable_bytes(std::span(bytes)).subspan(before));
        bytes.resize(before + count);
        if (count < chunk && errno != 0 && errno != EINTR)
            fail("read", path, errno);
        if (bytes.size() > maxBytes)
            throw FileError(formatted("cannot read {}: it is larger than {} MiB", path.string(), maxBytes >> 20));
        if (count < chunk)
            return bytes;
    }
}

std::string readFileStart(const fs::path& path, std::size_t count) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        fail("read", path, errno);
    std::string bytes(count, '\0');
    errno = 0;
    bytes.resize(file.read(std::as_writable_bytes(std::span(bytes))));
    if (bytes.size() < count && errno != 0 && errno != EINTR)
        fail("read", path, errno);
    return bytes;
}

FileDraft::FileDraft(fs::path path) : m_path(std::move(path)), m_target(behindLinks(m_path)) {
    const std::optional<Status> old = statusForWriting(m_path);
    if (old && !S_ISREG(old->st_mode)) {
        // A pipe or a device is written to, never replaced.
        m_file = openToWrite(m_path, 0, m_path);
        return;
    }
    // A file without a name leaves nothing behind when the process is killed. Not every file system has them.
    static std::atomic<int> serial;
    m_draft = folderOf(m_target) / formatted(".kernelpad-{}-{}.part", ::getpid(), serial++);
    ::unlink(m_draft.c_str());
    m_file = Descriptor(::open(folderOf(m_target).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    if (!m_file || ::access(pathOf(m_file).c_str(), F_OK) != 0)
        m_file = openToWrite(m_draft, O_CREAT | O_EXCL, m_path);
    if (old)
        copyPermissions(m_target, *old, m_file);
}

FileDraft::~FileDraft() { ::unlink(m_draft.c_str()); }

void FileDraft::append(std::span<const std::byte> bytes) {
    if (!m_file.write(bytes))
        fail("write", m_path, errno);
}

void FileDraft::finish() {
    if (m_draft.empty())
        return;
    syncToDisk(m_file, m_path);
    const bool hasName = ::access(m_draft.c_str(), F_OK) == 0 ||
                         ::linkat(AT_FDCWD, pathOf(m_file).c_str(), AT_FDCWD, m_draft.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!hasName || ::rename(m_draft.c_str(), m_target.c_str()) != 0)
        fail("write", m_path, errno);
    // The file is in place by now, so a folder that cannot be synced is no failure.
    if (const Descriptor folder(::open(folderOf(m_target).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); folder)
        ::fsync(folder.number());
}

void writeFileAtomically(const fs::path& path, std::string_view bytes) {
    if (const std::optional<Status> old = statusForWriting(path); old && cannotBeReplaced(path, *old)) {
        overwrite(path, old->st_size, bytes);
        return;
    }
    FileDraft file(path);
    file.append(bytes);
    file.finish();
}

std::optional<fs::path> pathInside(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    const fs::path root = fs::canonical(folder, error);
    if (error)
        return std::nullopt;
    // The first pass stops at a part that is missing, and so leaves the link in "missing/../link" as it is.
    fs::path path = fs::weakly_canonical(root / name, error);
    if (!error)
        path = fs::weakly_canonical(path, error);
    if (error || std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first != root.end())
        return std::nullopt;
    return path;
}

} // namespace kp
