#include "expression/expression_meter.h"
#include "expression/expression_node.h"
#include "model/finding.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "syntax/token_cursor.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <ranges>

namespace kp {

namespace {

using Node = std::shared_ptr<const ExpressionNode>;
using Op = ExpressionNode::Op;
using Kind = Number::Kind;

constexpr std::size_t maxDepth = 200;
constexpr std::size_t maxWeight = 100'000;
/// Parsing a token takes about as long as so many operations.
constexpr std::size_t operationsPerToken = 16;

Node constant(Number value) { return Expression(value).root(); }
Node integer(std::int64_t value) { return constant(Number::of(value)); }

Node finish(ExpressionNode node) {
    bool foldable = node.op >= Op::Choose;
    for (const Node& operand : node.operands) {
        node.depth = std::max(node.depth, operand->depth + 1);
        node.weight += operand->weight;
        foldable = foldable && operand->op == Op::Constant;
    }
    if (node.depth > maxDepth || node.weight > maxWeight)
        throw InputError(
            formatted("the expression is too large: over {} levels or {} operations", maxDepth, maxWeight));
    Node made = std::make_shared<ExpressionNode>(std::move(node));
    try {
        return foldable ? constant(Expression(made).evaluate({})) : made;
    } catch (const InputError&) {
        return made; // 1 / 0 is an error only if evaluation gets to it.
    }
}

Node cast(const Node& operand, Scalar target) {
    if (sizeOf(target) == 8 && numberKindOf(target) == operand->kind)
        return operand;
    return finish({.op = Op::Cast, .kind = numberKindOf(target), .operands = {operand}, .target = target});
}

Node convert(const Node& operand, Kind kind) {
    return cast(operand, kind == Kind::Real ? Scalar::F64 : kind == Kind::Unsigned ? Scalar::U64 : Scalar::I64);
}

Node truth(const Node& operand) { return cast(operand, Scalar::Bool); }

/// With C's usual arithmetic conversions.
Node binary(Op op, const Node& left, const Node& right) {
    const bool shift = op == Op::ShiftLeft || op == Op::ShiftRight;
    const Kind common = shift ? left->kind : std::max(left->kind, right->kind);
    const bool compares = op >= Op::Less && op <= Op::NotEqual;
    return finish({.op = op,
                   .kind = compares ? Kind::Signed : common,
                   .operands = {convert(left, common), convert(right, common)}});
}

Node choose(const Node& condition, const Node& ifTrue, const Node& ifFalse) {
    const Kind common = std::max(ifTrue->kind, ifFalse->kind);
    const Node test = truth(condition);
    if (test->op == Op::Constant)
        return convert(test->bits ? ifTrue : ifFalse, common);
    return finish(
        {.op = Op::Choose, .kind = common, .operands = {test, convert(ifTrue, common), convert(ifFalse, common)}});
}

struct BinaryOperator {
    std::string_view text;
    int precedence;
    Op op;
};

constexpr BinaryOperator binaryOperators[] = {
    {"||", 1, Op::Choose},     {"&&", 2, Op::Choose},      {"|", 3, Op::Or},           {"^", 4, Op::Xor},
    {"&", 5, Op::And},         {"==", 6, Op::Equal},       {"!=", 6, Op::NotEqual},    {"<", 7, Op::Less},
    {">", 7, Op::Less},        {"<=", 7, Op::LessOrEqual}, {">=", 7, Op::LessOrEqual}, {"<<", 8, Op::ShiftLeft},
    {">>", 8, Op::ShiftRight}, {"+", 9, Op::Add},          {"-", 9, Op::Subtract},     {"*", 10, Op::Multiply},
    {"/", 10, Op::Divide},     {"%", 10, Op::Remainder},
};

void requireInteger(const Node& operand, std::string_view use) {
    if (operand->kind != Kind::Real)
        return;
    const std::string_view advice = use == "%"   ? "use fmod(a, b)"
                                    : use == "^" ? "for a power, use pow(a, b)"
                                                 : "cast with (int)";
    throw InputError(formatted("{} needs whole numbers; {}", use, advice));
}

Node apply(const BinaryOperator& mark, const Node& left, const Node& right) {
    if (mark.op == Op::Choose)
        return mark.text == "&&" ? choose(left, truth(right), integer(0)) : choose(left, integer(1), truth(right));
    if (mark.op >= Op::Remainder && mark.op <= Op::Xor) {
        requireInteger(left, mark.text);
        requireInteger(right, mark.text);
    }
    return mark.text == ">" || mark.text == ">=" ? binary(mark.op, right, left) : binary(mark.op, left, right);
}

Node literal(std::string_view written) {
    std::string text(written);
    std::erase(text, '\'');
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
    const bool hex = text.starts_with("0x");
    const bool real = text.find_first_of(hex ? ".p" : ".e") != std::string::npos;
    const std::size_t digitsEnd = text.find_last_not_of(real ? "fl" : "ul") + 1;
    const std::string suffix = text.substr(digitsEnd);
    const int base = hex ? 16 : text.starts_with("0b") ? 2 : !real && text[0] == '0' ? 8 : 10;
    const char* first = text.data() + (base == 16 || base == 2 ? 2 : 0);
    const char* last = text.data() + digitsEnd;

    double value = 0;
    std::uint64_t bits = 0;
    const auto result =
        real ? std::from_chars(first, last, value, hex ? std::chars_format::hex : std::chars_format::general)
             : std::from_chars(first, last, bits, base);
    if (result.ec == std::errc::result_out_of_range)
        throw InputError(formatted("{} does not fit into 64 bits", written));
    if (result.ec != std::errc() || result.ptr != last)
        throw InputError(formatted("{} is not a number", written));
    if (real)
        return constant(Number::of(suffix == "f" ? static_cast<float>(value) : value));
    const bool isUnsigned = bits > INT64_MAX || (suffix.size() > 1 && suffix.find('u') != std::string::npos);
    return constant({isUnsigned ? Kind::Unsigned : Kind::Signed, bits});
}

class Parser : TokenCursor {
public:
    Parser(Tokens tokens, const Expression::Scope& scope) : TokenCursor(tokens), m_scope(scope) {}

    Node whole() {
        if (m_tokens.empty())
            throw InputError("a number or an expression is needed here");
        ExpressionMeter::count(operationsPerToken * m_tokens.size());
        Node root = conditional();
        if (m_at < m_tokens.size())
            throw InputError(formatted("expected an operator before '{}'", peek()));
        return root;
    }

private:
    [[noreturn]] void expected(std::string_view what) const {
        throw InputError(peek().empty() ? formatted("expected {} at the end", what)
                                        : formatted("expected {} before '{}'", what, peek()));
    }

    void expect(std::string_view text) {
        if (!accept(text))
            expected(formatted("'{}'", text));
    }

    std::string_view name() {
        if (!isIdentifier(peek()))
            expected("a name");
        return m_tokens[m_at++].text;
    }

    Node descend(Node (Parser::*rule)()) {
        if (++m_nesting > maxDepth)
            throw InputError(formatted("the expression is nested more than {} levels deep", maxDepth));
        Node node = (this->*rule)();
        --m_nesting;
        return node;
    }

    Node conditional() {
        Node condition = operators(1);
        if (!accept("?"))
            return condition;
        const Node ifTrue = descend(&Parser::conditional);
        expect(":");
        return choose(condition, ifTrue, descend(&Parser::conditional));
    }

    Node operators(int lowestPrecedence) {
        for (Node left = descend(&Parser::unary);;) {
            const auto* mark = std::ranges::find(binaryOperators, peek(), &BinaryOperator::text);
            if (mark == std::end(binaryOperators) || mark->precedence < lowestPrecedence)
                return left;
            ++m_at;
            left = apply(*mark, left, operators(mark->precedence + 1));
        }
    }

    /// The words from here to the next ')', and how many tokens they are.
    std::pair<std::string, std::size_t> typeAhead(std::size_t skip) const {
        std::string words;
        std::size_t count = 0;
        for (std::string_view word; word = peek(skip + count), isIdentifier(word) || word == "::" || word == "*";
             ++count) {
            const bool apart = !words.empty() && isIdentifier(word) && !words.ends_with(':');
            words += formatted("{}{}", apart ? " " : "", word);
        }
        return {peek(skip + count) == ")" ? words : "", count};
    }

    Node unary() {
        if (accept("+"))
            return descend(&Parser::unary);
        if (accept("-")) // A product, so that -0.0 keeps its sign.
            return binary(Op::Multiply, descend(&Parser::unary), integer(-1));
        if (accept("!"))
            return binary(Op::Equal, descend(&Parser::unary), integer(0));
        if (accept("~"))
            return apply({"~", 0, Op::Xor}, descend(&Parser::unary), integer(-1));
        if (peek() == "(") {
            const auto [words, count] = typeAhead(1);
            const std::optional<Type> type = builtinType(words);
            if (type && type->kind == Type::Kind::Scalar && !lookUp(words)) {
                m_at += count + 2;
                return cast(descend(&Parser::unary), type->scalar);
            }
        }
        return primary();
    }

    Node primary() {
        if (accept("(")) {
            Node inner = conditional();
            expect(")");
            return inner;
        }
        if (m_at < m_tokens.size() && m_tokens[m_at].kind == Token::Kind::Number)
            return literal(m_tokens[m_at++].text);
        if (m_at < m_tokens.size() && m_tokens[m_at].kind == Token::Kind::Character && peek().size() == 3)
            return integer(m_tokens[m_at++].text[1]);
        if (!isIdentifier(peek()))
            expected("a number or a name");
        if (peek() == "std" && peek(1) == "::")
            m_at += 2;
        const std::string_view word = name();
        if (accept("("))
            return call(word);
        if (accept("["))
            return subscript(word);
        if (Node known = lookUp(word))
            return known;
        const std::string advice = m_scope.adviseOnUnknown ? m_scope.adviseOnUnknown(word) : "";
        throw InputError(formatted("there is no value named {}{}{}", word, advice.empty() ? "" : "; ", advice));
    }

    Node lookUp(std::string_view word) const {
        for (const auto& [index, identity] : std::views::reverse(m_sumIndices)) {
            if (index == word)
                return finish({.op = Op::SumIndex, .bits = identity});
        }
        if (const auto value = m_scope.value ? m_scope.value(word) : std::nullopt)
            return value->root();
        const std::optional<Number> known = findMathConstant(word);
        return known ? constant(*known) : nullptr;
    }

    Node subscript(std::string_view buffer) {
        const Node index = conditional();
        expect("]");
        requireInteger(index, "an index");
        std::string member;
        while (peek() == "." || (peek() == "[" && !member.empty() && peek(2) == "]")) {
            if (accept(".")) {
                member += formatted("{}{}", member.empty() ? "" : ".", name());
            } else {
                member += formatted("[{}]", peek(1));
                m_at += 3;
            }
        }
        if (peek() == "[")
            throw InputError(formatted("a buffer takes one flat index: write {}[y * columns + x]", buffer));
        if (!m_scope.buffer)
            throw InputError(formatted("{}[…] reads a buffer, which cannot be done here", buffer));
        Expression::Subscripted target = m_scope.buffer(buffer, member);
        const Kind kind = numberKindOf(target.leaves.at(0).scalar);
        return finish({.op = Op::Element,
                       .kind = kind,
                       .operands = {index},
                       .subscripted = std::move(target),
                       .name = std::string(buffer)});
    }

    Node sizeOfType() {
        const auto [words, count] = typeAhead(0);
        if (words.empty())
            expected("a type");
        m_at += count + 1;
        if (words.ends_with('*'))
            return integer(sizeof(void*));
        if (const std::optional<Type> type = builtinType(words))
            return integer(type->size);
        if (const auto size = m_scope.sizeOf ? m_scope.sizeOf(words) : std::nullopt)
            return integer(*size);
        throw InputError(formatted("sizeof({0}): there is no type named {0}", words));
    }

    Node sum() {
        // Unique, because a value that holds a sum can be used inside another.
        static std::atomic<std::uint64_t> sums = 0;
        const std::uint64_t identity = ++sums;
        const std::string_view index = name();
        expect(",");
        const Node count = convert(conditional(), Kind::Signed);
        expect(",");
        m_sumIndices.emplace_back(index, identity);
        const Node term = conditional();
        m_sumIndices.pop_back();
        expect(")");
        return finish({.op = Op::Sum, .kind = term->kind, .operands = {count, term}, .bits = identity});
    }

    Node call(std::string_view function) {
        if (function == "sizeof")
            return sizeOfType();
        if (function == "sum")
            return sum();
        std::vector<Node> arguments;
        if (!accept(")")) {
            do
                arguments.push_back(conditional());
            while (accept(","));
            expect(")");
        }
        const auto requireArguments = [&](std::size_t count) {
            if (arguments.size() != count)
                throw InputError(formatted("{}() takes {} argument{}", function, count, count == 1 ? "" : "s"));
        };
        if (function == "random") {
            requireArguments(0);
            if (!m_scope.allowsRandom)
                throw InputError("random() can be used only in a buffer's init and expect");
            return finish({.op = Op::Random, .kind = Kind::Real, .bits = m_randomCalls++});
        }
        if (function == "min" || function == "max") {
            requireArguments(2);
            return binary(function == "min" ? Op::Minimum : Op::Maximum, arguments[0], arguments[1]);
        }
        if (function == "abs" || function == "labs" || function == "llabs") {
            requireArguments(1);
            if (arguments[0]->kind != Kind::Real)
                return binary(Op::Maximum, arguments[0], binary(Op::Multiply, arguments[0], integer(-1)));
            function = "fabs";
        }
        if (const std::optional<Type> type = builtinType(function); type && type->kind == Type::Kind::Scalar) {
            requireArguments(1);
            return cast(arguments[0], type->scalar);
        }

        const MathFunction* math = findMathFunction(function);
        const bool single = !math && function.ends_with('f');
        if (single)
            math = findMathFunction(function.substr(0, function.size() - 1));
        if (!math)
            throw InputError(formatted("there is no function named {}", function));
        requireArguments(math->arity);
        for (Node& argument : arguments)
            argument = cast(argument, single ? Scalar::F32 : Scalar::F64);
        const Node result = finish({.op = Op::Call, .kind = Kind::Real, .operands = arguments, .function = math});
        return cast(result, math->givesInteger ? Scalar::I64 : single ? Scalar::F32 : Scalar::F64);
    }

    const Expression::Scope& m_scope;
    std::size_t m_nesting = 0;
    std::uint64_t m_randomCalls = 0;
    std::vector<std::pair<std::string_view, std::uint64_t>> m_sumIndices;
};

} // namespace

Expression Expression::parse(std::string_view text, const Scope& scope) {
    return Expression(Parser(lex(text), scope).whole());
}

} // namespace kp
