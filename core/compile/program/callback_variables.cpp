#include "compile/program/callback_variables.h"

#include "ptx/module.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <set>

namespace kp {

namespace {

using GlobalNames = std::set<std::string, std::less<>>;

bool isHostsVariable(const Declaration& declaration) {
    const auto rulesOut = [](const Token& token) {
        return isOneOf(token.text, {"const", "constexpr", "template", "__device__", "__constant__", "__managed__"});
    };
    return declaration.kind == Declaration::Kind::Other && std::ranges::none_of(declaration.tokens, rulesOut);
}

bool mayBeType(const Token& token) {
    return token.kind == Token::Kind::Name && !isOneOf(token.text, {"return", "else", "do", "throw", "delete"});
}

/// Whether the name at `at`, inside a function's braces, is that of a new variable: `T name`, `T* name` or `T a, name`.
bool isDeclared(std::span<const Token> body, std::size_t at) {
    if (!isOneOf(body[at - 1].text, {"*", "&", ">", ","}))
        return mayBeType(body[at - 1]);
    std::size_t first = at;
    bool hasComma = false;
    for (int depth = 0; depth > 0 || !isOneOf(body[first - 1].text, {";", "{", "}", "(", "["}); --first) {
        const std::string_view before = body[first - 1].text;
        if (first == 1 || (depth == 0 && !hasComma && isOneOf(before, {"=", "+=", "-=", "*=", "<<"})))
            return false;
        hasComma |= depth == 0 && before == ",";
        depth += (isOneOf(before, {")", "]"}) ? 1 : 0) - (isOneOf(before, {"(", "["}) ? 1 : 0);
    }
    if (isOneOf(body[first - 1].text, {"(", "["}) && !isOneOf(body[first - 2].text, {"for", "]"}))
        return false;
    return mayBeType(body[first]) &&
           (mayBeType(body[first + 1]) || isOneOf(body[first + 1].text, {"*", "&", "<", "::"}));
}

std::string withProbesOf(const GlobalNames& globals, std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    TextEdits edits(text);
    for (const Declaration& function : outlineOf(tokens)) {
        if (function.isKernel() || function.says("__device__") || function.says("constexpr"))
            continue;
        const std::span<const Token> body = function.body;
        for (std::size_t at = 1; at + 1 < body.size(); ++at) {
            const bool isPartOfOtherName = isOneOf(body[at - 1].text, {".", "->", "::"}) || body[at + 1].text == "::";
            if (globals.contains(body[at].text) && !isPartOfOtherName && !isDeclared(body, at)) {
                edits.insertBefore(body[at], "__kpad_checked(");
                edits.insertAfter(body[at], ")");
            }
        }
    }
    return edits.result();
}

} // namespace

bool probeCallbackVariables(StagedProgram& staged) {
    const auto isUsers = [](const NamedExpr& file) { return ptx::numberOfUserFile(file.name).has_value(); };
    const auto hasCallback = [&](const NamedExpr& file) {
        return isUsers(file) &&
               std::ranges::any_of(std::array{"cudaLaunchHostFunc", "cudaStreamAddCallback", "cudaHostNodeParams"},
                                   [&](const char* name) { return file.value.find(name) != std::string::npos; });
    };
    if (std::ranges::none_of(staged.files, hasCallback))
        return false;
    GlobalNames globals;
    for (const NamedExpr& file : staged.files) {
        const std::vector<Token> tokens = isUsers(file) ? lex(file.value) : std::vector<Token>();
        for (const Declaration& declaration : outlineOf(tokens)) {
            if (isHostsVariable(declaration))
                globals.insert(declaration.names.begin(), declaration.names.end());
        }
    }
    for (NamedExpr& file : staged.files) {
        if (isUsers(file))
            file.value = withProbesOf(globals, file.value);
    }
    return !globals.empty();
}

} // namespace kp
