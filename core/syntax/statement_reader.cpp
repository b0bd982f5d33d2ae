#include "syntax/expression_reader.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

class StatementReader : ExpressionReader {
public:
    explicit StatementReader(Tokens tokens) : ExpressionReader(tokens) {}

    std::vector<Node> all() {
        std::vector<Node> statements;
        while (!isAtEnd())
            statements.push_back(statement());
        return statements;
    }

private:
    /// After a failure it goes on at the next statement, line or brace.
    Node statement() {
        const std::size_t first = m_at;
        try {
            const Level level(*this);
            return readStatement();
        } catch (const Unreadable&) {
            skipRestOfStatement(first);
            // Whatever the variable was before, it is that no longer.
            if (isIdentifier(textAt(first)) && textAt(first + 1) == "=")
                return make(Kind::Assign, "=", nodes(make(Kind::Name, textAt(first)), Node{}));
            return {};
        }
    }

    void skipRestOfStatement(std::size_t first) {
        for (m_at = first + 1; !isAtEnd() && m_tokens[m_at].line == m_tokens[first].line; ++m_at) {
            if (isOneOf(textAt(m_at - 1), {";", ":", "...", "`"}) || isOneOf(peek(), {"{", "}"}))
                return;
        }
    }

    Node readStatement() {
        if (accept(";") || accept("…"))
            return {};
        if (accept("{"))
            return block(Kind::Block);
        if (accept("if"))
            return branch();
        if (isOneOf(peek(), {"for", "while", "do"}))
            return loop();
        // Like the body of a loop, that of a switch may be left by `break`, and need not run.
        if (accept("switch")) {
            Node chosen = bracketed();
            return make(Kind::Loop, "switch", nodes(std::move(chosen), Node{}, Node{}, statement()));
        }
        if (accept("return"))
            return ended(make(Kind::Return, "", nodes(peek() == ";" ? Node{} : expression())));
        if (isOneOf(peek(), {"break", "continue"}))
            return ended(make(Kind::Jump, take()));
        if (isOneOf(peek(), {"case", "typedef", "using", "goto", "asm", "delete", "import", "else"}))
            throw Unreadable();
        if (accept("enum"))
            return enumerators();
        const std::size_t words = afterTypeWords(m_at);
        const auto says = [&](std::string_view word) {
            return mentions(m_tokens.subspan(m_at, std::min(words, m_tokens.size()) - m_at), word);
        };
        if (textAt(words) == "{" && (says("namespace") || says("extern") || says("class") || says("struct"))) {
            m_at = words + 1;
            return block(Kind::Sequence);
        }
        return ended(simpleStatement());
    }

    /// Passes the semicolon. Posts often lose it, so the end of the line will do where the statement is plainly code.
    Node ended(Node node) {
        if (accept(";") || node.kind == Kind::Function)
            return node;
        const bool endsLine = isAtEnd() || peek() == "}" || m_tokens[m_at].line > m_tokens[m_at - 1].line;
        // A line of prose reads like a declaration without a value.
        const bool couldBeProse =
            node.kind == Kind::Sequence && node.items().front().initialiser().kind == Kind::Unknown;
        if (couldBeProse || (!endsLine && node.kind != Kind::Launch))
            throw Unreadable();
        return node;
    }

    Node block(Kind kind) {
        std::vector<Node> statements;
        while (!isAtEnd() && !accept("}"))
            statements.push_back(statement());
        return make(kind, "", std::move(statements));
    }

    Node bracketed() {
        expect("(");
        Node inner = expression();
        expect(")");
        return inner;
    }

    Node branch() {
        accept("constexpr");
        Node condition = bracketed();
        Node ifTrue = statement();
        return make(Kind::If, "",
                    nodes(std::move(condition), std::move(ifTrue), accept("else") ? statement() : Node{}));
    }

    Node loop() {
        const std::string_view keyword = take();
        Node start, condition, step, body;
        if (keyword == "do") {
            body = statement();
            condition = accept("while") && peek() == "(" ? bracketed() : Node{};
        } else if (keyword == "while") {
            condition = bracketed();
            body = statement();
        } else {
            expect("(");
            start = peek() == ";" ? Node{} : simpleStatement();
            expect(";");
            condition = peek() == ";" ? Node{} : expression();
            expect(";");
            step = peek() == ")" ? Node{} : expression();
            expect(")");
            body = statement();
        }
        return make(Kind::Loop, keyword,
                    nodes(std::move(start), std::move(condition), std::move(step), std::move(body)));
    }

    /// Those that have a value become constants.
    Node enumerators() {
        m_at = afterTypeWords(m_at);
        expect("{");
        std::vector<Node> constants;
        for (const Node& item : items("}")) {
            if (item.kind == Kind::Assign)
                constants.push_back(make(Kind::Declare, item.target().text, nodes(item.value())));
        }
        return make(Kind::Sequence, "", std::move(constants));
    }

    /// A function, declarations or an expression.
    Node simpleStatement() {
        const std::size_t first = m_at;
        const std::size_t name = afterTypeWords(first) - 1;
        const bool hasTypeAndName = name + 1 > first + 1 && isIdentifier(textAt(name)) && textAt(name - 1) != "::";
        if (!hasTypeAndName || !isOneOf(textAt(name + 1), {"=", ";", ",", "[", "(", "{"}))
            return expression();
        if (textAt(name + 1) == "(") {
            const std::size_t close = closingBracket(m_tokens, name + 1);
            if (const std::size_t body = afterTypeWords(close + 1); textAt(body) == "{")
                return function(first, name, close, body);
        }
        // In `float *a, b;` the star belongs to a alone.
        std::size_t stars = name;
        while (isOneOf(textAt(stars - 1), {"*", "&", "__restrict__"}))
            --stars;
        const std::string type = spelling(first, stars);
        std::vector<Node> variables;
        m_at = stars;
        do
            variables.push_back(declarator(type));
        while (accept(","));
        return make(Kind::Sequence, "", std::move(variables));
    }

    Node declarator(std::string type) {
        for (; isOneOf(peek(), {"*", "&", "const", "__restrict__"}); ++m_at)
            type += peek().size() == 1 ? peek() : "";
        if (!isIdentifier(peek()))
            throw Unreadable();
        const std::string_view name = take();
        std::vector<Node> children(1); // The initialiser, and then the extents.
        while (accept("[")) {
            children.push_back(peek() == "]" ? Node{} : expression());
            expect("]");
        }
        if (accept("("))
            children.front() = list(")");
        else if (accept("=") || peek() == "{")
            children.front() = assignment();
        Node variable = make(Kind::Declare, name, std::move(children));
        variable.type = std::move(type);
        return variable;
    }

    Node function(std::size_t first, std::size_t name, std::size_t close, std::size_t body) {
        std::vector<Node> parameters;
        for (Tokens tokens : splitAtCommas(m_tokens.subspan(name + 2, close - name - 2), true)) {
            // Its name is the last word before any default value or extent.
            tokens = tokens.first(std::min(placeOfWord(tokens, "="), placeOfWord(tokens, "[")));
            Node& parameter = parameters.emplace_back(make(Kind::Declare, ""));
            for (const Token& token : tokens) {
                parameter.text = token.kind == Token::Kind::Name ? token.text : parameter.text;
                parameter.type += token.text == "&" ? "&" : "";
            }
        }
        m_at = body + 1;
        Node node =
            make(Kind::Function, textAt(name), nodes(make(Kind::List, "(", std::move(parameters)), block(Kind::Block)));
        node.type = spelling(first, name);
        return node;
    }
};

} // namespace

std::vector<Node> parseStatements(Tokens tokens) { return StatementReader(tokens).all(); }

} // namespace kp
