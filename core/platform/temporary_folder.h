#pragma once

#include "platform/descriptor.h"

#include <filesystem>

namespace kp {

/// A new folder that only this user can enter. It is removed with the object, with all that it holds. Those of a
/// process that was killed are removed by its parent, or else when a later one is made.
class TemporaryFolder {
public:
    /// Throws FileError.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return m_path; }

    /// For a child that has just ended.
    static void removeThoseOf(int processId);

private:
    std::filesystem::path m_path;
    Descriptor m_lock;
};

} // namespace kp
