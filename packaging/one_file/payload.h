#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kp {

/// The files that pack.py has appended to the launcher; that script describes the format. It throws
/// FileError for a damaged payload, and std::filesystem::filesystem_error for a folder that it cannot write.
class Payload {
public:
    explicit Payload(std::filesystem::path file);

    /// Differs between any two payloads, and can be a folder's name.
    std::string id() const;
    /// Writes the files that are missing or cut short there. So it also completes a start that was interrupted.
    void unpackInto(const std::filesystem::path& folder) const;

private:
    struct Entry {
        std::string path;
        std::size_t offset = 0;
        std::size_t packedSize = 0;
        std::size_t size = 0;
    };

    std::string bytesAt(std::size_t offset, std::size_t count) const;
    std::string contentsOf(const Entry& entry) const;

    std::filesystem::path m_file;
    std::string m_index;
    std::vector<Entry> m_entries;
};

} // namespace kp
