#include "compile/shared_types.h"

#include "platform/format.h"
#include "syntax/outline.h"
#include "syntax/text_edits.h"

namespace kp {

std::string withSharedTypes(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    for (const Declaration& function : outlineOf(tokens)) {
        const std::span<const Token> body = function.body;
        for (auto word = body.begin();
             (word = std::ranges::find(word, body.end(), "__shared__", &Token::text)) != body.end(); ++word) {
            const auto end = std::ranges::find(word, body.end(), ";", &Token::text);
            if (end == body.end() || word[-1].text == "extern" || word[1].text == "extern")
                continue;
            const std::vector<Declaration> declared = outlineOf({word, end + 1});
            for (const std::string_view name : declared.front().names)
                edits.insertAfter(*end, formatted(" decltype(&{1}) {0}{1};", sharedTypePrefix, name));
        }
    }
    return edits.result();
}

} // namespace kp
