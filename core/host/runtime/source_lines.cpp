#include "host/runtime/source_lines.h"

#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::host {

namespace {

using Tokens = std::span<const Token>;

std::string withoutSpaces(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens)
        text += token.text;
    return text;
}

bool isVector(std::string_view word) { return word == "vector" || word.ends_with("_vector"); }

/// The name after `…vector<…>`, among the tokens of a line.
std::string vectorIn(Tokens tokens) {
    auto at = std::ranges::find_if(tokens, isVector, &Token::text);
    for (; at != tokens.end() && at + 1 != tokens.end(); ++at) {
        if (at->text.ends_with('>') && at[1].kind == Token::Kind::Name)
            return std::string(at[1].text);
    }
    return {};
}

/// The type whose last word is at `last`: "unsigned long long" is three.
std::optional<Type> typeEndingAt(Tokens file, std::size_t last) {
    std::optional<Type> longest;
    std::string name(file[last].text);
    for (std::size_t at = last; file[at].kind == Token::Kind::Name && last - at < 4;) {
        if (std::optional<Type> type = builtinType(name))
            longest = std::move(type);
        if (at == 0)
            break;
        name.insert(0, std::string(file[--at].text) + ' ');
    }
    return longest;
}

} // namespace

Tokens SourceLines::fileOf(int line) {
    const int number = fileNumberOf(line);
    if (line == 0 || number >= std::ssize(m_files))
        return {};
    const auto [place, isNew] = m_tokens.try_emplace(number);
    if (isNew)
        place->second = lex(m_files[number].text);
    return place->second;
}

Tokens SourceLines::tokensOf(int line) {
    return std::ranges::equal_range(fileOf(line), ownLineOf(line), {}, &Token::line);
}

std::optional<std::size_t> SourceLines::findCall(int line, std::string_view function) {
    const Tokens file = fileOf(line);
    for (const int distance : {0, -1, 1, -2, 2}) {
        for (const Token& token : tokensOf(ownLineOf(line) + distance > 0 ? line + distance : 0)) {
            const std::size_t at = &token - file.data();
            if (token.text != function || at + 1 == file.size() || file[at + 1].text != "(")
                continue;
            // Not the call of another statement nearby.
            const Tokens own = tokensOf(line);
            if (distance == 0 || own.empty())
                return at;
            const auto [first, last] = std::minmax({&token, &own.front()});
            if (std::ranges::none_of(first, last, [](const Token& between) { return between.text == ";"; }))
                return at;
        }
    }
    return std::nullopt;
}

std::string SourceLines::allocatedVariable(int line, std::string_view function) {
    const Tokens file = fileOf(line);
    const std::optional<std::size_t> call = findCall(line, function);
    if (!call)
        return {};
    const std::vector<Tokens> arguments =
        splitAtCommas(file.subspan(*call + 2, closingBracket(file, *call + 1) - *call - 2));
    const Tokens first = arguments.empty() ? Tokens() : arguments.front();
    const auto ampersand = std::ranges::find(first, "&", &Token::text);
    if (ampersand == first.end())
        return {};
    Tokens name(ampersand + 1, first.end());
    // Drops the closing brackets of casts, and a pair around the whole.
    while (std::ranges::count(name, ")", &Token::text) > std::ranges::count(name, "(", &Token::text))
        name = name.first(name.size() - 1);
    if (name.size() > 2 && name.front().text == "(" && closingBracket(name, 0) == name.size() - 1)
        name = name.subspan(1, name.size() - 2);
    return withoutSpaces(name);
}

bool SourceLines::callsSeveralTimes(int line, std::string_view function) {
    return std::ranges::count(tokensOf(line), function, &Token::text) > 1;
}

std::string SourceLines::declaredVector(int line) { return vectorIn(tokensOf(line)); }

std::string SourceLines::assignedVariable(int line) {
    const Tokens tokens = tokensOf(line);
    const auto isAllocation = [](const Token& token) { return token.text == "new" || token.text.ends_with("alloc"); };
    const auto allocation = std::ranges::find_if(tokens, isAllocation);
    if (allocation == tokens.end())
        return vectorIn(tokens);
    if (std::ranges::count_if(tokens, isAllocation) > 1)
        return {};
    for (auto at = allocation; at - tokens.begin() > 0; --at) {
        if (at->text == "=")
            return at[-1].kind == Token::Kind::Name ? std::string(at[-1].text) : "";
    }
    return {};
}

std::string SourceLines::subscriptedName(int line) {
    const Tokens tokens = tokensOf(line);
    std::string_view name;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at].kind != Token::Kind::Name || tokens[at + 1].text != "[")
            continue;
        if (!name.empty() && name != tokens[at].text)
            return {};
        name = tokens[at].text;
    }
    return std::string(name);
}

std::optional<Type> SourceLines::elementOf(std::string_view variable, int line) {
    const Tokens file = fileOf(line);
    const std::string_view path = variable.substr(0, variable.find('['));
    const std::string_view name = path.substr(path.find_last_of(".>") + 1);
    const std::size_t end = std::ranges::upper_bound(file, ownLineOf(line), {}, &Token::line) - file.begin();
    for (std::size_t at = end; at-- > 2;) {
        if (file[at].text != name)
            continue;
        if (file[at - 1].text == ">")
            return typeEndingAt(file, at - 2);
        const bool isArray = at + 1 < file.size() && file[at + 1].text == "[";
        if (std::optional<Type> type = isArray ? typeEndingAt(file, at - 1) : std::nullopt)
            return type;
        if (file[at - 1].text != "*")
            continue;
        // In `float *a = NULL, *b`, the type stands before the statement's first star.
        std::size_t star = at - 1;
        const bool isInList = file[star - 1].text == ",";
        for (std::size_t back = star; isInList && back > 1 && file[back].text.find_first_of(";{}") != 0; --back)
            star = file[back].text == "*" ? back : star;
        // Else it is a product, or the pointer is followed.
        if (file[star - 1].kind == Token::Kind::Name || file[star - 1].text == "*")
            return typeEndingAt(file, star - 1);
    }
    return std::nullopt;
}

bool SourceLines::declaresArray(std::string_view name, int line) {
    const Tokens file = fileOf(line);
    for (std::size_t at = 1; at + 1 < file.size() && file[at].line <= ownLineOf(line); ++at) {
        const Token& before = file[at - 1];
        const bool followsType = before.kind == Token::Kind::Name && before.text != "return" && before.text != "else";
        if (file[at].text == name && file[at + 1].text == "[" && followsType)
            return true;
    }
    return false;
}

bool SourceLines::ignoresResult(int line, std::string_view function) {
    const std::optional<std::size_t> call = findCall(line, function);
    return call && *call > 0 && fileOf(line)[*call - 1].text.find_first_of(";{})") == 0;
}

std::vector<Declaration> SourceLines::declarations() {
    std::vector<Declaration> all;
    for (int file = 0; file < std::ssize(m_files); ++file)
        std::ranges::move(outlineOf(fileOf(lineInFileNumber(file, 1))), std::back_inserter(all));
    return all;
}

SourceLines::MemberUse SourceLines::useOnDevice(const std::string& member) {
    const auto [known, isNew] = m_memberUses.try_emplace(member);
    if (!isNew)
        return known->second;
    const auto marksDevice = [](const Token& token) { return isOneOf(token.text, {"__global__", "__device__"}); };
    for (const Declaration& declaration : declarations()) {
        const std::span<const Token> tokens = declaration.tokens;
        if (std::ranges::none_of(tokens, marksDevice))
            continue;
        for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
            if (tokens[at].text != member || !isOneOf(tokens[at - 1].text, {".", "->"}))
                continue;
            // Past the subscripts and members of its own, as in `p.position[0].x = 1`.
            std::size_t after = at + 1;
            while (after < tokens.size() && isOneOf(tokens[after].text, {"[", "."}))
                after = tokens[after].text == "[" ? closingBracket(tokens, after) + 1 : after + 2;
            const bool isAssigned = after < tokens.size() && tokens[after].text == "=";
            (isAssigned ? known->second.isAssigned : known->second.isRead) = true;
        }
    }
    return known->second;
}

bool SourceLines::hasVolatileFlagOnHost() {
    for (const Declaration& declaration : declarations()) {
        const std::span<const Token> tokens = declaration.tokens;
        const bool isFunction = declaration.kind == Declaration::Kind::Function;
        if (declaration.isKernel() || (isFunction && declaration.says("__device__") && !declaration.says("__host__")))
            continue;
        for (auto word = tokens.begin(); word != tokens.end(); ++word) {
            if (word->text != "volatile" || (word != tokens.begin() && word[-1].text.find("asm") != std::string::npos))
                continue;
            // The one kind that is no flag is a local `volatile T name = …`, which is mentioned only to be read.
            const auto equals =
                std::find_if(word, tokens.end(), [](const Token& token) { return token.kind != Token::Kind::Name; });
            if (!isFunction || equals == tokens.end() || equals->text != "=")
                return true;
            const std::string_view name = equals[-1].text;
            const auto changes = [&](const Token& first, const Token& second) {
                return (first.text == name && isOneOf(second.text, {"=", "+=", "-=", "|=", "++", "--"})) ||
                       (second.text == name && isOneOf(first.text, {"&", "++", "--"}));
            };
            if (std::adjacent_find(equals, tokens.end(), changes) != tokens.end())
                return true;
        }
    }
    return false;
}

bool SourceLines::subscriptsFirstRow(int line) {
    constexpr std::array<std::string_view, 4> firstRow{"[", "0", "]", "["};
    return !std::ranges::search(tokensOf(line), firstRow, {}, &Token::text).empty();
}

bool SourceLines::mentions(int line, std::string_view word) {
    return std::ranges::count(tokensOf(line), word, &Token::text) > 0;
}

} // namespace kp::host
