#include "worker/remote/program_inputs.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <set>

namespace kp::worker {

namespace fs = std::filesystem;

namespace {

using Entry = host::ReadableFolder::Entry;

constexpr std::int64_t mostFolderBytes = 64 << 20;

std::int64_t bytesOf(std::span<const Entry> entries) {
    std::int64_t bytes = 0;
    for (const Entry& entry : entries) {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(entry.file, error);
        bytes += error ? 0 : static_cast<std::int64_t>(size);
    }
    return bytes;
}

/// Every text that the program has from its user, as a path.
std::set<fs::path> possibleNames(const RunRequest& request) {
    std::set<fs::path> names;
    const auto add = [&](const std::string& text) {
        const fs::path path = fs::path(text).lexically_normal();
        // "frames/" and "frames/%d.ppm" stand for all that is in that folder.
        const bool isOpenEnded = !path.has_filename() || path.filename().string().find('%') != std::string::npos;
        names.insert(isOpenEnded ? path.parent_path() : path);
    };
    add(request.setup.input);
    for (const std::string& argument : request.setup.arguments) {
        add(argument);
        add(argument.substr(argument.find('=') + 1)); // --input=cat.ppm
    }
    for (const SourceFile& file : request.program.files) {
        for (const Token& token : lex(file.text)) {
            if (token.kind == Token::Kind::String && token.text.size() > 2)
                add(std::string(token.text.substr(1, token.text.size() - 2)));
        }
    }
    return names;
}

bool isAtOrBelowAny(fs::path path, const std::set<fs::path>& names) {
    while (!path.empty() && !names.contains(path))
        path = path.parent_path();
    return !path.empty();
}

} // namespace

ProgramInputs findProgramInputs(const RunRequest& request) {
    host::ReadableFolder folder(request.folder);
    std::ranges::sort(folder.entries, {}, &Entry::name);
    if (!folder.isCommonPlace && bytesOf(folder.entries) <= mostFolderBytes)
        return {std::move(folder.entries)};
    const std::set<fs::path> names = possibleNames(request);
    // Empty folders cost nothing, and the program may write into them.
    std::erase_if(folder.entries,
                  [&](const Entry& entry) { return !entry.file.empty() && !isAtOrBelowAny(entry.name, names); });
    return {
        std::move(folder.entries),
        formatted("The source's folder {}, so the remote machine got only the files that the program's arguments or "
                  "its source name.",
                  folder.isCommonPlace ? "is not its own" : "holds more than " + formatBytes(mostFolderBytes))};
}

} // namespace kp::worker
