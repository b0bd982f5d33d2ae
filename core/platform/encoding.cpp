#include "platform/encoding.h"

#include <array>
#include <cerrno>
#include <iconv.h>
#include <memory>
#include <system_error>

namespace kp {

std::optional<std::string> convertText(std::string_view bytes, const char* from, const char* to,
                                       std::optional<std::string_view> replacement) {
    iconv_t opened = ::iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
        throw std::system_error(errno, std::generic_category(), std::string("cannot convert text in ") + from);
    const std::unique_ptr<void, int (*)(iconv_t)> closeAtEnd(opened, ::iconv_close);

    std::string text;
    char* next = const_cast<char*>(bytes.data());
    std::array<char, 16384> piece;
    for (std::size_t left = bytes.size(); left > 0;) {
        char* end = piece.data();
        std::size_t room = piece.size();
        const bool isStuck = ::iconv(opened, &next, &left, &end, &room) == SIZE_MAX && errno != E2BIG;
        text.append(piece.data(), end);
        if (!isStuck)
            continue;
        if (!replacement)
            return std::nullopt;
        text += *replacement;
        ++next;
        --left;
    }
    return text;
}

} // namespace kp
