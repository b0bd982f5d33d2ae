#include "syntax/definitions.h"

#include "syntax/directives.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

constexpr std::size_t longestHeading = 300;

bool isOpener(std::string_view word) { return isOneOf(word, {"(", "[", "{"}); }
bool isCloser(std::string_view word) { return isOneOf(word, {")", "]", "}"}); }

/// A name that can be part of a type or be declared, unlike the words that begin other statements.
bool isTypeWordOrName(const Token& token) {
    return token.kind == Token::Kind::Name &&
           !isOneOf(token.text, {"return", "else", "case", "goto", "new", "delete", "sizeof", "throw", "do"});
}

/// The place of the first token of the template arguments that end just before `end`; `end` where there are none.
std::size_t startOfAngles(Tokens tokens, std::size_t end) {
    int depth = 0;
    for (std::size_t at = end; at-- > 0;) {
        if (isOneOf(tokens[at].text, {";", "{", "}", "(", ")", "&&", "||"}))
            break;
        depth -= angleStep(tokens[at].text);
        if (depth <= 0)
            return tokens[at].text == "<" ? at : end;
    }
    return end;
}

/// Whether a type stands directly before the name at `at`. `a * b` is a product in a call, but not among parameters.
bool followsType(Tokens tokens, std::size_t at, bool isAmongParameters) {
    if (at > 0 && isTypeWordOrName(tokens[at - 1]))
        return true;
    std::size_t first = at;
    while (first > 0 && isOneOf(tokens[first - 1].text, {"*", "&", "&&"}))
        --first;
    first = startOfAngles(tokens, first);
    if (first == at || first == 0 || !isTypeWordOrName(tokens[first - 1]))
        return false;
    while (first > 0 && (isTypeWordOrName(tokens[first - 1]) || tokens[first - 1].text == "::"))
        --first;
    const bool beginsStatement = first == 0 || isOneOf(tokens[first - 1].text, {";", "{", "}", ":"});
    const bool beginsLoop = first > 1 && tokens[first - 2].text == "for";
    return beginsStatement || beginsLoop || isAmongParameters;
}

/// Whether the name at `at` is a later one of `int x = 0, y = 0;`.
bool continuesDeclaration(Tokens tokens, std::size_t at) {
    std::size_t first = at;
    while (first > 0 && tokens[first - 1].text == "*")
        --first;
    if (first == 0 || tokens[first - 1].text != ",")
        return false;
    for (int depth = 0; first > 0; --first) {
        const std::string_view word = tokens[first - 1].text;
        const bool endsStatement = word == ";" || (word == "}" && tokens[first].text != ",");
        if (depth == 0 && (endsStatement || isOpener(word)))
            break;
        depth += isCloser(word) - isOpener(word);
    }
    const bool beginsLoop = first > 1 && tokens[first - 2].text == "for";
    const bool isInCall = first > 0 && isOneOf(tokens[first - 1].text, {"(", "["}) && !beginsLoop;
    const Tokens statement = tokens.subspan(first, at - first);
    const auto end = std::ranges::find_if(
        statement, [](const Token& token) { return isOneOf(token.text, {"=", ",", "[", "(", "{"}); });
    const std::size_t firstName = first + (end - statement.begin()) - 1;
    return !isInCall && end != statement.begin() && followsType(tokens, firstName, false);
}

bool declaresAt(Tokens tokens, std::size_t at, bool isAmongParameters) {
    const bool mayEndName =
        at + 1 == tokens.size() || isOneOf(tokens[at + 1].text, {"=", ";", ",", "[", "(", ")", "{", ":", ">"});
    return mayEndName && (followsType(tokens, at, isAmongParameters) || continuesDeclaration(tokens, at));
}

/// The last declaration of `name` in a function or class that is still in scope at `use`.
std::optional<Token> findLocal(const Declaration& outer, std::string_view name, const char* use) {
    const std::vector<Token> tokens = withoutDirectives(outer.tokens);
    std::vector<std::optional<Token>> scopes(1);
    for (std::size_t at = 0; at < tokens.size() && tokens[at].text.data() <= use; ++at) {
        if (tokens[at].text == "{")
            scopes.push_back(scopes.back());
        else if (tokens[at].text == "}" && scopes.size() > 1)
            scopes.pop_back();
        else if (tokens[at].text == name && declaresAt(tokens, at, scopes.size() == 1))
            scopes.back() = tokens[at];
    }
    return scopes.back();
}

std::optional<Token> findMember(const Declaration& type, std::string_view name) {
    int depth = 0;
    for (std::size_t at = 0; at < type.tokens.size(); ++at) {
        const Token& token = type.tokens[at];
        depth += isOpener(token.text) - isCloser(token.text);
        if (depth == 1 && token.text == name && declaresAt(type.tokens, at, false))
            return token;
    }
    return std::nullopt;
}

std::string headingFrom(std::string_view text) {
    std::string line;
    for (const char c : trimmed(text).substr(0, longestHeading)) {
        if (static_cast<unsigned char>(c) > ' ')
            line += c;
        else if (!line.ends_with(' '))
            line += ' ';
    }
    return line;
}

/// `name` is a view into the text with this number.
Definition definitionAt(std::span<const std::string_view> texts, std::size_t number, std::string_view name) {
    const std::string_view text = texts[number];
    const std::size_t offset = offsetIn(text, name);
    const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
    return {number, offset, headingFrom(text.substr(start, text.find('\n', offset) - start))};
}

bool declaresGlobally(const Declaration& declaration, std::string_view name) {
    return std::ranges::count(declaration.names, name) > 0;
}

/// In the order in which they are preferred.
enum class Match { Body, Prototype, Member, None };

} // namespace

std::string_view nameAt(std::string_view text, std::size_t offset) {
    for (const Token& token : lex(text.substr(0, text.find('\n', offset)))) {
        const std::size_t start = offsetIn(text, token.text);
        if (token.kind == Token::Kind::Name && start <= offset && offset <= start + token.text.size())
            return token.text;
    }
    return {};
}

std::optional<Definition> findDefinition(std::span<const std::string_view> texts, std::string_view name,
                                         std::size_t offset) {
    const char* use = texts[0].data() + offset;
    std::string_view left = texts[0].substr(0, offset);
    left = trimmed(left.substr(left.rfind('\n') + 1));
    const bool isMember = left.ends_with('.') || left.ends_with("->");

    std::optional<Definition> found;
    Match best = Match::None;
    for (std::size_t number = 0; number < texts.size(); ++number) {
        if (texts[number].find(name) == npos)
            continue;
        const std::vector<Token> tokens = lex(texts[number]);
        for (const Declaration& declaration : outlineOf(tokens)) {
            const std::string_view whole = textOf(declaration.tokens);
            const bool isGlobal = !isMember && declaresGlobally(declaration, name);
            if (number == 0 && !isMember && !isGlobal && whole.data() <= use && use < whole.data() + whole.size()) {
                if (const std::optional<Token> local = findLocal(declaration, name, use))
                    return definitionAt(texts, 0, local->text);
            }
            const bool isFunction = declaration.kind == Declaration::Kind::Function;
            const bool onlyAnnounces = isFunction ? declaration.body.empty() : isGlobal && declaration.says("extern");
            if (const Match match = onlyAnnounces ? Match::Prototype : Match::Body; isGlobal && match < best) {
                best = match;
                const std::size_t place =
                    std::min(placeOfWord(declaration.tokens, name), declaration.tokens.size() - 1);
                found = definitionAt(texts, number, declaration.tokens[place].text);
                if (isFunction)
                    found->heading = headingFrom(
                        textOf(declaration.tokens.first(declaration.tokens.size() - declaration.body.size())));
            } else if (best == Match::None && declaration.kind == Declaration::Kind::Type) {
                if (const std::optional<Token> member = findMember(declaration, name)) {
                    best = Match::Member;
                    found = definitionAt(texts, number, member->text);
                }
            }
        }
    }
    return found;
}

std::vector<std::string> namesStartingWith(std::string_view text, std::string_view prefix, std::size_t offset) {
    std::set<std::string_view> names;
    for (const Token& token : lex(text.find(prefix) == npos ? "" : text)) {
        const std::size_t start = offsetIn(text, token.text);
        const bool isBeingTyped = start <= offset && offset <= start + token.text.size();
        if (token.kind == Token::Kind::Name && token.text.starts_with(prefix) && !isBeingTyped)
            names.insert(token.text);
    }
    return {names.begin(), names.end()};
}

std::optional<OpenCall> openCallAtEndOf(std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    const auto callOf = [&](std::size_t name, int argument) {
        return OpenCall{std::string(tokens[name].text), offsetIn(text, tokens[name].text), argument};
    };
    int depth = 0;
    int commas = 0;
    for (std::size_t at = tokens.size(); at-- > 1;) {
        const std::string_view word = tokens[at].text;
        if (isOneOf(word, {";", "{", "}"}))
            break;
        commas += depth == 0 && word == ",";
        depth += isOneOf(word, {")", "]", ">>>"}) - isOneOf(word, {"(", "[", "<<<"});
        if (depth >= 0)
            continue;
        if (word == "<<<")
            return callOf(at, commas);
        std::size_t afterName = at;
        if (tokens[at - 1].text == ">>>") {
            while (afterName > 0 && tokens[afterName].text != "<<<")
                --afterName;
        }
        afterName = startOfAngles(tokens, afterName);
        if (word == "(" && afterName > 0 && tokens[afterName - 1].kind == Token::Kind::Name)
            return callOf(afterName - 1, commas);
        // A subscript or a bracket within an argument: the call is further out.
        depth = commas = 0;
    }
    return std::nullopt;
}

std::string_view parameterOf(std::string_view signature, int number) {
    const std::vector<Token> tokens = lex(signature);
    const std::vector<Declaration> outline = outlineOf(tokens);
    Tokens list = outline.empty() ? Tokens() : outline.front().parameters;
    if (const std::size_t open = placeOfWord(tokens, "<<<"); open < tokens.size())
        list = Tokens(tokens).subspan(open + 1, placeOfWord(Tokens(tokens).subspan(open + 1), ">>>"));
    else if (const std::size_t bracket = placeOfWord(tokens, "("); list.empty() && bracket < tokens.size())
        list = Tokens(tokens).subspan(bracket + 1, closingBracket(tokens, bracket) - bracket - 1); // Of a macro.
    const std::vector<Tokens> parameters = splitAtCommas(list, true);
    const bool isGiven = number < std::ssize(parameters) && !parameters[number].empty();
    return isGiven ? textOf(parameters[number]) : signature.substr(signature.size());
}

} // namespace kp
