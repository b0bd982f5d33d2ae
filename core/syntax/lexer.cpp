#include "syntax/lexer.h"

#include "syntax/characters.h"

#include <algorithm>

namespace kp {

namespace {

bool isNameStart(char c) { return isLetter(c) || c == '_' || c == '$' || (c & 0x80); }
bool isNamePart(char c) { return isNameStart(c) || isDigit(c); }

std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == std::string_view::npos ? text.size() : at + end.size();
}

/// A preprocessing number, which takes in suffixes, separators and signed exponents.
std::size_t numberLength(std::string_view text) {
    std::size_t at = 1;
    for (; at < text.size(); ++at) {
        const char c = text[at];
        const char before = static_cast<char>(text[at - 1] | 0x20);
        const bool exponentSign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
        const bool separator = c == '\'' && at + 1 < text.size() && isNamePart(text[at + 1]);
        if (!isNamePart(c) && c != '.' && !exponentSign && !separator)
            break;
    }
    return at;
}

std::size_t quotedLength(std::string_view text) {
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == '\\')
            ++at;
        else if (text[at] == '\n')
            return at;
        else if (text[at] == text[0])
            return at + 1;
    }
    return text.size();
}

std::size_t rawStringLength(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos)
        return text.size();
    std::vector<char> end{')'};
    end.insert(end.end(), text.begin() + 2, text.begin() + open);
    end.push_back('"');
    return through(text, {end.data(), end.size()}, open);
}

std::size_t punctuationLength(std::string_view text) {
    constexpr std::string_view longer[] = {
        "<<<", ">>>", "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "++",  "--",  "->",  "::",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    const auto* found = std::ranges::find_if(longer, [&](std::string_view mark) { return text.starts_with(mark); });
    return found == std::end(longer) ? 1 : found->size();
}

/// How much white space or comment `text` starts with.
std::size_t blankLength(std::string_view text) {
    if (text.starts_with("//"))
        return through(text, "\n", 0);
    if (text.starts_with("/*"))
        return through(text, "*/", 2);
    return text.starts_with("\\\n") || static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

Token tokenAt(std::string_view text, int line) {
    const auto token = [&](Token::Kind kind, std::size_t length) { return Token{kind, text.substr(0, length), line}; };
    if (text.starts_with("R\""))
        return token(Token::Kind::String, rawStringLength(text));
    if (isNameStart(text[0]))
        return token(Token::Kind::Name, std::ranges::find_if_not(text, isNamePart) - text.begin());
    if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1])))
        return token(Token::Kind::Number, numberLength(text));
    if (text[0] == '"' || text[0] == '\'')
        return token(text[0] == '"' ? Token::Kind::String : Token::Kind::Character, quotedLength(text));
    return token(Token::Kind::Punctuation, punctuationLength(text));
}

} // namespace

std::vector<Token> lex(std::string_view source) {
    std::vector<Token> tokens;
    for (int line = 1; !source.empty();) {
        std::size_t length = blankLength(source);
        if (length == 0)
            length = tokens.emplace_back(tokenAt(source, line)).text.size();
        line += std::ranges::count(source.substr(0, length), '\n');
        source.remove_prefix(length);
    }
    return tokens;
}

std::string_view textOf(std::span<const Token> tokens) {
    return tokens.empty() ? "" : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && isNameStart(text[0]) && std::ranges::all_of(text, isNamePart);
}

} // namespace kp
