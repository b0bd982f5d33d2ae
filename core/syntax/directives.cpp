#include "syntax/directives.h"

namespace kp {

std::vector<Token> withoutDirectives(Tokens tokens) {
    std::vector<Token> code;
    code.reserve(tokens.size());
    while (!tokens.empty()) {
        const Tokens before = tokens.first(placeOfWord(tokens, "#"));
        code.insert(code.end(), before.begin(), before.end());
        tokens = tokens.subspan(before.size());
        tokens = tokens.subspan(directiveLength(tokens));
    }
    return code;
}

} // namespace kp
