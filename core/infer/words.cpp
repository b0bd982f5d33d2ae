#include "infer/words.h"

#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>
#include <cctype>

namespace kp::infer {

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

bool hasPart(std::string_view name, Words words) {
    const auto is = [&](int (*kind)(int), std::size_t at) {
        return at < name.size() && kind(static_cast<unsigned char>(name[at])) != 0;
    };
    for (std::size_t first = 0, at = 0; at <= name.size(); ++at) {
        const bool isGap = !is(std::isalpha, at);
        const bool isHump =
            at > first && is(std::isupper, at) && (is(std::islower, at - 1) || is(std::islower, at + 1));
        if (!isGap && !isHump)
            continue;
        if (isOneOf(lowerCase(name.substr(first, at - first)), words))
            return true;
        first = at + isGap;
    }
    return false;
}

bool namesSize(std::string_view name) {
    return hasPart(name, {"n",     "m",   "num",   "size",   "count", "len",   "length",  "elements",
                          "total", "dim", "width", "height", "rows",  "cols",  "columns", "w",
                          "h",     "nx",  "ny",    "nz",     "numel", "depth", "nrows",   "ncols"});
}

std::string asOperand(const std::string& expression) {
    const std::vector<Token> tokens = lex(expression);
    const std::size_t open = !tokens.empty() && tokens[0].kind == Token::Kind::Name ? 1 : 0;
    const bool isWhole =
        tokens.size() <= 1 || (tokens[open].text == "(" && closingBracket(tokens, open) + 1 == tokens.size());
    return isWhole ? expression : "(" + expression + ")";
}

} // namespace kp::infer
