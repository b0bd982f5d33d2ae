#include "payload.h"

#include "platform/files.h"
#include "platform/format.h"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <unistd.h>
#include <zstd.h>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view trailerMark = "kernelpad index ";
constexpr std::size_t trailerSize = trailerMark.size() + 16;

[[noreturn]] void refuseDamaged(const fs::path& file) {
    throw FileError(formatted("{} is incomplete or damaged. Download it again.", file.string()));
}

/// Syncing each file would take seconds on a slow disk, and one that a crash cuts short is written again anyway.
void writeUnsynced(const fs::path& path, std::string_view bytes) {
    const fs::path draft = formatted("{}.{}.part", path.string(), ::getpid());
    std::ofstream file(draft, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) {
        const std::error_code cause(errno, std::generic_category());
        std::remove(draft.c_str());
        throw fs::filesystem_error("cannot write", path, cause);
    }
    fs::rename(draft, path);
}

} // namespace

Payload::Payload(fs::path file) : m_file(std::move(file)) {
    const std::size_t end = fs::file_size(m_file) - trailerSize;
    const std::string trailer = bytesAt(end, trailerSize);
    std::size_t start = 0;
    if (!trailer.starts_with(trailerMark) || !(std::istringstream(trailer.substr(trailerMark.size())) >> start) ||
        start >= end)
        refuseDamaged(m_file);
    m_index = bytesAt(start, end - start);
    std::istringstream lines(m_index);
    std::string digest;
    for (Entry entry; lines >> digest >> entry.offset >> entry.packedSize >> entry.size >> std::quoted(entry.path);)
        m_entries.push_back(entry);
    if (!lines.eof())
        refuseDamaged(m_file);
}

std::string Payload::id() const { return formatted("{:016x}", std::hash<std::string>()(m_index)); }

void Payload::unpackInto(const fs::path& folder) const {
    constexpr fs::perms executable = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
    for (const Entry& entry : m_entries) {
        const fs::path path = folder / entry.path;
        if (std::error_code missing; fs::file_size(path, missing) != entry.size) {
            fs::create_directories(path.parent_path());
            writeUnsynced(path, contentsOf(entry));
        }
        if (entry.path.starts_with("bin/") && (fs::status(path).permissions() & executable) == fs::perms::none)
            fs::permissions(path, executable, fs::perm_options::add);
    }
}

std::string Payload::bytesAt(std::size_t offset, std::size_t count) const {
    std::ifstream file(m_file, std::ios::binary);
    std::string bytes(count, '\0');
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)))
        refuseDamaged(m_file);
    return bytes;
}

std::string Payload::contentsOf(const Entry& entry) const {
    const std::string packed = bytesAt(entry.offset, entry.packedSize);
    std::string contents(entry.size, '\0');
    // This also tests the frame's checksum.
    if (ZSTD_decompress(contents.data(), contents.size(), packed.data(), packed.size()) != entry.size)
        refuseDamaged(m_file);
    return contents;
}

} // namespace kp
