#pragma once

#include <filesystem>

namespace kp {

/// A new folder that only this user can enter. It is removed with the object, with all that it holds.
class TemporaryFolder {
public:
    /// Throws FileError.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

} // namespace kp
