#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kp {

constexpr std::size_t npos = std::string_view::npos;

/// That of a text file, by the name that convertText() has for it.
const char* encodingOf(std::string_view bytes);
/// UTF-8 without a byte-order mark, from UTF-8, UTF-16 or Windows-1252. Throws InputError for binary data.
std::string decodeText(std::string_view bytes);

/// Lines without their ends, which are "\n", "\r\n" or "\r". A last line end starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);

using Words = std::initializer_list<std::string_view>;
bool isOneOf(std::string_view word, Words words);

std::string_view trimmed(std::string_view text);

/// The whole of `text` as a number, whatever the locale.
std::optional<double> parseReal(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text, int base = 10);

/// Replaces what could steer a terminal, and bytes that are no UTF-8, by U+FFFD. Tabs and newlines stay.
std::string printable(std::string_view text);

} // namespace kp
