#include "sim/printed_text.h"

#include "syntax/text.h"

#include <algorithm>
#include <cstdio>

namespace kp::sim {

namespace {

constexpr int widestField = 4096;

/// The flags, width and precision, with each * filled in and no number beyond reason.
std::string shapeOf(std::string_view start, PrintedArguments& arguments) {
    std::string shape;
    for (std::size_t at = 0; at < start.size(); ++at) {
        if (start[at] == '*') {
            shape += std::to_string(std::clamp(arguments.nextInt(), -widestField, widestField));
        } else if (start[at] >= '1' && start[at] <= '9') {
            int number = 0;
            for (; at < start.size() && std::isdigit(start[at]); ++at)
                number = std::min(10 * number + start[at] - '0', widestField);
            shape += std::to_string(number);
            --at;
        } else if (!std::isalpha(start[at])) {
            shape += start[at];
        }
    }
    return shape;
}

template <class T> std::string printed(const std::string& conversion, T value) {
    std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), ' ');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
}

std::string converted(std::string_view start, char letter, PrintedArguments& arguments) {
    std::string whole = std::string(start) + letter;
    if (start.find(".*") != std::string_view::npos || start.ends_with("hh") ||
        start.find_first_of("jztL") != std::string_view::npos)
        arguments.warnOf(whole);
    const std::string shape = shapeOf(start, arguments);
    const auto isOneOf = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (isOneOf("diouxX") && start.find_first_of("ljzt") != std::string_view::npos)
        return printed(shape + "ll" + letter, arguments.nextLong());
    if (isOneOf("diouxXc")) {
        const char* size = letter == 'c' ? "" : start.ends_with("hh") ? "hh" : start.ends_with('h') ? "h" : "";
        return printed(shape + size + letter, arguments.nextInt());
    }
    if (isOneOf("fFeEgGaA"))
        return printed(shape + letter, arguments.nextReal());
    if (letter == 'p')
        return printed(shape + letter, std::bit_cast<const void*>(arguments.nextLong()));
    if (letter == 's') {
        const Address address = arguments.nextLong();
        const std::size_t dot = shape.find('.');
        const std::size_t limit =
            dot == std::string::npos ? longestPrintedString : std::strtoul(&shape[dot + 1], nullptr, 10);
        return printed(shape + letter, address ? arguments.textAt(address, limit).c_str() : "(null)");
    }
    if (letter == '%')
        return "%";
    arguments.warnOf(whole);
    return whole;
}

} // namespace

std::string printedText(std::string_view pattern, PrintedArguments& arguments) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size();) {
        const std::size_t end = pattern[at] == '%' ? pattern.find_first_not_of("-+ #0123456789.*hljztL", at + 1) : at;
        if (end == at || end == std::string_view::npos) {
            text += pattern[at++];
            continue;
        }
        text += converted(pattern.substr(at, end - at), pattern[end], arguments);
        at = end + 1;
    }
    return text;
}

} // namespace kp::sim
