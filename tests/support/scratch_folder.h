#pragma once

#include "platform/files.h"

#include <cstdlib>

namespace kp {

/// A new, empty folder for the length of a test.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string pattern = std::filesystem::temp_directory_path() / "kernelpad-test-XXXXXX";
        if (!::mkdtemp(pattern.data()))
            throw FileError("cannot make " + pattern);
        m_path = pattern;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(m_path, ignored);
    }

    const std::filesystem::path& path() const { return m_path; }
    std::string pathOf(const std::string& name) const { return m_path / name; }
    std::string read(const std::string& name) const { return readFile(m_path / name, 256 << 20); }

    /// Returns the file's path.
    std::string write(const std::string& name, std::string_view bytes) const {
        writeFileAtomically(m_path / name, bytes);
        return pathOf(name);
    }

private:
    std::filesystem::path m_path;
};

} // namespace kp
