#include "infer/kernel_walk.h"
#include "infer/words.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

constexpr std::size_t mostTerms = 48;
constexpr std::size_t longestFormula = 600;

/// For operands that are the same throughout a launch.
Polynomial uniform(const Expr& text) {
    const std::optional<Number> known = evaluate(text, {});
    return known ? Polynomial(known->real()) : Polynomial::factor(text);
}

Expr applied(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    return formatted("({} {} {})", asOperand(left.text()), mark, asOperand(right.text()));
}

/// `left < right`, or with `isInclusive`, `left <= right`.
Limits limitOf(const Polynomial& left, const Polynomial& right, bool isInclusive) {
    const Polynomial difference = left - right;
    if (!difference.varies())
        return {};
    const double number = right.constant().value_or(1);
    const bool isRound = number >= 10 && (std::fmod(number, 10) == 0 || std::fmod(number, 16) == 0);
    const bool isSize = right.terms().size() == 1 && !right.varies() && right == right.leadingPart();
    const bool isSlip = isInclusive && (isRound || isSize);
    return {
        {difference.varyingPart(), difference.varyingPart() - difference + (isInclusive && !isSlip ? 1 : 0), isSlip}};
}

} // namespace

Polynomial KernelWalk::vary(Varying varying, const std::string& key) {
    if (const auto known = m_factorsByKey.find(key); !key.empty() && known != m_factorsByKey.end())
        return Polynomial::factor(known->second);
    const std::string name = varying.kind == Varying::Kind::Thread  ? threadFactor(varying.axis)
                             : varying.kind == Varying::Kind::Block ? blockFactor(varying.axis)
                                                                    : formatted("@{}", m_facts.varying.size());
    m_factorsByKey[key] = name;
    m_facts.varying[name] = std::move(varying);
    return Polynomial::factor(name);
}

Value KernelWalk::binary(const std::string& mark, const Value& left, const Value& right) {
    if (isOneOf(mark, {"<", "<=", ">", ">=", "==", "!="}))
        return left.array.empty() ? compare(mark, left.number, right.number) : unknown();
    if (left.array.empty() && right.array.empty())
        return {arithmetic(mark, left.number, right.number)};
    if (!isOneOf(mark, {"+", "-"}) || (!left.array.empty() && !right.array.empty()))
        return unknown();
    Value pointer = left.array.empty() ? right : left;
    pointer.number = arithmetic(mark, pointer.number, (left.array.empty() ? left : right).number * pointer.stride);
    return pointer;
}

Value KernelWalk::compare(const std::string& mark, const Polynomial& left, const Polynomial& right) {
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
    for (const auto& [one, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        const auto parity = m_facts.varying.find(one->bareFactor());
        if (parity != m_facts.varying.end() && parity->second.kind == Varying::Kind::Remainder &&
            parity->second.second == 2)
            m_facts.paritySymbols.merge(other->symbols());
    }
    return result;
}

Polynomial KernelWalk::arithmetic(const std::string& mark, const Polynomial& left, const Polynomial& right) {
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
    if (mark == "&" && !right.varies() && right.constantTerm() > -2 && right.constantTerm() < 1e6)
        return divide("%", left, right + 1);
    Varying rough{.kind = Varying::Kind::Either, .options = {{left}}, .isRough = true};
    if (mark == "^" || mark == "|")
        rough.options.push_back({right});
    return vary(std::move(rough), applied(mark, left, right));
}

Polynomial KernelWalk::divide(const std::string& mark, const Polynomial& left, const Polynomial& right) {
    if (mark == "%" && right == 2)
        m_facts.paritySymbols.merge((left - left.varyingPart()).symbols());
    if (right.isZero())
        return vary({});
    const Varying::Kind kind = mark == "/" ? Varying::Kind::Quotient : Varying::Kind::Remainder;
    return vary({.kind = kind, .first = left, .second = right}, applied(mark, left, right));
}

Polynomial KernelWalk::extreme(bool isLeast, const Polynomial& left, const Polynomial& right) {
    if (!left.varies() && !right.varies() && left.text().size() + right.text().size() < longestFormula)
        return uniform(formatted("{}({}, {})", isLeast ? "min" : "max", left.text(), right.text()));
    if (isLeast && left.varies() != right.varies()) {
        const Polynomial& clamped = left.varies() ? left : right;
        const Polynomial& most = left.varies() ? right : left;
        // Clamping to n itself is the same slip as <= n.
        const bool isSlip = isIdentifier(most.bareFactor()) && namesSize(most.bareFactor());
        return vary({.kind = Varying::Kind::Remainder, .first = clamped, .second = most + (isSlip ? 0 : 1)});
    }
    return vary({.kind = Varying::Kind::Either, .options = {{left}, {right}}});
}

Value KernelWalk::either(const Value& first, const Limits& firstLimits, const Value& second,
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
