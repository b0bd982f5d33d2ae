#include "formats/base64.h"

#include <cstdint>

namespace kp {

namespace {

constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

} // namespace

std::string toBase64(std::string_view bytes) {
    constexpr std::size_t bytesOfLine = 75;
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t k = 0; k < group.size(); ++k)
            bits |= static_cast<unsigned char>(group[k]) << (16 - 8 * k);
        for (std::size_t k = 0; k < 4; ++k)
            text += k <= group.size() ? base64Digits[bits >> (18 - 6 * k) & 63] : '=';
        if ((at + 3) % bytesOfLine == 0 || at + 3 >= bytes.size())
            text += '\n';
    }
    return text;
}

std::optional<std::string> fromBase64(std::string_view text) {
    std::string bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char letter : text) {
        if (letter == '\n' || letter == ' ' || letter == '\t' || letter == '=')
            continue;
        const std::size_t digit = base64Digits.find(letter);
        if (digit == std::string_view::npos)
            return std::nullopt;
        bits = bits << 6 | digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes += static_cast<char>(bits >> count);
        }
    }
    return bytes;
}

} // namespace kp
