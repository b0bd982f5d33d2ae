#pragma once

#include <string>
#include <vector>

namespace kp {

/// From now on, a file that lies in none of `folders` does not exist for the loaded library at `path` when it opens
/// one. That holds for one library in a process, and is no defence against the library itself. Throws LibraryError.
///
/// Landlock would do this for the compiling thread, as it does for nvcc. But kernels also compile where there is no
/// Landlock, as in gVisor and on Linux before 5.13, and must not be able to include any file there either.
void confineLibrary(const std::string& path, std::vector<std::string> folders);

} // namespace kp
