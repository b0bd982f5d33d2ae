#include "syntax/tokens.h"

#include "syntax/text.h"

#include <algorithm>

namespace kp {

bool mentions(Tokens tokens, std::string_view word) { return placeOfWord(tokens, word) < tokens.size(); }

std::size_t placeOfWord(Tokens tokens, std::string_view word) {
    return std::ranges::find(tokens, word, &Token::text) - tokens.begin();
}

std::size_t directiveLength(Tokens tokens) {
    std::size_t length = std::min<std::size_t>(tokens.size(), 1);
    for (; length < tokens.size(); ++length) {
        // It goes on for as long as each line end between two tokens has its backslash.
        const std::string_view gap(tokens[length - 1].text.end(), tokens[length].text.begin());
        for (std::size_t at = gap.find('\n'); at != npos; at = gap.find('\n', at + 1)) {
            const std::string_view line = gap.substr(0, at);
            if (!trimmed(line.substr(line.rfind('\n') + 1)).ends_with('\\'))
                return length;
        }
    }
    return length;
}

int angleStep(std::string_view token) {
    if (token == "<")
        return 1;
    return isOneOf(token, {">", ">>", ">>>"}) ? -static_cast<int>(token.size()) : 0;
}

int precedenceOf(std::string_view token) {
    static constexpr std::pair<std::string_view, int> table[] = {
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto* found = std::ranges::find(table, token, &std::pair<std::string_view, int>::first);
    return found == std::end(table) ? 0 : found->second;
}

} // namespace kp
