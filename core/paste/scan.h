#pragma once

#include "paste/repaired_text.h"
#include "syntax/characters.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

namespace kp::paste {

/// int, float, dim3 and their kin.
bool isTypeWord(std::string_view word);
/// const, static, __global__ and their kin.
bool isQualifier(std::string_view word);
bool isKeyword(std::string_view word);
/// What follows the # of a directive.
bool isDirectiveName(std::string_view word);

/// The tokens of a text that may hold prose, whose apostrophes open nothing. A place outside the tokens is harmless:
/// it has an empty text and is of no kind.
class Scan {
public:
    explicit Scan(std::string_view text);
    Scan(const Scan&) = delete;
    Scan& operator=(const Scan&) = delete;

    std::string_view text() const { return m_text; }
    std::size_t size() const { return m_tokens.size(); }
    Tokens tokens() const { return m_tokens; }
    Tokens tokens(std::size_t first, std::size_t end) const { return tokens().subspan(first, end - first); }
    std::size_t placeOf(const Token& token) const { return &token - m_tokens.data(); }

    std::string_view operator[](std::size_t at) const { return at < size() ? m_tokens[at].text : ""; }
    bool is(std::size_t at, Words words) const { return isOneOf((*this)[at], words); }
    bool is(std::size_t at, Token::Kind kind) const { return at < size() && m_tokens[at].kind == kind; }
    /// Whether these words follow each other from there on.
    bool spells(std::size_t at, Words words) const {
        return std::ranges::all_of(words, [&](std::string_view word) { return (*this)[at++] == word; });
    }
    bool isName(std::size_t at) const { return is(at, Token::Kind::Name); }
    /// A name that is no keyword.
    bool isPlain(std::size_t at) const { return isName(at) && !isKeyword((*this)[at]); }
    bool endsOperand(std::size_t at) const { return isPlain(at) || is(at, Token::Kind::Number) || is(at, {")", "]"}); }
    bool has(std::string_view word) const;
    bool definesMacro(std::string_view name) const { return m_macros.contains(name); }

    int line(std::size_t at) const { return at < size() ? m_tokens[at].line : 0; }
    std::size_t begin(std::size_t at) const;
    std::size_t end(std::size_t at) const { return begin(at) + (*this)[at].size(); }
    /// Whether nothing stands between the token and the one before.
    bool touches(std::size_t at) const { return at > 0 && at < size() && end(at - 1) == begin(at); }
    bool startsLine(std::size_t at) const { return line(at - 1) != line(at); }
    /// The first token of this line, or else of a later one.
    std::size_t firstOnLine(int number) const;
    bool isIncludeOn(int number) const;
    /// The first token of a later line.
    std::size_t nextLine(std::size_t at) const;
    /// The token after the directive that starts here.
    std::size_t directiveEnd(std::size_t at) const;
    std::size_t closing(std::size_t open) const { return closingBracket(m_tokens, open); }
    /// Whether three names follow each other there with only keywords between them, as they do in a sentence alone.
    bool readsAsProse(std::size_t first, std::size_t end) const;

    TextEdit replace(std::size_t first, std::size_t last, std::string with) const {
        return {begin(first), end(last) - begin(first), std::move(with)};
    }
    TextEdit insertBefore(std::size_t at, std::string what) const { return {begin(at), 0, std::move(what)}; }
    TextEdit insertAfter(std::size_t at, std::string what) const { return {end(at), 0, std::move(what)}; }
    /// Turns the tokens into a comment, on the lines where they are.
    std::vector<TextEdit> commentOut(std::size_t first, std::size_t end) const;

private:
    std::string m_text;
    std::string m_masked; ///< As long as the text, so that places agree. The tokens are views into it.
    std::vector<Token> m_tokens;
    std::set<std::string_view> m_macros;
};

} // namespace kp::paste
