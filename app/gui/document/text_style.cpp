#include "document/text_style.h"

#include "platform/encoding.h"
#include "syntax/text.h"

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

} // namespace

std::string inStyleOf(std::string_view model, std::string_view text) {
    const std::string old = decodeText(model);
    std::string wanted = withLineEndsOf(old, text);
    const char* encoding = encodingOf(model);
    const std::optional<std::string> bytes = convertText(wanted, "UTF-8", encoding);
    if (!bytes || old.size() < 2)
        return wanted;
    // Around the model's text may lie a byte-order mark and a Ctrl+Z.
    const std::string oldBytes = convertText(old, "UTF-8", encoding).value();
    const std::size_t start = model.find(oldBytes);
    return std::string(model.substr(0, start)).append(*bytes).append(model.substr(start + oldBytes.size()));
}

} // namespace kp::gui
