#include "formats/playground_file.h"

#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::string_view marker = "//|";

/// For the line that opens the set-up, what every line of the set-up starts with. A forum may have indented them all.
std::optional<std::string_view> setupPrefix(std::string_view line) {
    const std::size_t at = line.find_first_not_of(" \t");
    if (at == std::string_view::npos || !line.substr(at).starts_with(marker))
        return std::nullopt;
    const std::string_view rest = trimmed(line.substr(at + marker.size()));
    constexpr std::string_view key = "format";
    if (!rest.starts_with(key) || !trimmed(rest.substr(key.size())).starts_with('='))
        return std::nullopt;
    return line.substr(0, at + marker.size());
}

/// A web page indents with no-break spaces, which TOML refuses. Those in the set-up's strings stay.
std::string withPlainSpacesInSetup(std::string text) {
    constexpr std::string_view noBreakSpace = "\u00A0";
    if (text.find(noBreakSpace) == std::string::npos)
        return text;
    std::string plain;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        std::string mended;
        char quote = 0;
        for (std::size_t at = 0; at < line.size(); ++at) {
            const bool isReplaced = !quote && line.substr(at).starts_with(noBreakSpace);
            mended += isReplaced ? ' ' : line[at];
            if (isReplaced)
                at += noBreakSpace.size() - 1;
            else if (line[at] == '"' || line[at] == '\'')
                quote = !quote ? line[at] : quote == line[at] && line[at - 1] != '\\' ? '\0' : quote;
        }
        plain += trimmed(mended).starts_with(marker) ? mended : line;
    }
    return plain;
}

std::string_view withoutFinalNewlines(std::string_view text) { return text.substr(0, text.find_last_not_of('\n') + 1); }

} // namespace

PlaygroundText splitPlayground(std::string_view fileBytes) {
    if (fileBytes.size() > maxPlaygroundBytes)
        throw InputError(
            formatted("a playground can hold {} MiB; put large data into a .npy file", maxPlaygroundBytes >> 20));
    const std::string text = withPlainSpacesInSetup(decodeText(fileBytes));
    PlaygroundText parts{.crlf = text.find("\r\n") != std::string::npos};
    std::optional<std::string_view> prefix;
    int number = 0;
    for (std::string_view line : splitLines(text)) {
        ++number;
        if (!prefix && setupPrefix(line)) {
            prefix = setupPrefix(line);
            parts.setup.emplace();
        }
        if (prefix && line.starts_with(*prefix)) {
            line.remove_prefix(prefix->size());
            parts.setup->append(line.substr(line.starts_with(' '))) += '\n';
            parts.setupLines.push_back(number);
        } else {
            parts.source.append(line) += '\n';
            parts.sourceInPlace += line;
        }
        parts.sourceInPlace += '\n';
    }
    if (parts.setup && parts.source.ends_with("\n\n"))
        parts.source.resize(withoutFinalNewlines(parts.source).size() + 1);
    return parts;
}

std::string joinPlayground(std::string_view source, std::string_view setupToml, bool crlf) {
    const std::string_view end = crlf ? "\r\n" : "\n";
    std::string text;
    for (const std::string_view line : splitLines(withoutFinalNewlines(source)))
        text.append(line) += end;
    if (!text.empty())
        text += end;
    std::vector<std::string> lines;
    for (const std::string_view line : splitLines(setupToml))
        lines.push_back(formatted("{}{}{}", marker, line.empty() ? "" : " ", line));
    // Whatever stood above `format` would be read back as source.
    if (const auto first =
            std::ranges::find_if(lines, [](const std::string& line) { return setupPrefix(line).has_value(); });
        first != lines.end())
        std::rotate(lines.begin(), first, first + 1);
    else if (!lines.empty())
        lines.insert(lines.begin(), formatted("{} format = {}", marker, playgroundFormat));
    for (const std::string& line : lines)
        text.append(line) += end;
    return text;
}

int ParsedSetup::lineOf(std::string_view field) const {
    for (std::string path(field); !path.empty();) {
        if (const auto found = fieldLines.find(path); found != fieldLines.end())
            return found->second;
        const std::size_t dot = path.rfind('.');
        path.resize(dot == std::string::npos ? 0 : dot);
    }
    return 0;
}

} // namespace kp
