#pragma once

#include <string>
#include <vector>

namespace kp {

/// From now on, a file that lies in none of `folders` does not exist for the loaded library at `path` when it opens
/// one. That holds for one library in a process, and is no defence against the library itself. Throws LibraryError.
void confineLibrary(const std::string& path, std::vector<std::string> folders);

} // namespace kp
