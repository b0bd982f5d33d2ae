#pragma once

#include "syntax/syntax_tree.h"
#include "syntax/token_cursor.h"

namespace kp {

/// The half of the parser that reads expressions.
class ExpressionReader : protected TokenCursor {
protected:
    using Kind = Node::Kind;

    /// Ends the statement that is being read.
    struct Unreadable : std::exception {};

    /// Counts one level of nesting for as long as it lives, so that no text can exhaust the stack.
    class Level {
    public:
        explicit Level(ExpressionReader& reader);
        ~Level() { --m_reader.m_depth; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        ExpressionReader& m_reader;
    };

    explicit ExpressionReader(Tokens tokens) : TokenCursor(tokens) {}

    int line() const;
    void expect(std::string_view word);
    /// The tokens from `first` up to `end`, with a space only where two words would run together.
    std::string spelling(std::size_t first, std::size_t end) const;
    /// The place after the template arguments that open at `open`; `open` itself where they are none.
    std::size_t afterAngles(std::size_t open) const;
    /// The place after a run of words, template arguments and stars.
    std::size_t afterTypeWords(std::size_t first) const;
    /// The node is on the line of its first child.
    Node make(Kind kind, std::string_view word, std::vector<Node> children = {}) const;

    Node expression();
    Node assignment();
    /// The items up to `close`, after the opening bracket.
    std::vector<Node> items(std::string_view close);
    Node list(std::string_view close);

private:
    Node binary(int lowest);
    Node unary();
    Node postfix();
    Node cast(std::string type, Node operand) const;
    Node subscripts();
    Node subscript();
    Node primary();
    Node name();
    Node creation();
    Node increment(std::string_view mark, Node operand) const;

    int m_depth = 0;
};

/// Moves its operands, which a list in braces would copy.
template <class... Nodes> std::vector<Node> nodes(Nodes... operands) {
    std::vector<Node> all;
    all.reserve(sizeof...(operands));
    (all.push_back(std::move(operands)), ...);
    return all;
}

} // namespace kp
