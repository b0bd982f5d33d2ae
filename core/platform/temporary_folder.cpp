#include "platform/temporary_folder.h"

#include "platform/files.h"
#include "platform/format.h"
#include "platform/system.h"

#include <cstring>

namespace kp {

TemporaryFolder::TemporaryFolder() {
    const std::string chosen = environmentVariable("TMPDIR");
    std::error_code unknown;
    // On a cluster, TMPDIR often names a folder that only the login node has.
    const std::string parent = std::filesystem::is_directory(chosen, unknown) ? chosen : "/tmp";
    std::string name = parent + "/kernelpad-XXXXXX";
    if (!::mkdtemp(name.data()))
        throw FileError(formatted("cannot make a temporary folder in {}: {}", parent, std::strerror(errno)));
    m_path = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace kp
