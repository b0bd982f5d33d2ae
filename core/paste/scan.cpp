#include "paste/scan.h"

#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

/// 0 where the apostrophe that `text` starts with opens no character literal.
std::size_t characterLength(std::string_view text) {
    if (text.size() > 2 && text[1] != '\\')
        return text[2] == '\'' ? 3 : 0;
    const std::size_t close = text.substr(0, 7).find('\'', 3);
    return close == npos ? 0 : close + 1;
}

/// Hides from the lexer what would open a literal or a comment in prose.
std::string masked(std::string text) {
    const std::size_t lastCommentEnd = text.rfind("*/");
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        const char before = at > 0 ? text[at - 1] : ' ';
        const bool isNeverClosed = lastCommentEnd == npos || lastCommentEnd < at;
        const bool isFilePattern = isWordPart(before) && rest.starts_with("/*."); // As in src/*.cu.
        if (rest[0] == '\'' && !isDigit(before)) {
            if (const std::size_t length = characterLength(rest))
                at += length - 1;
            else
                text[at] = isLetter(before) ? '_' : '@'; // "don't" stays one word.
        } else if (rest.starts_with("/*") && (isNeverClosed || isFilePattern)) {
            text[at + 1] = '@';
        }
    }
    return text;
}

} // namespace

bool isTypeWord(std::string_view word) {
    return isOneOf(word, {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned",
                          "auto", "size_t", "dim3"});
}

bool isQualifier(std::string_view word) {
    return isOneOf(word, {"const",        "constexpr",  "static",       "extern",       "inline",
                          "volatile",     "register",   "typename",     "__global__",   "__device__",
                          "__host__",     "__shared__", "__constant__", "__managed__",  "__forceinline__",
                          "__noinline__", "__inline__", "__inline",     "__restrict__", "__restrict"});
}

bool isKeyword(std::string_view word) {
    return isTypeWord(word) || isQualifier(word) ||
           isOneOf(word, {"if",      "else",      "for",      "while",  "do",      "switch",   "case",
                          "default", "break",     "continue", "return", "goto",    "sizeof",   "new",
                          "delete",  "struct",    "class",    "union",  "enum",    "typedef",  "template",
                          "using",   "namespace", "operator", "public", "private", "protected"});
}

bool isDirectiveName(std::string_view word) {
    return isOneOf(word, {"include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
                          "error", "warning", "line"});
}

Scan::Scan(std::string_view text) : m_text(text), m_masked(masked(m_text)), m_tokens(lex(m_masked)) {
    for (std::size_t at = 0; at + 2 < size(); ++at) {
        if ((*this)[at] == "#" && (*this)[at + 1] == "define")
            m_macros.insert((*this)[at + 2]);
    }
}

bool Scan::has(std::string_view word) const { return mentions(m_tokens, word); }

std::size_t Scan::begin(std::size_t at) const {
    return at < size() ? m_tokens[at].text.begin() - std::string_view(m_masked).begin() : m_text.size();
}

std::size_t Scan::firstOnLine(int number) const {
    return std::ranges::lower_bound(m_tokens, number, {}, &Token::line) - m_tokens.begin();
}

bool Scan::isIncludeOn(int number) const {
    const std::size_t at = firstOnLine(number);
    return line(at) == number && (*this)[at] == "#" && (*this)[at + 1] == "include";
}

std::size_t Scan::nextLine(std::size_t at) const {
    return std::ranges::upper_bound(m_tokens, line(at), {}, &Token::line) - m_tokens.begin();
}

std::size_t Scan::directiveEnd(std::size_t at) const {
    std::size_t lineEnd = m_text.find('\n', begin(at));
    while (lineEnd != npos && m_text[m_text.find_last_not_of(" \t", lineEnd - 1)] == '\\')
        lineEnd = m_text.find('\n', lineEnd + 1);
    while (at < size() && begin(at) < lineEnd)
        ++at;
    return at;
}

bool Scan::readsAsProse(std::size_t first, std::size_t end) const {
    int words = 0;
    for (std::size_t at = first; at < end; ++at) {
        const std::string_view word = (*this)[at];
        if (!isName(at) || word.starts_with("__") || definesMacro(word))
            words = 0;
        else if (!isKeyword(word) && ++words == 3)
            return true;
    }
    return false;
}

std::vector<TextEdit> Scan::commentOut(std::size_t first, std::size_t end) const {
    const std::size_t from = begin(first);
    const std::size_t to = this->end(end - 1);
    const std::size_t lineEnd = std::min(m_text.find('\n', to), m_text.size());
    const std::string_view rest = text().substr(to, lineEnd - to);
    // What follows on the last line must not vanish in a // comment: more code, or the start of a block comment.
    const bool opensComment = !trimmed(rest).starts_with("//") && contains(rest, "/*") && !contains(rest, "*/");
    const bool isFollowed = (end < size() && begin(end) < lineEnd) || opensComment;
    const std::string_view whole = text().substr(from, to - from);
    if (isFollowed && whole.find('\n') == npos && !contains(whole, "*/"))
        return {{from, 0, "/* "}, {to, 0, " */"}};
    const std::size_t lineStart = m_text.rfind('\n', from) + 1;
    const std::size_t start = trimmed(text().substr(lineStart, from - lineStart)).empty() ? lineStart : from;
    std::vector<TextEdit> edits;
    for (std::size_t at = start; at < to;) {
        const std::size_t next = std::min(m_text.find('\n', at), m_text.size());
        if (!trimmed(text().substr(at, next - at)).empty())
            edits.push_back({at, 0, "// "});
        at = next + 1;
    }
    // A last backslash would carry the comment over to the next line.
    if (isFollowed)
        edits.push_back({to, 0, whole.ends_with('\\') ? " //\n" : "\n"});
    else if (trimmed(text().substr(from, lineEnd - from)).ends_with('\\'))
        edits.push_back({lineEnd, 0, " //"});
    return edits;
}

} // namespace kp::paste
