#include "infer/expression_reader.h"

#include "infer/words.h"
#include "model/type.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

using Kind = Node::Kind;

constexpr int mostDepth = 120;
constexpr int longestChain = 100;

/// 0 for what is no binary operator. "@" stands for Python's power.
int precedenceOf(std::string_view mark) {
    int precedence = 0;
    for (const Words level :
         {Words{"||"}, Words{"&&"}, Words{"|"}, Words{"^"}, Words{"&"}, Words{"==", "!="}, Words{"<", ">", "<=", ">="},
          Words{"<<", ">>"}, Words{"+", "-"}, Words{"*", "/", "%"}, Words{"@"}}) {
        ++precedence;
        if (isOneOf(mark, level))
            return precedence;
    }
    return 0;
}

} // namespace

ExpressionReader::Level::Level(ExpressionReader& reader) : m_reader(reader) {
    if (reader.m_depth == mostDepth)
        throw Unreadable();
    ++reader.m_depth;
}

int ExpressionReader::line() const { return m_tokens.empty() ? 0 : m_tokens[std::min(m_at, m_tokens.size() - 1)].line; }

bool ExpressionReader::accept(std::string_view word) {
    const bool found = peek() == word;
    m_at += found;
    return found;
}

void ExpressionReader::expect(std::string_view word) {
    if (!accept(word))
        throw Unreadable();
}

std::string ExpressionReader::spelling(std::size_t first, std::size_t end) const {
    std::string words;
    for (std::size_t at = first; at < end; ++at) {
        const bool isApart =
            at > first && ((isIdentifier(text(at)) && isIdentifier(text(at - 1))) || text(at - 1) == ",");
        words.append(isApart ? " " : "").append(text(at));
    }
    return words;
}

std::size_t ExpressionReader::afterAngles(std::size_t open) const {
    int depth = 0;
    for (std::size_t at = open; text(open) == "<" && at < std::min(m_tokens.size(), open + 200); ++at) {
        const std::string_view word = text(at);
        if (isOneOf(word, {";", "{", "}", ")", "]", "&&", "||", "?", "<<<"}))
            break;
        if (word == "(")
            at = closingBracket(m_tokens, at);
        depth += word == "<" ? 1 : isOneOf(word, {">", ">>", ">>>"}) ? -static_cast<int>(word.size()) : 0;
        if (depth <= 0)
            return at + 1;
    }
    return open;
}

std::size_t ExpressionReader::afterTypeWords(std::size_t first) const {
    std::size_t at = first;
    while (at < first + 200) {
        if (isOneOf(text(at), {"__launch_bounds__", "__align__", "alignas", "__attribute__"}) && text(at + 1) == "(")
            at = closingBracket(m_tokens, at + 1) + 1;
        else if (isIdentifier(text(at)))
            at = afterAngles(at + 1);
        else if (at > first && (isOneOf(text(at), {"*", "&", "::"}) || text(at - 1) == "extern"))
            ++at;
        else if (at > first && text(at) == "[" && text(at + 1) == "]" && isIdentifier(text(at + 2)))
            at += 2;
        else
            break;
    }
    return at;
}

Node ExpressionReader::make(Kind kind, std::string_view word, std::vector<Node> parts) const {
    const int first = !parts.empty() && parts[0].line > 0 ? parts[0].line : line();
    return {.kind = kind, .text = std::string(word), .parts = std::move(parts), .line = first};
}

Node ExpressionReader::expression() {
    Node first = assignment();
    if (peek() != ",")
        return first;
    Node all = make(Kind::List, "(", nodes(std::move(first)));
    while (accept(",") && peek() != ")")
        all.parts.push_back(assignment());
    return all;
}

Node ExpressionReader::assignment() {
    const Level level(*this);
    Node left = binary(1);
    if (accept("?")) {
        Node ifTrue = assignment();
        expect(":");
        return make(Kind::Choice, "?", nodes(std::move(left), std::move(ifTrue), assignment()));
    }
    const std::string_view mark = peek();
    if (!isOneOf(mark, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}))
        return left;
    ++m_at;
    return make(Kind::Assign, mark, nodes(std::move(left), assignment()));
}

Node ExpressionReader::list(std::string_view close) {
    Node all = make(Kind::List, close == ")" ? "(" : "{");
    while (!accept(close)) {
        all.parts.push_back(accept("...") ? Node{} : assignment());
        if (peek() != close)
            expect(",");
    }
    return all;
}

Node ExpressionReader::binary(int lowest) {
    Node left = unary();
    for (int length = 0; precedenceOf(peek()) >= lowest; ++length) {
        if (length == longestChain)
            throw Unreadable();
        const std::string_view mark = text(m_at++);
        left = make(Kind::Binary, mark, nodes(std::move(left), binary(precedenceOf(mark) + 1)));
    }
    return left;
}

Node ExpressionReader::step(std::string_view mark, Node operand) const {
    return make(Kind::Assign, mark == "++" ? "+=" : "-=", nodes(std::move(operand), make(Kind::Number, "1")));
}

Node ExpressionReader::unary() {
    const Level level(*this);
    const std::string_view mark = peek();
    if (isOneOf(mark, {"-", "+", "!", "~", "*", "&", "++", "--"})) {
        ++m_at;
        return mark.size() == 2 ? step(mark, unary()) : make(Kind::Unary, mark, nodes(unary()));
    }
    if (const std::size_t close = mark == "(" ? afterTypeWords(m_at + 1) : 0; close > m_at + 1 && text(close) == ")") {
        std::string type = spelling(m_at + 1, close);
        const bool operandFollows = close + 1 < m_tokens.size() && m_tokens[close + 1].line == m_tokens[close].line &&
                                    (m_tokens[close + 1].kind != Token::Kind::Punctuation || text(close + 1) == "(");
        if (type.ends_with('*') || type.ends_with('&') || builtinType(type) || operandFollows) {
            m_at = close + 1;
            Node cast = make(Kind::Cast, "", nodes(unary()));
            cast.type = std::move(type);
            return cast;
        }
    }
    return postfix();
}

Node ExpressionReader::postfix() {
    Node node = primary();
    for (int length = 0; length < longestChain; ++length) {
        if (accept("(")) {
            Node arguments = list(")");
            arguments.parts.insert(arguments.parts.begin(), std::move(node));
            node = make(Kind::Call, "", std::move(arguments.parts));
        } else if (accept("[")) {
            Node indices = make(Kind::List, "(", nodes(subscript()));
            while (accept(","))
                indices.parts.push_back(subscript());
            node = make(Kind::Index, "",
                        nodes(std::move(node), std::move(indices.parts.size() > 1 ? indices : indices.parts[0])));
            expect("]");
        } else if (accept(".")) {
            node = make(Kind::Member, name().text, nodes(std::move(node)));
        } else if (accept("->")) {
            node = make(Kind::Member, name().text, nodes(make(Kind::Unary, "*", nodes(std::move(node)))));
        } else if (isOneOf(peek(), {"++", "--"})) {
            node = step(text(m_at++), std::move(node));
            node.type = "after";
        } else if (accept("<<<")) {
            Node configuration = list(">>>");
            Node arguments = accept("(") ? list(")") : Node{};
            node = make(Kind::Launch, "", nodes(std::move(node), std::move(configuration), std::move(arguments)));
        } else if (peek() == "<<" && peek(1) == ">>" && peek(2) == "(") { // Its inside was taken for an HTML tag.
            m_at += 3;
            node = make(Kind::Launch, "", nodes(std::move(node), Node{}, list(")")));
        } else {
            break;
        }
    }
    return node;
}

Node ExpressionReader::subscript() {
    const auto bound = [this] { return isOneOf(peek(), {":", ",", "]"}) ? make(Kind::Name, "None") : assignment(); };
    Node start = bound();
    if (!accept(":"))
        return start;
    Node stop = bound();
    accept(":");
    return make(Kind::Slice, "", nodes(std::move(start), std::move(stop), bound()));
}

Node ExpressionReader::name() {
    accept("::");
    Node node = make(Kind::Name, "");
    do {
        if (!isIdentifier(peek()))
            throw Unreadable();
        node.text = text(m_at++);
        if (const std::size_t end = afterAngles(m_at); end > m_at && isOneOf(text(end), {"(", "<<<", "::"})) {
            node.type = spelling(m_at + 1, end - 1);
            m_at = end;
        }
    } while (accept("::"));
    return node;
}

Node ExpressionReader::creation() {
    const std::size_t first = m_at;
    m_at = afterTypeWords(first);
    Node node = make(Kind::New, "");
    node.type = spelling(first, m_at);
    while (accept("[")) {
        if (peek() != "]")
            node.parts.push_back(expression());
        expect("]");
    }
    if (accept("{"))
        return list("}");
    return node.parts.empty() ? make(Kind::Name, node.type) : node;
}

Node ExpressionReader::primary() {
    if (m_at >= m_tokens.size())
        throw Unreadable();
    const Token& token = m_tokens[m_at];
    if (token.kind == Token::Kind::Number)
        return make(Kind::Number, text(m_at++));
    if (token.kind == Token::Kind::String || token.kind == Token::Kind::Character) {
        while (m_at < m_tokens.size() && m_tokens[m_at].kind == token.kind)
            ++m_at;
        return make(Kind::String, token.text.substr(1, token.text.size() - 2));
    }
    if (accept("{"))
        return list("}");
    if (accept("["))
        return list("]");
    if (accept("new"))
        return creation();
    if (accept("(")) {
        Node inner = peek() == ")" ? make(Kind::List, "(") : expression();
        expect(")");
        return inner;
    }
    if (accept("sizeof")) {
        const bool isBracketed = peek() == "(";
        const std::size_t first = m_at + isBracketed;
        const std::size_t end = isBracketed ? closingBracket(m_tokens, m_at) : m_at + 1;
        m_at = end + isBracketed;
        return make(Kind::SizeOf, spelling(first, end));
    }
    Node node = name();
    if (!isOneOf(node.text, {"static_cast", "reinterpret_cast", "const_cast"}))
        return node;
    expect("(");
    Node cast = make(Kind::Cast, "", nodes(expression()));
    cast.type = node.type;
    expect(")");
    return cast;
}

} // namespace kp::infer
