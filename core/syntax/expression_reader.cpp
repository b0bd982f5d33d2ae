#include "syntax/expression_reader.h"

#include "model/type.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

constexpr int mostDepth = 120;
/// `a + b + c …` is read in a loop, but the tree that it makes is as deep as it is long.
constexpr int longestChain = 100;
/// In tokens. Without a bound, each < of a long text would be followed to its end.
constexpr std::size_t longestType = 200;

/// Python's power, which is written @ here, binds more tightly than all of C's operators.
int bindingOf(std::string_view mark) { return mark == "@" ? precedenceOf("*") + 1 : precedenceOf(mark); }

} // namespace

ExpressionReader::Level::Level(ExpressionReader& reader) : m_reader(reader) {
    if (reader.m_depth == mostDepth)
        throw Unreadable();
    ++reader.m_depth;
}

int ExpressionReader::line() const { return m_tokens.empty() ? 0 : m_tokens[std::min(m_at, m_tokens.size() - 1)].line; }

void ExpressionReader::expect(std::string_view word) {
    if (!accept(word))
        throw Unreadable();
}

std::string ExpressionReader::spelling(std::size_t first, std::size_t end) const {
    std::string words;
    for (std::size_t at = first; at < end; ++at) {
        const bool isApart =
            at > first && ((isIdentifier(textAt(at)) && isIdentifier(textAt(at - 1))) || textAt(at - 1) == ",");
        words.append(isApart ? " " : "").append(textAt(at));
    }
    return words;
}

std::size_t ExpressionReader::afterAngles(std::size_t open) const {
    int depth = 0;
    for (std::size_t at = open; textAt(open) == "<" && at < std::min(m_tokens.size(), open + longestType); ++at) {
        const std::string_view word = textAt(at);
        if (isOneOf(word, {";", "{", "}", ")", "]", "&&", "||", "?", "<<<"}))
            break;
        if (word == "(")
            at = closingBracket(m_tokens, at);
        depth += angleStep(word);
        if (depth <= 0)
            return at + 1;
    }
    return open;
}

std::size_t ExpressionReader::afterTypeWords(std::size_t first) const {
    std::size_t at = first;
    while (at < first + longestType) {
        if (isOneOf(textAt(at), {"__launch_bounds__", "__align__", "alignas", "__attribute__"}) &&
            textAt(at + 1) == "(")
            at = closingBracket(m_tokens, at + 1) + 1;
        else if (isIdentifier(textAt(at)))
            at = afterAngles(at + 1);
        else if (at > first && (isOneOf(textAt(at), {"*", "&", "::"}) || textAt(at - 1) == "extern"))
            ++at;
        else if (at > first && textAt(at) == "[" && textAt(at + 1) == "]" && isIdentifier(textAt(at + 2)))
            at += 2;
        else
            break;
    }
    return at;
}

Node ExpressionReader::make(Kind kind, std::string_view word, std::vector<Node> children) const {
    const int first = !children.empty() && children[0].line > 0 ? children[0].line : line();
    return {kind, word, first, std::move(children)};
}

Node ExpressionReader::expression() {
    Node first = assignment();
    if (peek() != ",")
        return first;
    std::vector<Node> all = nodes(std::move(first));
    while (accept(",") && peek() != ")")
        all.push_back(assignment());
    return make(Kind::List, "(", std::move(all));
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

std::vector<Node> ExpressionReader::items(std::string_view close) {
    std::vector<Node> all;
    while (!accept(close)) {
        all.push_back(accept("...") ? Node{} : assignment());
        if (peek() != close)
            expect(",");
    }
    return all;
}

Node ExpressionReader::list(std::string_view close) { return make(Kind::List, close == ")" ? "(" : "{", items(close)); }

Node ExpressionReader::cast(std::string type, Node operand) const {
    Node node = make(Kind::Cast, "", nodes(std::move(operand)));
    node.type = std::move(type);
    return node;
}

Node ExpressionReader::binary(int lowest) {
    Node left = unary();
    for (int length = 0; bindingOf(peek()) >= lowest; ++length) {
        if (length == longestChain)
            throw Unreadable();
        const std::string_view mark = take();
        left = make(Kind::Binary, mark, nodes(std::move(left), binary(bindingOf(mark) + 1)));
    }
    return left;
}

Node ExpressionReader::increment(std::string_view mark, Node operand) const {
    return make(Kind::Assign, mark == "++" ? "+=" : "-=", nodes(std::move(operand), make(Kind::Number, "1")));
}

Node ExpressionReader::unary() {
    const Level level(*this);
    const std::string_view mark = peek();
    if (isOneOf(mark, {"-", "+", "!", "~", "*", "&", "++", "--"})) {
        ++m_at;
        return mark.size() == 2 ? increment(mark, unary()) : make(Kind::Unary, mark, nodes(unary()));
    }
    if (const std::size_t close = mark == "(" ? afterTypeWords(m_at + 1) : 0;
        close > m_at + 1 && textAt(close) == ")") {
        std::string type = spelling(m_at + 1, close);
        // The types of the source are not known, but `(name) x` can only be a cast, unlike `(name) - x`.
        const bool operandFollows = close + 1 < m_tokens.size() && m_tokens[close + 1].line == m_tokens[close].line &&
                                    (m_tokens[close + 1].kind != Token::Kind::Punctuation || textAt(close + 1) == "(");
        if (type.ends_with('*') || type.ends_with('&') || builtinType(type) || operandFollows) {
            m_at = close + 1;
            return cast(std::move(type), unary());
        }
    }
    return postfix();
}

Node ExpressionReader::postfix() {
    Node node = primary();
    for (int length = 0; length < longestChain; ++length) {
        if (accept("(")) {
            std::vector<Node> children = items(")");
            children.insert(children.begin(), std::move(node));
            node = make(Kind::Call, "", std::move(children));
        } else if (accept("[")) {
            node = make(Kind::Index, "", nodes(std::move(node), subscripts()));
            expect("]");
        } else if (accept(".")) {
            node = make(Kind::Member, name().text, nodes(std::move(node)));
        } else if (accept("->")) {
            node = make(Kind::Member, name().text, nodes(make(Kind::Unary, "*", nodes(std::move(node)))));
        } else if (isOneOf(peek(), {"++", "--"})) {
            node = increment(take(), std::move(node));
            node.isPostfix = true;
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

Node ExpressionReader::subscripts() {
    std::vector<Node> all = nodes(subscript());
    while (accept(","))
        all.push_back(subscript());
    return all.size() == 1 ? std::move(all[0]) : make(Kind::List, "(", std::move(all));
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
        node.text = take();
        if (const std::size_t end = afterAngles(m_at); end > m_at && isOneOf(textAt(end), {"(", "<<<", "::"})) {
            node.templateArguments = spelling(m_at + 1, end - 1);
            m_at = end;
        }
    } while (accept("::"));
    return node;
}

/// What follows `new`. Java's `new int[]{1, 2}` is its list, and `new Type(…)` a call of Type.
Node ExpressionReader::creation() {
    const std::size_t first = m_at;
    m_at = afterTypeWords(first);
    const std::string type = spelling(first, m_at);
    std::vector<Node> extents;
    while (accept("[")) {
        if (peek() != "]")
            extents.push_back(expression());
        expect("]");
    }
    if (accept("{"))
        return list("}");
    if (extents.empty())
        return make(Kind::Name, type);
    Node array = make(Kind::New, "", std::move(extents));
    array.type = type;
    return array;
}

Node ExpressionReader::primary() {
    if (isAtEnd())
        throw Unreadable();
    const Token& token = m_tokens[m_at];
    if (token.kind == Token::Kind::Number)
        return make(Kind::Number, take());
    if (token.kind == Token::Kind::String || token.kind == Token::Kind::Character) {
        while (nextIs(token.kind))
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
    Node operand = expression();
    expect(")");
    return cast(node.templateArguments, std::move(operand));
}

} // namespace kp
