#include "syntax/outline.h"

#include "syntax/text.h"
#include "syntax/tokens.h"

#include <algorithm>

namespace kp {

namespace {

bool opens(const Token& token) { return isOneOf(token.text, {"(", "[", "{"}); }

/// Words whose brackets are no list of parameters.
bool isAttribute(std::string_view word) {
    return isOneOf(word, {"__launch_bounds__", "__align__", "__attribute__", "__declspec", "alignas", "decltype",
                          "__cluster_dims__", "__maxnreg__", "noexcept", "throw", "sizeof"});
}

/// The length of what opens or closes a scope, as `namespace a {`, `}` and `public:` do; 0 for anything else.
std::size_t scopeLength(Tokens tokens) {
    const auto is = [&](std::size_t at, std::string_view text) {
        return at < tokens.size() && tokens[at].text == text;
    };
    const auto through = [&](std::initializer_list<std::string_view> ends) {
        const auto end = std::ranges::find_if(tokens, [&](const Token& token) { return isOneOf(token.text, ends); });
        return std::min<std::size_t>(end - tokens.begin() + 1, tokens.size());
    };
    if (is(0, "}") || is(0, ";"))
        return 1;
    if (isOneOf(tokens[0].text, {"public", "private", "protected"}) && is(1, ":"))
        return 2;
    if (is(0, "extern") && is(2, "{") && tokens[1].kind == Token::Kind::String)
        return 3;
    return is(0, "namespace") || (is(0, "using") && is(1, "namespace")) ? through({"{", ";"}) : 0;
}

/// Of a macro's call that is a declaration by itself, with no semicolon; 0 for anything else.
std::size_t macroCallLength(Tokens tokens, std::span<const Declaration> earlier) {
    const std::size_t end = tokens.size() > 1 && tokens[1].text == "(" ? closingBracket(tokens, 1) + 1 : tokens.size();
    if (end >= tokens.size() || tokens[end].text == "{" || tokens[end].text == ";")
        return 0;
    const bool declares = std::ranges::any_of(earlier, [&](const Declaration& macro) {
        return macro.kind == Declaration::Kind::Directive && std::ranges::count(macro.names, tokens[0].text) > 0 &&
               isOneOf(macro.tokens.back().text, {"}", ";", ")"});
    });
    return declares ? end : 0;
}

/// The names outside brackets and initialisers that end a declarator, the tag of a type, and enumerators.
void readNames(Declaration& declaration) {
    const Tokens tokens = declaration.tokens;
    bool isInValue = false;
    int angles = 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        const std::string_view next = tokens[at + 1].text;
        angles = isInValue ? 0 : std::max(0, angles + angleStep(word));
        if (angles == 0)
            isInValue = word == "=" || (isInValue && word != ",");
        if (opens(tokens[at])) {
            const std::size_t close = closingBracket(tokens, at);
            const bool listsNames = word == "{" ? declaration.says("enum") : word == "(" && next == "*";
            for (const Tokens item : splitAtCommas(tokens.subspan(at + 1, listsNames ? close - at - 1 : 0))) {
                if (const auto name = std::ranges::find(item, Token::Kind::Name, &Token::kind); name != item.end())
                    declaration.names.push_back(name->text);
            }
            at = close;
        } else if (tokens[at].kind == Token::Kind::Name && !isInValue && angles == 0 && !isAttribute(word) &&
                   !isOneOf(word, {"struct", "class", "union", "enum"}) &&
                   (isOneOf(next, {";", ",", "=", "[", "{", ":", "("}) ||
                    (at > 0 && isOneOf(tokens[at - 1].text, {"struct", "class"})))) {
            declaration.names.push_back(word);
        }
    }
}

/// The name before the bracket at `open`, past any template arguments.
std::string_view nameBefore(Tokens tokens, std::size_t open) {
    int angles = 0;
    for (std::size_t at = open; at-- > 0;) {
        if (angles == 0 && tokens[at].kind == Token::Kind::Name)
            return tokens[at].text;
        angles -= angleStep(tokens[at].text);
    }
    return {};
}

/// `dim3 block(16, 16)` and `int (*f)(int)` have brackets too.
bool mayBeParameters(Tokens inside) {
    return inside.empty() || inside[0].kind == Token::Kind::Name || isOneOf(inside[0].text, {"...", "::", "["});
}

/// Reads up to a semicolon or the end of a function's body.
Declaration declarationAt(Tokens tokens) {
    Declaration found;
    bool hasValue = false;
    bool isOperator = false;
    bool initialisesMembers = false;
    int angles = 0;
    std::size_t at = 0;
    for (; at < tokens.size() && tokens[at].text != ";" && tokens[at].text != "}"; ++at) {
        const std::string_view word = tokens[at].text;
        const std::string_view before = at > 0 ? tokens[at - 1].text : "";
        const bool isFunction = found.kind == Declaration::Kind::Function;
        if (word == "operator" && !isFunction) {
            isOperator = true;
            at += at + 2 < tokens.size() && tokens[at + 1].text == "(" ? 2 : 0;
        }
        angles = isOperator || hasValue || isFunction ? 0 : std::max(0, angles + angleStep(word));
        hasValue |= word == "=" && angles == 0 && !isOperator;
        initialisesMembers |= isFunction && word == ":";
        if (angles == 0 && !isFunction && isOneOf(word, {"struct", "class", "union", "enum", "typedef", "using"}))
            found.kind = Declaration::Kind::Type;
        if (!isOneOf(word, {"(", "[", "{"}))
            continue;
        const std::size_t close = closingBracket(tokens, at);
        const Tokens inside = tokens.subspan(at + 1, close - at - 1);
        const bool followsDeclaredName = !isFunction && !hasValue && angles == 0 && !isAttribute(before);
        // In `S(int n) : a{n} {}`, the first brace belongs to a member.
        const bool opensBody = word == "{" && isFunction && (!initialisesMembers || before == ")" || before == "}");
        if (word == "(" && followsDeclaredName && tokens[0].text != "typedef" && mayBeParameters(inside)) {
            found.kind = Declaration::Kind::Function;
            found.parameters = inside;
            found.names = {isOperator ? "operator" : nameBefore(tokens, at)};
        } else if (opensBody) {
            found.body = tokens.subspan(at, std::min(close + 1, tokens.size()) - at);
            at = close;
            break;
        }
        at = close;
    }
    const bool metOuterBrace = at < tokens.size() && tokens[at].text == "}" && found.body.empty();
    found.tokens = tokens.first(std::min(at + !metOuterBrace, tokens.size()));
    if (found.kind == Declaration::Kind::Type && (found.says("__device__") || found.says("__constant__")))
        found.kind = Declaration::Kind::Other;
    if (found.kind != Declaration::Kind::Function)
        readNames(found);
    return found;
}

} // namespace

bool Declaration::says(std::string_view word) const { return mentions(tokens.first(placeOfWord(tokens, "{")), word); }

std::vector<Declaration> outlineOf(Tokens tokens) {
    std::vector<Declaration> outline;
    for (; !tokens.empty(); tokens = tokens.subspan(outline.back().tokens.size())) {
        if (tokens[0].text == "#") {
            Declaration& directive = outline.emplace_back(
                Declaration{.kind = Declaration::Kind::Directive, .tokens = tokens.first(directiveLength(tokens))});
            if (directive.tokens.size() > 2 && tokens[1].text == "define")
                directive.names = {tokens[2].text};
        } else if (const std::size_t length = scopeLength(tokens)) {
            outline.push_back({.kind = Declaration::Kind::Scope, .tokens = tokens.first(length)});
        } else if (const std::size_t call = macroCallLength(tokens, outline)) {
            outline.push_back({.tokens = tokens.first(call)});
        } else {
            outline.push_back(declarationAt(tokens));
        }
    }
    return outline;
}

std::size_t closingBracket(Tokens tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += opens(tokens[at]) - isOneOf(tokens[at].text, {")", "]", "}"});
        if (depth == 0)
            return at;
    }
    return tokens.size();
}

std::vector<Tokens> splitAtCommas(Tokens tokens, bool inAngles) {
    std::vector<Tokens> parts;
    std::size_t first = 0;
    int angles = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        angles = inAngles ? std::max(0, angles + angleStep(tokens[at].text)) : 0;
        if (opens(tokens[at])) {
            at = closingBracket(tokens, at);
        } else if (tokens[at].text == "," && angles == 0) {
            parts.push_back(tokens.subspan(first, at - first));
            first = at + 1;
        }
    }
    if (!tokens.empty())
        parts.push_back(tokens.subspan(first));
    return parts;
}

} // namespace kp
