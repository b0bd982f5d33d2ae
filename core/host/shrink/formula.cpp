#include "host/shrink/formula.h"

#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/token_cursor.h"

#include <algorithm>
#include <cmath>

namespace kp::shrink {

namespace {

using Kind = Formula::Kind;

/// It bounds the depth of a formula too.
constexpr std::size_t mostTokens = 160;

bool mentions(Tokens tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return isOneOf(token.text, words); });
}

Formula sizeOf(Tokens type) {
    if (mentions(type, {"*", "double", "long", "size_t", "int64_t", "uint64_t"}))
        return {.kind = Kind::Constant, .value = 8};
    if (mentions(type, {"char", "bool", "uint8_t", "int8_t"}))
        return {.kind = Kind::Constant, .value = 1};
    if (mentions(type, {"short", "half", "__half"}))
        return {.kind = Kind::Constant, .value = 2};
    return mentions(type, {"float", "int", "unsigned", "uint32_t"}) ? Formula{.kind = Kind::Constant, .value = 4}
                                                                    : Formula{};
}

class Parser : TokenCursor {
public:
    explicit Parser(Tokens tokens) : TokenCursor(tokens) {}

    Formula whole() {
        Formula formula = choice();
        return m_at == m_tokens.size() ? formula : Formula{};
    }

private:
    /// Passes the brackets that start here.
    Tokens inside() {
        const std::size_t close = closingBracket(m_tokens, m_at);
        const Tokens found = m_tokens.subspan(m_at + 1, close - m_at - 1);
        m_at = std::min(close + 1, m_tokens.size());
        return found;
    }

    std::vector<Formula> items() {
        std::vector<Formula> found;
        std::ranges::transform(splitAtCommas(inside()), std::back_inserter(found), formulaOf);
        return found;
    }

    Formula choice() {
        Formula condition = binary(1);
        if (!accept("?"))
            return condition;
        Formula first = choice();
        accept(":");
        return {.kind = Kind::Choice, .operands = {std::move(condition), std::move(first), choice()}};
    }

    Formula binary(int lowest) {
        const std::size_t start = m_at;
        Formula left = unary();
        for (int precedence = 0; (precedence = precedenceOf(peek())) >= lowest;) {
            const std::string_view mark = m_tokens[m_at++].text;
            Formula right = binary(precedence + 1);
            const Tokens both = m_tokens.subspan(start, m_at - start);
            const bool joinsLiterals = left.kind == Kind::Literal && right.kind == Kind::Literal &&
                                       isOneOf(mark, {"*", "<<"}) && both.front().line == both.back().line &&
                                       !std::ranges::count(both, Token::Kind::Name, &Token::kind);
            if (joinsLiterals)
                left = {.kind = Kind::Literal,
                        .value = left.value * (mark == "*" ? right.value : std::exp2(right.value)),
                        .isInteger = left.isInteger && right.isInteger,
                        .tokens = both};
            else
                left = {.kind = Kind::Binary, .text = mark, .operands = {std::move(left), std::move(right)}};
        }
        return left;
    }

    Formula unary() {
        if (isOneOf(peek(), {"-", "!", "~", "*", "&"})) {
            ++m_at;
            unary();
            return {};
        }
        if (accept("+") || accept("++") || accept("--"))
            return unary();
        Formula formula = primary();
        while (true) {
            if (accept(".") || accept("->")) {
                formula = {.kind = Kind::Member, .text = peek(), .operands = {std::move(formula)}};
                m_at += nextIs(Token::Kind::Name);
            } else if (peek() == "[") {
                formula = {.kind = Kind::Subscript, .operands = {std::move(formula), formulaOf(inside())}};
            } else if (peek() == "(" && formula.kind == Kind::Name) {
                formula = {.kind = Kind::Call, .text = formula.text, .operands = items()};
            } else if (peek() == "(") {
                inside();
            } else if (!accept("++") && !accept("--")) {
                return formula;
            }
        }
    }

    Formula primary() {
        if (peek() == "(")
            return bracketsOrCast();
        if (peek() == "{")
            return {.kind = Kind::List, .operands = items()};
        if (nextIs(Token::Kind::Number)) {
            const Tokens token = m_tokens.subspan(m_at++, 1);
            const std::optional<WrittenNumber> number = readNumber(token[0].text);
            return number ? Formula{.kind = Kind::Literal,
                                    .value = number->value,
                                    .isInteger = number->isInteger,
                                    .tokens = token}
                          : Formula{};
        }
        if (!nextIs(Token::Kind::Name))
            return {};
        while (peek(1) == "::" && !peek(2).empty())
            m_at += 2;
        const std::string_view name = m_tokens[m_at++].text;
        if (name == "sizeof" && peek() == "(")
            return sizeOf(inside());
        if (name.ends_with("_cast")) {
            while (!isOneOf(peek(), {"(", ""}))
                ++m_at;
            return primary();
        }
        return {.kind = Kind::Name, .text = name};
    }

    Formula bracketsOrCast() {
        const Tokens content = inside();
        const bool couldBeType = std::ranges::all_of(content, [](const Token& token) {
            return token.kind == Token::Kind::Name || isOneOf(token.text, {"*", "::"});
        });
        const bool hasOperand = nextIs(Token::Kind::Name) || nextIs(Token::Kind::Number) || peek() == "(";
        if (!couldBeType || !hasOperand)
            return formulaOf(content);
        Formula operand = unary();
        if (!mentions(content, {"float", "double"}))
            return operand;
        return {.kind = Kind::Call, .text = "double", .operands = {std::move(operand)}};
    }
};

} // namespace

Formula formulaOf(Tokens tokens) { return tokens.size() > mostTokens ? Formula{} : Parser(tokens).whole(); }

std::optional<WrittenNumber> readNumber(std::string_view text) {
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    const bool isInteger = isHex || text.find_first_of(".eE") == std::string_view::npos;
    const std::size_t length = text.find_last_not_of(isInteger ? "uUlL" : "fFlL") + 1;
    std::string digits(text.substr(0, length));
    std::erase(digits, '\'');
    std::optional<double> value;
    if (!isInteger)
        value = parseReal(digits);
    else if (const auto whole =
                 isHex ? parseInteger(digits.substr(2), 16) : parseInteger(digits, digits.starts_with('0') ? 8 : 10))
        value = static_cast<double>(*whole);
    return value ? std::optional(WrittenNumber{*value, isInteger, text.substr(length)}) : std::nullopt;
}

} // namespace kp::shrink
