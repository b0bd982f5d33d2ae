#include "paste/posted_playground.h"

#include "formats/playground_file.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

/// What ends the block that the line opens; empty where it opens none.
std::string_view closerOf(std::string_view line) {
    if (line.starts_with("```") || line.starts_with("~~~"))
        return line.substr(0, line.find_first_not_of(line[0]));
    return line.starts_with("[code") && line.ends_with(']') ? "[/code]" : "";
}

bool isInComment(std::string_view before) {
    const std::size_t open = before.rfind("/*");
    return open != std::string_view::npos && before.find("*/", open) == std::string_view::npos;
}

} // namespace

std::optional<Paste> postedPlayground(std::string_view text) {
    const std::vector<std::string_view> lines = splitLines(text);
    for (std::size_t open = 0; open < lines.size(); ++open) {
        const std::string_view closer = closerOf(trimmed(lines[open]));
        if (closer.empty() || isInComment(text.substr(0, lines[open].begin() - text.begin())))
            continue;
        std::string block;
        std::size_t close = open + 1;
        for (; close < lines.size() && trimmed(lines[close]) != closer; ++close)
            block.append(lines[close]) += '\n';
        if (PlaygroundText parts = splitPlayground(block); parts.setup) {
            Paste paste{.source = std::move(parts.source), .setupText = std::move(*parts.setup)};
            for (int line = 1; open + line < close; ++line) {
                if (!std::ranges::binary_search(parts.setupLines, line))
                    paste.pastedLines.push_back(static_cast<int>(open) + 1 + line);
            }
            return paste;
        }
        open = close;
    }
    return {};
}

} // namespace kp::paste
