#pragma once

#include "platform/descriptor.h"
#include "platform/files.h"

namespace kp {

/// Locks a file, which is made if need be, until the result is closed or the process ends in whatever way. The result
/// is empty where another holds the lock. Throws FileError.
Descriptor tryLock(const std::filesystem::path& path);

} // namespace kp
