#include "syntax/text.h"

#include "model/finding.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace kp {

namespace {

void appendUtf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xFF80 >> trailing) | (code >> 6 * trailing));
    for (int k = trailing - 1; k >= 0; --k)
        text += static_cast<char>(0x80 | (code >> 6 * k & 0x3F));
}

/// The length of the valid UTF-8 sequence that `text` starts with, or 0.
std::size_t sequenceLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = std::countl_one(lead);
    if (length == 0)
        return 1;
    if (length == 1 || length > 4 || length > text.size())
        return 0;
    char32_t code = lead & (0x7F >> length);
    for (const char c : text.substr(1, length - 1)) {
        if ((c & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c & 0x3F);
    }
    constexpr char32_t smallest[] = {0x80, 0x800, 0x10000};
    return code >= smallest[length - 2] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

bool isUtf8(std::string_view text) {
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
        length = sequenceLength(text);
        if (length == 0)
            return false;
    }
    return true;
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        return static_cast<unsigned char>(bytes[at + !bigEndian]) << 8 |
               static_cast<unsigned char>(bytes[at + bigEndian]);
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        appendUtf8(text, code >> 11 == 0x1B ? 0xFFFD : code);
    }
    return text;
}

std::string fromWindows1252(std::string_view bytes) {
    constexpr std::u32string_view from80 = U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
    std::string text;
    for (const unsigned char c : bytes)
        appendUtf8(text, c >= 0x80 && c < 0xA0 ? from80[c - 0x80] : c);
    return text;
}

template <class T, class... Base> std::optional<T> parseWhole(std::string_view text, Base... base) {
    T value{};
    const char* begin = text.data();
    const char* end = begin + text.size();
    const auto result = std::from_chars(begin, end, value, base...);
    return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

} // namespace

std::string decodeText(std::string_view bytes) {
    const bool pairs = bytes.size() >= 2 && bytes.size() % 2 == 0;
    std::string text;
    if (bytes.starts_with("\xFF\xFE") || (pairs && bytes[0] != 0 && bytes[1] == 0))
        text = fromUtf16(bytes, false);
    else if (bytes.starts_with("\xFE\xFF") || (pairs && bytes[0] == 0 && bytes[1] != 0))
        text = fromUtf16(bytes, true);
    else
        text = isUtf8(bytes) ? std::string(bytes) : fromWindows1252(bytes);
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
    std::string safe;
    safe.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = sequenceLength(text);
        const auto lead = static_cast<unsigned char>(text[0]);
        const bool control = (lead < 0x20 && lead != '\n' && lead != '\t') || lead == 0x7F ||
                             (length == 2 && lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0);
        safe += length == 0 || control ? "\uFFFD" : text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

} // namespace kp
