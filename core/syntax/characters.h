#pragma once

#include <algorithm>
#include <string>

namespace kp {

// Unlike those of <cctype>, these know only ASCII, whatever the locale, and take any char.
constexpr bool isLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '_'; }

/// Whether the word has no small letter, as the name of a macro.
inline bool isCapitals(std::string_view word) {
    return std::ranges::none_of(word, [](char c) { return (c >= 'a' && c <= 'z') || (c & 0x80); });
}

inline std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        c = isLetter(c) ? static_cast<char>(c | 0x20) : c;
    return lower;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

} // namespace kp
