#include "formats/loaded_playground.h"

#include "platform/files.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// A syntax error can lie just past the set-up's last line.
int fileLine(const PlaygroundText& text, int setupLine) {
    if (setupLine <= 0 || text.setupLines.empty())
        return 0;
    return text.setupLines[std::min<std::size_t>(setupLine, text.setupLines.size()) - 1];
}

} // namespace

void LoadedPlayground::locate(Finding& finding) const {
    if (finding.line == 0)
        finding.line = fileLine(text, parsed.lineOf(finding.field));
}

std::string readTextFile(const std::filesystem::path& path) {
    try {
        return decodeText(readFile(path, maxPlaygroundBytes));
    } catch (const InputError& error) {
        throw FileError(formatted("cannot read {}: {}", path.string(), error.what()));
    }
}

LoadedPlayground loadPlayground(const std::filesystem::path& path) { return playgroundOf(readTextFile(path), path); }

LoadedPlayground playgroundOf(std::string_view text, const std::filesystem::path& path) {
    LoadedPlayground loaded{.text = splitPlayground(text)};
    if (path != "-")
        loaded.folder = std::filesystem::absolute(path).parent_path();
    if (!loaded.text.setup)
        return loaded;
    loaded.parsed = parseSetup(*loaded.text.setup);
    for (Finding& finding : loaded.parsed.findings)
        finding.line = fileLine(loaded.text, finding.line);
    return loaded;
}

} // namespace kp
