#include "platform/temporary_folder.h"

#include "platform/files.h"
#include "platform/format.h"
#include "platform/system.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace kp {

namespace {

constexpr std::string_view prefix = "kernelpad-work-";

/// Empty where another process holds the lock, or the folder is not this user's own.
Descriptor lockFolder(const std::filesystem::path& path) {
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    const bool isOurs = folder && ::fstat(folder.number(), &status) == 0 && status.st_uid == ::geteuid();
    return isOurs && ::flock(folder.number(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : Descriptor();
}

std::string parentOfFolders() {
    const std::string chosen = environmentVariable("TMPDIR");
    std::error_code unknown;
    // On a cluster, TMPDIR often names a folder that only the login node has.
    return std::filesystem::is_directory(chosen, unknown) ? chosen : "/tmp";
}

std::string prefixOf(int processId) { return formatted("{}{}-", prefix, processId); }

/// The children of a killed process may hold its lock, or make files, for a moment longer.
void removeOnceLeft(const std::filesystem::path& path) {
    std::error_code error;
    for (int tries = 0; tries < 50 && std::filesystem::exists(path, error); ++tries) {
        if (tries > 0)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (lockFolder(path))
            std::filesystem::remove_all(path, error);
    }
}

void removeAbandoned(const std::filesystem::path& parent) {
    // A folder is not locked in its first moment.
    const auto lately = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1);
    std::error_code error;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(parent, error)) {
        if (entry.path().filename().string().starts_with(prefix) && entry.last_write_time(error) < lately &&
            lockFolder(entry.path()))
            std::filesystem::remove_all(entry.path(), error);
    }
}

} // namespace

TemporaryFolder::TemporaryFolder() {
    const std::string parent = parentOfFolders();
    removeAbandoned(parent);
    std::string name = formatted("{}/{}XXXXXX", parent, prefixOf(::getpid()));
    if (!::mkdtemp(name.data()))
        throw FileError(formatted("cannot make a temporary folder in {}: {}", parent, std::strerror(errno)));
    m_path = name;
    m_lock = lockFolder(m_path);
}

void TemporaryFolder::removeThoseOf(int processId) {
    const std::string own = prefixOf(processId);
    std::error_code error;
    for (std::filesystem::directory_iterator at(parentOfFolders(), error), end; !error && at != end;
         at.increment(error)) {
        if (at->path().filename().string().starts_with(own))
            removeOnceLeft(at->path());
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace kp
