#include "document/text_style.h"

#include "appearance/widgets.h"
#include "syntax/text.h"

#include <QHash>
#include <QStringEncoder>
#include <algorithm>
#include <map>

namespace kp::gui {
namespace {

struct Line {
    std::string_view text;
    std::string_view end;
};

std::vector<Line> linesOf(std::string_view text) {
    const std::vector<std::string_view> texts = splitLines(text);
    std::vector<Line> lines;
    lines.reserve(texts.size());
    for (std::size_t at = 0; at < texts.size(); ++at)
        lines.push_back({texts[at], {texts[at].end(), at + 1 < texts.size() ? texts[at + 1].begin() : text.end()}});
    return lines;
}

std::string_view commonestEnd(const std::vector<Line>& lines) {
    std::map<std::string_view, std::size_t> counts{{"\n", 0}};
    for (const Line& line : lines) {
        if (!line.end.empty())
            ++counts[line.end];
    }
    return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

std::string withLineEndsOf(std::string_view model, std::string_view text) {
    const std::vector<Line> old = linesOf(model);
    std::vector<Line> lines = linesOf(text);
    // Lines that are the same at either end pair off by their place, and those between by their text.
    const std::size_t most = std::min(old.size(), lines.size());
    std::size_t head = 0;
    for (; head < most && old[head].text == lines[head].text; ++head)
        lines[head].end = old[head].end;
    std::size_t tail = 0;
    for (; head + tail < most && old.rbegin()[tail].text == lines.rbegin()[tail].text; ++tail)
        lines.rbegin()[tail].end = old.rbegin()[tail].end;
    std::multimap<std::string_view, std::string_view> between;
    for (std::size_t at = head; at < old.size() - tail; ++at)
        between.emplace(old[at].text, old[at].end);
    for (std::size_t at = head; at < lines.size() - tail; ++at) {
        if (const auto same = between.lower_bound(lines[at].text);
            same != between.end() && same->first == lines[at].text)
            lines[at].end = between.extract(same).mapped();
        else
            lines[at].end = old.size() == lines.size() ? old[at].end : "";
    }

    const std::string_view usual = commonestEnd(old);
    const bool endsOpen = !old.empty() && old.back().end.empty();
    std::string result;
    for (const Line& line : lines) {
        const std::string_view end = line.end.empty() ? usual : line.end;
        result += line.text;
        // After a lone CR, the end of an empty line would be read as part of that one.
        if (&line != &lines.back() || !endsOpen || line.text.empty())
            result += result.ends_with('\r') ? "\r" : end;
    }
    return result;
}

using Encoder = std::optional<std::string> (*)(std::string_view utf8);

template <QStringConverter::Encoding Encoding> std::optional<std::string> asUtf16(std::string_view utf8) {
    QStringEncoder encoder(Encoding);
    return QByteArray(encoder(qt(utf8))).toStdString();
}

std::optional<std::string> asWindows1252(std::string_view utf8) {
    QHash<QChar, char> byteOf;
    for (int byte = 0x80; byte <= 0xFF; ++byte)
        byteOf[qt(decodeText(std::string(1, static_cast<char>(byte)))).front()] = static_cast<char>(byte);
    std::string bytes;
    for (const QChar character : qt(utf8)) {
        if (character.unicode() >= 0x80 && !byteOf.contains(character))
            return std::nullopt;
        bytes += byteOf.value(character, character.toLatin1());
    }
    return bytes;
}

std::optional<std::string> asUtf8(std::string_view utf8) { return std::string(utf8); }

} // namespace

std::string inStyleOf(std::string_view model, std::string_view text) {
    const std::string old = decodeText(model);
    std::string wanted = withLineEndsOf(old, text);
    // The model's encoding is the one that gives its bytes back. Around them may lie a byte-order mark and a Ctrl+Z.
    for (const Encoder encode :
         {asUtf8, asWindows1252, asUtf16<QStringConverter::Utf16LE>, asUtf16<QStringConverter::Utf16BE>}) {
        const std::optional<std::string> oldBytes = encode(old);
        const std::size_t start = oldBytes && old.size() > 1 ? model.find(*oldBytes) : std::string::npos;
        if (start == std::string::npos)
            continue;
        const std::optional<std::string> bytes = encode(wanted);
        if (!bytes)
            break;
        return std::string(model.substr(0, start)).append(*bytes).append(model.substr(start + oldBytes->size()));
    }
    return wanted;
}

} // namespace kp::gui
