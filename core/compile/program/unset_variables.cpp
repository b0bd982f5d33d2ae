#include "compile/program/unset_variables.h"

#include "platform/format.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

namespace kp {

namespace {

using Tokens = std::span<const Token>;

/// Smaller types would hold the mark by chance.
bool isPartOfType(const Token& token) {
    return isOneOf(token.text, {"int", "unsigned", "long", "float", "double", "size_t"});
}

/// Null unless the first mention of the name is sure to read it. `rest` lies inside a function's braces.
const Token* firstRead(Tokens rest, std::string_view name) {
    const auto mentions = [&](const Token& token) {
        return token.text == name && !isOneOf((&token)[-1].text, {".", "->", "::"});
    };
    auto use = std::ranges::find_if(rest, mentions);
    // In `sum = sum + x` the second comes first.
    if (use != rest.end() && use[1].text == "=") {
        const auto end =
            std::find_if(use, rest.end(), [](const Token& token) { return isOneOf(token.text, {";", ","}); });
        if (use = std::find_if(use + 1, end, mentions); use == end)
            return nullptr;
    }
    if (use == rest.end() || use[1].text == "=" || isOneOf(use[-1].text, {"&", ">>", "sizeof"}))
        return nullptr;
    const auto isOperator = [](const Token& token) {
        return isOneOf(token.text,
                       {"+", "-", "/", "<", ">", "<=", ">=", "==", "!=", "++", "--", "+=", "-=", "*=", "/="});
    };
    return isOperator(use[-1]) || isOperator(use[1]) || use[1].text == "*" || use[-1].text == "[" ? &*use : nullptr;
}

/// Whether the first mention of the name takes its address for a copy.
bool isFirstCopied(Tokens rest, std::string_view name) {
    auto at = std::ranges::find(rest, name, &Token::text);
    if (at == rest.end() || at[-1].text != "&")
        return false;
    while (at != rest.begin() && !isOneOf(at->text, {";", "{", "}"}) && !at->text.starts_with("cudaMemcpy"))
        --at;
    return at->text.starts_with("cudaMemcpy");
}

/// Whether it is `name[…]`, with any further extents and no initial value.
bool isBareArray(Tokens declarator) {
    return declarator.size() > 3 && declarator[0].kind == Token::Kind::Name && declarator[1].text == "[" &&
           declarator.back().text == "]" && std::ranges::count(declarator, "=", &Token::text) == 0;
}

void checkFunction(Tokens body, TextEdits& edits) {
    const Tokens inside = body.subspan(1, body.size() - 2);
    // Marking an array takes too long for the helpers that a loop calls.
    const bool usesCuda = std::ranges::any_of(
        inside, [](const Token& token) { return token.text.starts_with("cuda") || token.text.starts_with("cublas"); });
    for (auto start = inside.begin(); start != inside.end(); ++start) {
        if (!isPartOfType(*start) || !isOneOf(start[-1].text, {";", "{", "}"}))
            continue;
        const auto end = std::ranges::find(start, inside.end(), ";", &Token::text);
        if (end == inside.end())
            return;
        for (const Tokens declarator : splitAtCommas({std::find_if_not(start, end, isPartOfType), end})) {
            const bool isPlainName = declarator.size() == 1 && declarator[0].kind == Token::Kind::Name;
            if (const Token* use = isPlainName ? firstRead({end + 1, inside.end()}, declarator[0].text) : nullptr) {
                edits.insertAfter(*end, formatted(" __kpad_mark({});", use->text));
                edits.replace(use->text, formatted("__kpad_used({0}, \"{0}\")", use->text));
            } else if (isPlainName ? isFirstCopied({end + 1, inside.end()}, declarator[0].text)
                                   : usesCuda && isBareArray(declarator)) {
                edits.insertAfter(*end, formatted(" __kpad_watch({});", declarator[0].text));
            }
        }
    }
}

} // namespace

std::string withChecksOfUnsetVariables(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    for (const Declaration& function : outlineOf(tokens)) {
        const bool isHosts = !function.isKernel() && !function.says("__device__") && !function.says("constexpr");
        if (isHosts && function.body.size() > 2)
            checkFunction(function.body, edits);
    }
    return edits.result();
}

} // namespace kp
