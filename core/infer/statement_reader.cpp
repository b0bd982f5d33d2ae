#include "infer/expression_reader.h"
#include "infer/words.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

using Kind = Node::Kind;

class StatementReader : ExpressionReader {
public:
    explicit StatementReader(std::span<const Token> tokens) : ExpressionReader(tokens) {}

    std::vector<Node> all() {
        std::vector<Node> statements;
        while (m_at < m_tokens.size())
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
            for (m_at = first + 1; m_at < m_tokens.size() && m_tokens[m_at].line == m_tokens[first].line &&
                                   !isOneOf(text(m_at - 1), {";", ":", "...", "`"}) && !isOneOf(peek(), {"{", "}"});)
                ++m_at;
            // Whatever the variable was before, it is that no longer.
            if (isIdentifier(text(first)) && text(first + 1) == "=")
                return make(Kind::Assign, "=", nodes(make(Kind::Name, text(first)), Node{}));
            return {};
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
        if (accept("switch")) {
            Node chosen = bracketed();
            return make(Kind::Loop, "switch", nodes(std::move(chosen), Node{}, Node{}, statement()));
        }
        if (accept("return"))
            return ended(make(Kind::Return, "", nodes(peek() == ";" ? Node{} : expression())));
        if (isOneOf(peek(), {"break", "continue"}))
            return ended(make(Kind::Jump, text(m_at++)));
        if (isOneOf(peek(), {"case", "typedef", "using", "goto", "asm", "delete", "import", "else"}))
            throw Unreadable();
        if (accept("enum"))
            return enumerators();
        const std::size_t words = afterTypeWords(m_at);
        const auto says = [&](std::string_view word) {
            return std::ranges::count(m_tokens.subspan(m_at, std::min(words, m_tokens.size()) - m_at), word,
                                      &Token::text) > 0;
        };
        if (text(words) == "{" && (says("namespace") || says("extern") || says("class") || says("struct"))) {
            m_at = words + 1;
            return block(Kind::Sequence);
        }
        return ended(simpleStatement());
    }

    Node ended(Node node) {
        const bool endsLine = m_at >= m_tokens.size() || peek() == "}" || m_tokens[m_at].line > m_tokens[m_at - 1].line;
        // A line of prose reads like a declaration without a value.
        const bool couldBeProse = node.kind == Kind::Sequence && node.parts[0].parts[0].kind == Kind::Unknown;
        if (!accept(";") && node.kind != Kind::Function && (couldBeProse || (!endsLine && node.kind != Kind::Launch)))
            throw Unreadable();
        return node;
    }

    Node block(Kind kind) {
        Node node = make(kind, "");
        while (m_at < m_tokens.size() && !accept("}"))
            node.parts.push_back(statement());
        return node;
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
        Node node = make(Kind::Loop, text(m_at++), std::vector<Node>(4));
        if (node.text == "do") {
            node.parts[3] = statement();
            node.parts[1] = accept("while") && peek() == "(" ? bracketed() : Node{};
            return node;
        }
        if (node.text == "while") {
            node.parts[1] = bracketed();
        } else {
            expect("(");
            node.parts[0] = peek() == ";" ? Node{} : simpleStatement();
            expect(";");
            node.parts[1] = peek() == ";" ? Node{} : expression();
            expect(";");
            node.parts[2] = peek() == ")" ? Node{} : expression();
            expect(")");
        }
        node.parts[3] = statement();
        return node;
    }

    Node enumerators() {
        m_at = afterTypeWords(m_at);
        expect("{");
        Node all = make(Kind::Sequence, "");
        for (Node& item : list("}").parts) {
            if (item.kind == Kind::Assign)
                all.parts.push_back(make(Kind::Declare, item.parts[0].text, nodes(std::move(item.parts[1]))));
        }
        return all;
    }

    /// A function, declarations or an expression.
    Node simpleStatement() {
        const std::size_t first = m_at;
        const std::size_t name = afterTypeWords(first) - 1;
        if (name + 1 <= first + 1 || !isIdentifier(text(name)) || text(name - 1) == "::" ||
            !isOneOf(text(name + 1), {"=", ";", ",", "[", "(", "{"}))
            return expression();
        if (text(name + 1) == "(") {
            const std::size_t close = closingBracket(m_tokens, name + 1);
            if (const std::size_t body = afterTypeWords(close + 1); text(body) == "{")
                return function(first, name, close, body);
        }
        std::size_t stars = name;
        while (isOneOf(text(stars - 1), {"*", "&", "__restrict__"}))
            --stars;
        const std::string type = spelling(first, stars);
        Node all = make(Kind::Sequence, "");
        m_at = stars;
        do
            all.parts.push_back(declarator(type));
        while (accept(","));
        return all;
    }

    Node declarator(std::string type) {
        for (; isOneOf(peek(), {"*", "&", "const", "__restrict__"}); ++m_at)
            type += peek().size() == 1 ? peek() : "";
        if (!isIdentifier(peek()))
            throw Unreadable();
        Node node = make(Kind::Declare, text(m_at++), nodes(Node{}));
        node.type = std::move(type);
        while (accept("[")) {
            node.parts.push_back(peek() == "]" ? Node{} : expression());
            expect("]");
        }
        if (accept("("))
            node.parts[0] = list(")");
        else if (accept("=") || peek() == "{")
            node.parts[0] = assignment();
        return node;
    }

    Node function(std::size_t first, std::size_t name, std::size_t close, std::size_t body) {
        Node parameters = make(Kind::List, "(");
        for (std::span<const Token> tokens : splitAtCommas(m_tokens.subspan(name + 2, close - name - 2), true)) {
            tokens = tokens.first(
                std::ranges::find_if(tokens, [](const Token& token) { return isOneOf(token.text, {"=", "["}); }) -
                tokens.begin());
            Node& parameter = parameters.parts.emplace_back(make(Kind::Declare, ""));
            for (const Token& token : tokens) {
                parameter.text = token.kind == Token::Kind::Name ? token.text : parameter.text;
                parameter.type += token.text == "&" ? "&" : "";
            }
        }
        m_at = body + 1;
        Node node = make(Kind::Function, text(name), nodes(std::move(parameters), block(Kind::Block)));
        node.type = spelling(first, name);
        return node;
    }
};

} // namespace

std::vector<Node> parseStatements(std::span<const Token> tokens) { return StatementReader(tokens).all(); }

void forEachNode(const Node& node, const std::function<void(const Node&)>& visit) {
    visit(node);
    for (const Node& part : node.parts)
        forEachNode(part, visit);
}

} // namespace kp::infer
