#pragma once

#include "syntax/tokens.h"

namespace kp {

/// A place among tokens, on which a recursive-descent parser is built. Past the last token, every text is empty.
class TokenCursor {
protected:
    explicit TokenCursor(Tokens tokens) : m_tokens(tokens) {}

    bool isAtEnd() const { return m_at >= m_tokens.size(); }
    std::string_view textAt(std::size_t at) const { return at < m_tokens.size() ? m_tokens[at].text : ""; }
    std::string_view peek(std::size_t ahead = 0) const { return textAt(m_at + ahead); }
    bool nextIs(Token::Kind kind) const { return !isAtEnd() && m_tokens[m_at].kind == kind; }

    /// Passes the next token, and returns it.
    std::string_view take() { return textAt(m_at++); }

    /// Passes the next token if it is this word.
    bool accept(std::string_view word) {
        const bool found = peek() == word;
        m_at += found;
        return found;
    }

    Tokens m_tokens;
    std::size_t m_at = 0; ///< The next token.
};

} // namespace kp
