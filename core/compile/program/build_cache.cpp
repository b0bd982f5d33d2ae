#include "compile/program/build_cache.h"

#include "platform/files.h"
#include "platform/format.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::uintmax_t mostBytes = 512 << 20;

void trim(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        entries.emplace_back(entry.last_write_time(error), entry);
    std::ranges::sort(entries, std::greater());
    std::uintmax_t bytes = 0;
    for (const auto& [time, entry] : entries) {
        const std::uintmax_t size = entry.file_size(error);
        if (bytes += error ? 0 : size; bytes > mostBytes)
            fs::remove(entry.path(), error);
    }
}

} // namespace

BuildCache::BuildCache(std::string key)
    : m_key(std::move(key)),
      m_file(userCacheFolder() / "builds" / formatted("{:016x}", std::hash<std::string>()(m_key))) {}

// An entry is its key, then a count and the parts, each behind a line with its length.
std::optional<BuildCache::Parts> BuildCache::load() const {
    std::string bytes;
    try {
        bytes = readFile(m_file, mostBytes);
    } catch (const FileError&) {
        return std::nullopt;
    }
    if (!bytes.starts_with(m_key))
        return std::nullopt;
    std::string_view rest = std::string_view(bytes).substr(m_key.size());
    const auto takeNumber = [&rest] {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        return parseInteger(line).value_or(-1);
    };
    Parts parts;
    const std::int64_t count = takeNumber();
    while (std::ssize(parts) < count) {
        const std::int64_t length = takeNumber();
        if (length < 0 || length > std::ssize(rest))
            return std::nullopt;
        parts.emplace_back(rest.substr(0, length));
        rest.remove_prefix(length);
    }
    if (count < 1 || !rest.empty())
        return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(m_file, fs::file_time_type::clock::now(), ignored);
    return parts;
}

void BuildCache::store(const Parts& parts) const {
    std::string bytes = formatted("{}{}\n", m_key, parts.size());
    for (const std::string& part : parts)
        bytes.append(formatted("{}\n", part.size())).append(part);
    std::error_code error;
    fs::create_directories(m_file.parent_path(), error);
    // The entries hold the user's sources.
    fs::permissions(m_file.parent_path(), fs::perms::owner_all, error);
    try {
        if (!error)
            writeFileAtomically(m_file, bytes);
    } catch (const FileError&) {
        return;
    }
    trim(m_file.parent_path());
}

} // namespace kp
