#include "host/shrink/evaluator.h"

#include "syntax/text.h"

#include <cmath>

namespace kp::shrink {

namespace {

using Kind = Formula::Kind;
using Certainty = Magnitude::Certainty;

constexpr int deepestFormula = 100;
constexpr std::size_t mostLiterals = 48;
constexpr double largestValue = 1e30;
/// Stands for a member where an element of a list is wanted.
constexpr std::string_view anyElement = "[]";

const Magnitude absent{.certainty = Certainty::Absent};

/// A value that was worked out from two others.
Magnitude madeOf(const Magnitude& a, const Magnitude& b, double value) {
    if (a.certainty == Certainty::Absent || b.certainty == Certainty::Absent)
        return absent;
    if ((!a.isKnown() && !b.isKnown()) || std::isnan(value))
        return {};
    Magnitude made{std::clamp(value, -largestValue, largestValue),
                   std::max(std::min(a.certainty, b.certainty), Certainty::Rough), a.isInteger && b.isInteger,
                   a.isFromArguments || b.isFromArguments, a.literals};
    if (made.literals.size() < mostLiterals)
        made.literals.insert(b.literals.begin(), b.literals.end());
    return made;
}

Magnitude smallerOf(const Magnitude& a, const Magnitude& b) {
    return madeOf(a, b, a.isKnown() && (!b.isKnown() || a.value < b.value) ? a.value : b.value);
}

std::optional<bool> compare(std::string_view mark, double a, double b) {
    if (mark == "==" || mark == "!=")
        return (a == b) == (mark == "==");
    if (mark == "<" || mark == ">=")
        return (a < b) == (mark == "<");
    if (mark == ">" || mark == "<=")
        return (a > b) == (mark == ">");
    return std::nullopt;
}

/// 0 for x and for what tells the length of a container, 1 for y, 2 for z, and -1 for other members.
int axisOf(std::string_view member) {
    if (isOneOf(member, {"", "x", "size", "length", "begin", "end"}))
        return 0;
    return member == "y" ? 1 : member == "z" ? 2 : -1;
}

} // namespace

Magnitude Magnitude::atMost(Certainty limit) && {
    certainty = std::min(certainty, limit);
    return std::move(*this);
}

Magnitude operator*(const Magnitude& a, const Magnitude& b) { return madeOf(a, b, a.value * b.value); }

Magnitude either(const Magnitude& a, const Magnitude& b) {
    // An argument that was given takes the place of its default.
    if (a.certainty == Certainty::Absent || (b.isFromArguments && !a.isFromArguments))
        return b;
    if (b.certainty == Certainty::Absent || (a.isFromArguments && !b.isFromArguments))
        return a;
    const double value = a.isKnown() && (!b.isKnown() || a.value > b.value) ? a.value : b.value;
    return madeOf(a, b, value).atMost(a.value == b.value ? Certainty::Exact : Certainty::Likely);
}

Magnitude Evaluator::valueOf(const Formula& formula, Place place, std::string_view member) {
    Magnitude value = evaluate(formula, {place}, member);
    return value.isKnown() ? value : Magnitude{};
}

Magnitude Evaluator::volumeOf(const Formula& extents, Place place) {
    return valueOf(extents, place, "x") * valueOf(extents, place, "y") * valueOf(extents, place, "z");
}

bool Evaluator::takeSteps(std::size_t count) {
    if (m_effort)
        *m_effort += static_cast<std::int64_t>(count);
    m_stepsLeft -= static_cast<std::int64_t>(count);
    return m_stepsLeft > 0;
}

Magnitude Evaluator::evaluate(const Formula& formula, const Scope& scope, std::string_view member) {
    if (!takeSteps(1) || m_depth == deepestFormula)
        return {};
    ++m_depth;
    Magnitude result;
    const int axis = axisOf(member);
    if (formula.kind == Kind::Name) {
        result = name(formula.text, scope, member);
    } else if (formula.kind == Kind::Choice) {
        result = choice(formula, scope, member);
    } else if (formula.kind == Kind::Call && formula.text == "dim3" && axis >= 0) {
        result = axis < std::ssize(formula.operands) ? evaluate(formula.operands[axis], scope) : Magnitude::exactly(1);
    } else if (axis > 0) {
        result = Magnitude::exactly(1);
    } else if (axis == 0 || (member == anyElement && formula.kind == Kind::List)) {
        result = evaluateWhole(formula, scope);
    }
    --m_depth;
    return result;
}

Magnitude Evaluator::evaluateWhole(const Formula& formula, const Scope& scope) {
    switch (formula.kind) {
    case Kind::Literal: {
        const auto lowered = m_lowered.find(&formula);
        return {.value = lowered == m_lowered.end() ? formula.value : lowered->second,
                .certainty = Certainty::Exact,
                .isInteger = formula.isInteger,
                .literals = {&formula}};
    }
    case Kind::Constant: return Magnitude::exactly(formula.value);
    case Kind::Member:
        return axisOf(formula.text) >= 0 ? evaluate(formula.operands[0], scope, formula.text)
                                         : field(formula.text, scope);
    case Kind::Subscript:
        if (formula.operands[0].text == "argv")
            return argument(formula.operands[1], scope);
        return evaluate(formula.operands[0], scope, anyElement).atMost(Certainty::Likely);
    case Kind::List: {
        Magnitude largest = absent;
        for (const Formula& element : formula.operands)
            largest = either(largest, evaluate(element, scope));
        return formula.operands.empty() ? Magnitude{} : largest;
    }
    case Kind::Call: return call(formula, scope);
    case Kind::Binary: return binary(formula, scope);
    default: return {};
    }
}

Magnitude Evaluator::argument(const Formula& index, const Scope& scope) {
    const Magnitude number = evaluate(index, scope);
    if (m_arguments.empty() || (number.isExact() && number.value > static_cast<double>(m_arguments.size())))
        return absent;
    const std::optional<double> value = number.isExact() && number.value >= 1
                                            ? parseReal(m_arguments[static_cast<std::size_t>(number.value) - 1])
                                            : std::nullopt;
    return value ? Magnitude{.value = *value, .certainty = Certainty::Exact, .isFromArguments = true} : Magnitude{};
}

Magnitude Evaluator::binary(const Formula& formula, const Scope& scope) {
    const Magnitude a = evaluate(formula.operands[0], scope);
    const Magnitude b = evaluate(formula.operands[1], scope);
    const std::string_view mark = formula.text;
    if (mark == "*")
        return a * b;
    if (mark == "+" || mark == "-")
        return madeOf(a, b, mark == "+" ? a.value + b.value : a.value - b.value);
    if (mark == "<<" || mark == ">>") {
        if (mark == "<<")
            m_notes.exponents.insert(b.literals.begin(), b.literals.end());
        return madeOf(a, b, std::floor(a.value * std::exp2(mark == "<<" ? b.value : -b.value)));
    }
    if ((mark == "/" || mark == "%") && b.value != 0) {
        noteDivision(formula, scope.place, a, b);
        const double quotient = a.isInteger && b.isInteger ? std::floor(a.value / b.value) : a.value / b.value;
        return madeOf(a, b, mark == "/" ? quotient : std::fmod(a.value, b.value));
    }
    const std::optional<bool> holds = compare(mark, a.value, b.value);
    return holds && a.isKnown() && b.isKnown() ? madeOf(a, b, *holds) : Magnitude{};
}

void Evaluator::noteDivision(const Formula& formula, Place place, const Magnitude& a, const Magnitude& b) {
    // Such a division of reals is one of units, as from bytes to megabytes.
    const bool convertsUnits = !(a.isInteger && b.isInteger) && (b.value > 1024 || b.value == 1000);
    if (std::min(a.certainty, b.certainty) < Certainty::Likely || b.value < 2 || convertsUnits)
        return;
    const bool roundsUp = formula.kind == Kind::Binary && isOneOf(formula.operands[0].text, {"+", "-"});
    const bool isWhole = std::fmod(a.value, b.value) == 0 || (roundsUp && std::fmod(a.value + 1, b.value) == 0);
    const bool givesZero = a.value < b.value && a.isInteger && b.isInteger;
    const Division division = givesZero ? Division::GivesZero : isWhole ? Division::Whole : Division::LeavesRest;
    m_notes.divisions.emplace(std::pair(&formula, place), division);
}

Magnitude Evaluator::choice(const Formula& formula, const Scope& scope, std::string_view member) {
    const Magnitude condition = evaluate(formula.operands[0], scope);
    if (condition.certainty >= Certainty::Likely)
        return evaluate(formula.operands[condition.value != 0 ? 1 : 2], scope, member).atMost(condition.certainty);
    return either(evaluate(formula.operands[1], scope, member), evaluate(formula.operands[2], scope, member));
}

Magnitude Evaluator::call(const Formula& formula, const Scope& scope) {
    std::vector<Magnitude> given;
    for (const Formula& operand : formula.operands) {
        if (given.emplace_back(evaluate(operand, scope)).certainty == Certainty::Absent)
            return absent;
    }
    for (const Function* function : m_sketch.functionsNamed(formula.text)) {
        if (!function->result || function->parameters.size() != given.size())
            continue;
        // A recursion would use up all steps, which are needed for the rest.
        if (!m_entered.insert(function).second)
            return {};
        std::map<std::string_view, Magnitude> named;
        for (std::size_t at = 0; at < given.size(); ++at)
            named[function->parameters[at].name] = given[at];
        Magnitude result = evaluate(*function->result, {scope.place, &named});
        m_entered.erase(function);
        return result;
    }
    if (given.empty())
        return {};
    const std::string_view name = formula.text;
    Magnitude first = given.front();
    const Magnitude& last = given.back();
    if (isOneOf(name, {"min", "MIN", "fmin"}))
        return smallerOf(first, last);
    if (isOneOf(name, {"pow", "powf"})) {
        if (first.value == 2)
            m_notes.exponents.insert(last.literals.begin(), last.literals.end());
        return madeOf(first, last, std::pow(first.value, last.value));
    }
    if (isOneOf(name, {"sqrt", "sqrtf"})) {
        m_notes.squares.insert(first.literals.begin(), first.literals.end());
        return madeOf(first, first, std::sqrt(first.value));
    }
    if (isOneOf(name, {"ceil", "ceilf"}))
        return madeOf(first, first, std::ceil(first.value));
    if (isOneOf(name, {"log2", "log2f"}))
        return madeOf(first, first, std::log2(first.value));
    first.isInteger &= !isOneOf(name, {"float", "double"});
    if (isOneOf(name, {"float", "double", "int", "size_t", "atoi", "atol", "atoll", "atof", "stoi", "stol", "stoul",
                       "stoull", "strtol", "strtoul", "strtoull"}))
        return first;
    // Of other functions it is supposed that they round or pick a size.
    for (const Magnitude& other : given)
        first = either(first, other);
    return std::move(first).atMost(Certainty::Rough);
}

Magnitude Evaluator::name(std::string_view name, const Scope& scope, std::string_view member) {
    if (scope.given && scope.given->contains(name))
        return axisOf(member) == 0 ? scope.given->at(name) : Magnitude{};
    if (name == "argc")
        return Magnitude::exactly(static_cast<double>(m_arguments.size()) + 1);
    if (name == "argv")
        return m_arguments.empty() ? absent : Magnitude{};
    // It counts as unknown while it is being worked out, which ends cycles.
    const auto [known, isNew] = m_known.try_emplace({name, member, scope.place});
    if (isNew)
        known->second = lookUp(name, scope, member);
    return known->second;
}

Magnitude Evaluator::lookUp(std::string_view name, const Scope& scope, std::string_view member) {
    for (const Loop* loop : m_sketch.loopsAround(scope.place)) {
        if (loop->index == name && loop->start && !loop->conditions.empty())
            return axisOf(member) > 0 ? Magnitude::exactly(1)
                                      : endsOf(*loop, loop->conditions[0], false).atMost(Certainty::Rough);
    }
    if (!takeSteps(m_sketch.definitionsOf(name).size() / 8))
        return {};
    const Variable variable = m_sketch.variableAt(name, scope.place);
    Magnitude value = variable.parameterOf ? parameter(*variable.parameterOf, name, member) : absent;
    for (const Definition* definition : variable.definitions)
        value = either(value, valueOf(*definition, scope, member));
    if (value.certainty == Certainty::Absent)
        return axisOf(member) > 0 ? Magnitude::exactly(1) : Magnitude{};
    return std::move(value).atMost(variable.mayChange ? Certainty::Likely : Certainty::Exact);
}

Magnitude Evaluator::valueOf(const Definition& definition, const Scope& scope, std::string_view member) {
    const Scope there{definition.place == nowhere ? scope.place : definition.place};
    if (definition.member.empty())
        return evaluate(definition.value, there, member);
    return definition.member == member ? evaluate(definition.value, there) : absent;
}

Magnitude Evaluator::field(std::string_view name, const Scope& scope) {
    const auto [known, isNew] = m_known.try_emplace({{}, name, nowhere});
    if (!isNew)
        return known->second;
    // Without types, all fields and variables of one name are taken for the same.
    Magnitude value;
    for (const Definition& definition : m_sketch.definitionsOf(name))
        value = either(value, valueOf(definition, scope, {}));
    return known->second = value;
}

Magnitude Evaluator::parameter(const Function& function, std::string_view name, std::string_view member) {
    const auto found = std::ranges::find(function.parameters, name, &Function::Parameter::name);
    const bool isGeometry = found == function.parameters.end();
    const auto number =
        isGeometry ? std::size_t{name == "blockDim"} : static_cast<std::size_t>(found - function.parameters.begin());
    Magnitude value = absent;
    for (const Call* call : m_sketch.possibleCallsOf(function)) {
        const std::vector<Formula>& given = isGeometry ? call->geometry : call->arguments;
        if (!m_sketch.isUsed(call->place))
            continue;
        if (number < given.size())
            value = either(value, evaluate(given[number], {call->place}, member));
        else if (!isGeometry && found->byDefault)
            value = either(value, evaluate(*found->byDefault, {}, member));
    }
    if (value.certainty == Certainty::Absent)
        return {};
    return std::move(value).atMost(m_sketch.callsOf(function.name).empty() ? Certainty::Likely : Certainty::Exact);
}

Magnitude Evaluator::endsOf(const Loop& loop, const Loop::Condition& condition, bool wantsDistance) {
    const auto side = [&](const Formula& formula) {
        if (formula.kind == Kind::Name && formula.text == loop.index && loop.start)
            return valueOf(*loop.start, loop.place);
        return valueOf(formula, loop.place);
    };
    Magnitude large = side(condition.large);
    if (!wantsDistance || !large.isKnown())
        return large;
    // Where the start is in doubt, as a thread's index is, the loop is taken to start at 0.
    const Magnitude small = side(condition.small);
    if (!small.isExact())
        return std::move(large).atMost(Certainty::Rough);
    return madeOf(large, small, large.value - small.value + (condition.includesBound ? 1 : 0));
}

Magnitude Evaluator::turnsOf(const Loop& loop) {
    std::optional<Magnitude> shortest;
    for (const Loop::Condition& condition : loop.conditions) {
        const Magnitude distance = endsOf(loop, condition, true);
        shortest = shortest ? smallerOf(*shortest, distance) : distance;
    }
    if (!shortest || !shortest->isKnown())
        return {};
    const Magnitude step = valueOf(loop.step, loop.place);
    if (loop.isCounted)
        noteDivision(loop.step, nowhere, *shortest, step);
    const double turns = loop.multiplies ? std::log2(std::max(shortest->value, 2.0))
                                         : std::ceil(shortest->value / (step.value > 0 ? step.value : 1));
    return madeOf(*shortest, step, std::max(turns, 1.0)).atMost(loop.isCounted ? Certainty::Exact : Certainty::Rough);
}

} // namespace kp::shrink
