#include "syntax/text.h"

#include "model/finding.h"
#include "platform/encoding.h"

#include <algorithm>
#include <charconv>

namespace kp {

namespace {

template <class T, class... Base> std::optional<T> parseWhole(std::string_view text, Base... base) {
    T value{};
    const char* begin = text.data();
    const char* end = begin + text.size();
    const auto result = std::from_chars(begin, end, value, base...);
    return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

} // namespace

const char* encodingOf(std::string_view bytes) {
    // Source and data begin with ASCII, which in UTF-16 has a zero for its other byte.
    const bool hasPairs = bytes.size() >= 2 && bytes.size() % 2 == 0;
    if (bytes.starts_with("\xFF\xFE") || (hasPairs && bytes[0] != 0 && bytes[1] == 0))
        return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF") || (hasPairs && bytes[0] == 0 && bytes[1] != 0))
        return "UTF-16BE";
    for (const char* encoding : {"UTF-8", "CP1252"}) {
        if (convertText(bytes, encoding, "UTF-8"))
            return encoding;
    }
    // It has a character for every byte, so comments in any other encoding are saved as they came.
    return "ISO-8859-1";
}

std::string decodeText(std::string_view bytes) {
    std::optional<std::string> converted = convertText(bytes, encodingOf(bytes), "UTF-8");
    if (!converted)
        throw InputError("this is not a text file: it begins as UTF-16 does, but is cut short or damaged");
    std::string text = std::move(*converted);
    if (text.find('\0') != std::string::npos)
        throw InputError("this is not a text file: it holds zero bytes");
    std::size_t start = 0;
    while (std::string_view(text).substr(start).starts_with("\uFEFF"))
        start += 3;
    text.erase(0, start);
    // DOS ends a text file with Ctrl+Z.
    if (text.ends_with('\x1A'))
        text.pop_back();
    return text;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end =
            std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
        // "\r\r\n" is what Python's csv module writes on Windows.
        const std::size_t ending = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
        text.remove_prefix(std::min(ending, text.size()));
    }
    return lines;
}

bool isOneOf(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const std::size_t first = text.find_first_not_of(space);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(space) + 1 - first);
}

std::optional<double> parseReal(std::string_view text) { return parseWhole<double>(text); }

std::optional<std::int64_t> parseInteger(std::string_view text, int base) {
    return parseWhole<std::int64_t>(text, base);
}

std::string printable(std::string_view text) {
    constexpr std::string_view replacement = "\uFFFD";
    const std::string valid = *convertText(text, "UTF-8", "UTF-8", replacement);
    std::string safe;
    safe.reserve(valid.size());
    for (std::size_t at = 0; at < valid.size(); ++at) {
        const auto byte = static_cast<unsigned char>(valid[at]);
        const bool isAsciiControl = (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F;
        // U+0080 to U+009F, of two bytes each.
        const bool isLatinControl = byte == 0xC2 && static_cast<unsigned char>(valid[at + 1]) < 0xA0;
        safe += isAsciiControl || isLatinControl ? replacement : std::string_view(&valid[at], 1);
        at += isLatinControl ? 1 : 0;
    }
    return safe;
}

} // namespace kp
