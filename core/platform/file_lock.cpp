#include "platform/file_lock.h"

#include "platform/format.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>

namespace kp {

Descriptor tryLock(const std::filesystem::path& path) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file)
        throw FileError(formatted("cannot write {}: {}", path.string(), std::strerror(errno)));
    // On a file system without locks, everyone has the lock.
    const bool isTaken = ::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    return isTaken ? Descriptor() : std::move(file);
}

} // namespace kp
