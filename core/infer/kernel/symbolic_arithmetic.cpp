#include "infer/kernel/symbolic_arithmetic.h"

#include "infer/formulas.h"
#include "infer/name_meanings.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <cmath>

namespace kp::infer {

namespace {

/// Hashes and random number generators multiply out to any length, and are no indices.
constexpr std::size_t mostTerms = 48;
constexpr std::size_t longestFormula = 600;

/// For operands that are the same throughout a launch.
Polynomial uniform(const Expr& text) {
    const std::optional<Number> known = evaluateFormula(text, {});
    return known ? Polynomial(known->real()) : Polynomial::factor(text);
}

Expr applied(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    return formatted("({} {} {})", asOperand(left.text()), mark, asOperand(right.text()));
}

/// `i <= n` and `i <= 1024` are most often meant as <. `i <= n - 1` and `i <= 1023` are right as they are.
bool isOffByOneIfInclusive(const Polynomial& bound) {
    const double number = bound.constant().value_or(1);
    const bool isRoundNumber = number >= 10 && (std::fmod(number, 10) == 0 || std::fmod(number, 16) == 0);
    const bool isWholeSize = bound.terms().size() == 1 && !bound.varies() && bound == bound.leadingPart();
    return isRoundNumber || isWholeSize;
}

/// `left < right`, or with `isInclusive`, `left <= right`, with all that varies moved to the left side.
Limits limitOf(const Polynomial& left, const Polynomial& right, bool isInclusive) {
    const Polynomial difference = left - right;
    if (!difference.varies())
        return {};
    const bool isOffByOne = isInclusive && isOffByOneIfInclusive(right);
    const Polynomial varying = difference.varyingPart();
    return {{varying, varying - difference + (isInclusive && !isOffByOne ? 1 : 0), isOffByOne}};
}

} // namespace

Polynomial SymbolicArithmetic::vary(Varying varying, const std::string& key) {
    if (const auto known = m_factorsByKey.find(key); !key.empty() && known != m_factorsByKey.end())
        return Polynomial::factor(known->second);
    const std::string name = varying.kind == Varying::Kind::Thread  ? threadFactor(varying.axis)
                             : varying.kind == Varying::Kind::Block ? blockFactor(varying.axis)
                                                                    : formatted("@{}", m_facts.varying.size());
    m_factorsByKey[key] = name;
    m_facts.varying[name] = std::move(varying);
    return Polynomial::factor(name);
}

Value SymbolicArithmetic::binary(const std::string& mark, const Value& left, const Value& right) {
    if (isOneOf(mark, {"<", "<=", ">", ">=", "==", "!="}))
        return left.isPointer() ? unknown() : compare(mark, left.number, right.number);
    if (!left.isPointer() && !right.isPointer())
        return {arithmetic(mark, left.number, right.number)};
    if (!isOneOf(mark, {"+", "-"}) || (left.isPointer() && right.isPointer()))
        return unknown();
    Value pointer = left.isPointer() ? left : right;
    pointer.number = arithmetic(mark, pointer.number, (left.isPointer() ? right : left).number * pointer.stride);
    return pointer;
}

Value SymbolicArithmetic::compare(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    if (left.constant() && right.constant())
        return {uniform(applied(mark, left, right))};
    Value result = unknown();
    if (mark[0] == '<' || mark[0] == '>') {
        const Polynomial& lower = mark[0] == '<' ? left : right;
        const Polynomial& upper = mark[0] == '<' ? right : left;
        result.whenTrue = limitOf(lower, upper, mark.size() == 2);
        result.whenFalse = limitOf(upper, lower, mark.size() == 1);
        return result;
    }
    if (namesSize(left.bareFactor()) && namesSize(right.bareFactor()))
        m_facts.equalSizes.emplace_back(left.bareFactor(), right.bareFactor());
    for (const auto& [one, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        // `(x + y) % 2 == colour`
        const Varying* remainder = m_facts.varyingOfKind(one->bareFactor(), Varying::Kind::Remainder);
        if (remainder && remainder->second == 2)
            m_facts.paritySymbols.merge(other->symbols());
    }
    return result;
}

Polynomial SymbolicArithmetic::arithmetic(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    if (left.terms().size() + right.terms().size() > mostTerms ||
        left.text().size() + right.text().size() > longestFormula)
        return vary({});
    if (mark == "+" || mark == "-")
        return mark == "+" ? left + right : left - right;
    if (mark == "*")
        return left * right;
    if (const double places = right.constant().value_or(-1);
        (mark == "<<" || mark == ">>") && places >= 0 && places < 63)
        return arithmetic(mark == "<<" ? "*" : "/", left, std::exp2(places));
    if (!left.varies() && !right.varies())
        return uniform(applied(mark, left, right));
    if (mark == "<<" && !right.varies())
        return left * uniform(applied(mark, 1, right));
    if (mark == "/" || mark == "%")
        return divide(mark, left, right);
    // `i & 31` and `i & (n - 1)` are remainders. A mask that is negative or huge clears low bits instead.
    if (mark == "&" && !right.varies() && right.constantTerm() > -2 && right.constantTerm() < 1e6)
        return divide("%", left, right + 1);
    // Any other bit operation gives a result of about the size of its operands.
    Varying rough{.kind = Varying::Kind::Either, .options = {{left}}, .isRough = true};
    if (mark == "^" || mark == "|")
        rough.options.push_back({right});
    return vary(std::move(rough), applied(mark, left, right));
}

Polynomial SymbolicArithmetic::divide(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    if (mark == "%" && right == 2)
        // `(x + y + colour) % 2`
        m_facts.paritySymbols.merge((left - left.varyingPart()).symbols());
    if (right.isZero())
        return vary({});
    const Varying::Kind kind = mark == "/" ? Varying::Kind::Quotient : Varying::Kind::Remainder;
    return vary({.kind = kind, .first = left, .second = right}, applied(mark, left, right));
}

Polynomial SymbolicArithmetic::extreme(bool isLeast, const Polynomial& left, const Polynomial& right) {
    if (!left.varies() && !right.varies() && left.text().size() + right.text().size() < longestFormula)
        return uniform(formatted("{}({}, {})", isLeast ? "min" : "max", left.text(), right.text()));
    // Like a remainder, `min(i, n - 1)` stays below a bound.
    if (isLeast && left.varies() != right.varies()) {
        const Polynomial& clamped = left.varies() ? left : right;
        const Polynomial& most = left.varies() ? right : left;
        // Clamping to n itself is the same off-by-one error as <= n.
        const bool isOffByOne = isIdentifier(most.bareFactor()) && namesSize(most.bareFactor());
        return vary({.kind = Varying::Kind::Remainder, .first = clamped, .second = most + (isOffByOne ? 0 : 1)});
    }
    return vary({.kind = Varying::Kind::Either, .options = {{left}, {right}}});
}

Value SymbolicArithmetic::either(const Value& first, const Limits& firstLimits, const Value& second,
                                 const Limits& secondLimits) {
    Value result = first.array.empty() && !second.array.empty() ? second : first;
    if (first.number == second.number || first.array != second.array)
        return result;
    result.number =
        vary({.kind = Varying::Kind::Either, .options = {{first.number, firstLimits}, {second.number, secondLimits}}});
    result.whenTrue.clear();
    result.whenFalse.clear();
    return result;
}

} // namespace kp::infer
