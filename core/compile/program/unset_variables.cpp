#include "compile/program/unset_variables.h"

#include "model/type.h"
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

std::size_t extentsOf(Tokens declarator) {
    std::size_t count = 0;
    for (std::size_t at = 1; at < declarator.size(); at = closingBracket(declarator, at) + 1)
        ++count;
    return count;
}

/// Skips the `Point` of `Point a` or `struct Point a`, and nothing of other statements. The header tells whether it is
/// a plain struct. Those of the system and of CUDA's runtime are left out, since their functions fill them.
Tokens::iterator skipNameOfStruct(Tokens rest, std::span<const Declaration> outline) {
    const auto start = rest.begin();
    const auto type = start + (start->text == "struct" ? 1 : 0);
    if (rest.end() - type < 3)
        return start;
    if (type->kind != Token::Kind::Name || type[1].kind != Token::Kind::Name || !isOneOf(type[2].text, {";", ",", "["}))
        return start;
    const auto definesIt = [&](const Declaration& declaration) {
        return declaration.kind == Declaration::Kind::Type && std::ranges::count(declaration.names, type->text) > 0;
    };
    // One from another of the user's files is known only by its capital.
    const bool isUsers =
        std::isupper(static_cast<unsigned char>(type->text[0])) || std::ranges::any_of(outline, definesIt);
    return isUsers || builtinType(type->text) ? type + 1 : start;
}

/// The stand-in's operator new cannot tell `new Body` from a container's request for room, so the source has to.
void markNewObjects(Tokens body, TextEdits& edits) {
    const auto isName = [](const Token& token) { return token.kind == Token::Kind::Name; };
    for (auto word = body.begin() + 1; word != body.end(); ++word) {
        if (word->text != "new" || isOneOf(word[-1].text, {"::", "operator"}))
            continue;
        const auto end = std::find_if_not(word + 1, body.end(), isName);
        if (end == word + 1 || end == body.end() || !isOneOf(end->text, {";", ",", ")"}))
            continue;
        edits.replace(word->text, "__kpad_fresh(new");
        edits.insertAfter(end[-1], ")");
    }
}

void checkFunction(Tokens body, std::span<const Declaration> outline, TextEdits& edits) {
    const Tokens inside = body.subspan(1, body.size() - 2);
    for (auto start = inside.begin(); start != inside.end(); ++start) {
        // The members of a local struct are no variables.
        if (isOneOf(start->text, {"struct", "class", "union"}) && inside.end() - start > 2) {
            const Tokens rest(start, inside.end());
            if (const std::size_t brace = rest[1].text == "{" ? 1 : 2; rest[brace].text == "{")
                start += std::ssize(rest.first(std::min(closingBracket(rest, brace), rest.size() - 1)));
        }
        if (!isOneOf(start[-1].text, {";", "{", "}"}))
            continue;
        const bool isNumber = isPartOfType(*start);
        const auto afterType = isNumber ? std::find_if_not(start, inside.end(), isPartOfType)
                                        : skipNameOfStruct({start, inside.end()}, outline);
        if (afterType == start)
            continue;
        const auto end = std::ranges::find(start, inside.end(), ";", &Token::text);
        if (end == inside.end())
            return;
        for (const Tokens declarator : splitAtCommas({afterType, end})) {
            const bool isPlainName = declarator.size() == 1 && declarator[0].kind == Token::Kind::Name;
            if (!isNumber) {
                if (isPlainName || isBareArray(declarator))
                    edits.insertAfter(*end, formatted(" __kpad_watch_struct({0}, {1}{0});", declarator[0].text,
                                                      std::string(extentsOf(declarator), '*')));
                continue;
            }
            if (const Token* use = isPlainName ? firstRead({end + 1, inside.end()}, declarator[0].text) : nullptr) {
                edits.insertAfter(*end, formatted(" __kpad_mark({});", use->text));
                edits.replace(use->text, formatted("__kpad_used({0}, \"{0}\")", use->text));
            } else if (isPlainName ? isFirstCopied({end + 1, inside.end()}, declarator[0].text)
                                   : isBareArray(declarator)) {
                edits.insertAfter(*end, formatted(" __kpad_watch({});", declarator[0].text));
            }
        }
    }
}

} // namespace

std::string withChecksOfUnsetVariables(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    const std::vector<Declaration> outline = outlineOf(tokens);
    for (const Declaration& function : outline) {
        const bool isHosts = !function.isKernel() && !function.says("__device__") && !function.says("constexpr");
        if (!isHosts || function.body.size() <= 2)
            continue;
        checkFunction(function.body, outline, edits);
        markNewObjects(function.body, edits);
    }
    return edits.result();
}

} // namespace kp
