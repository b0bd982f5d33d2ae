#include "share/c_expression.h"

#include "platform/format.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kp {

namespace {

using Op = ExpressionNode::Op;

Scalar scalarOf(Number::Kind kind) {
    return kind == Number::Kind::Real ? Scalar::F64 : kind == Number::Kind::Signed ? Scalar::I64 : Scalar::U64;
}

CText cast(const CText& value, Scalar target) {
    return {formatted("({}){}", cNameOf(target), value.within(CText::unary)), CText::unary};
}

CText converted(CText value, Number::Kind from, Scalar target) {
    // Only long long holds every whole part, which then wraps around.
    if (from == Number::Kind::Real && !isFloating(target) && target != Scalar::Bool && sizeOf(target) < 8)
        value = cast(value, Scalar::I64);
    return cast(value, target);
}

/// A value of a narrow type, as the set-up computes with it.
CText promoted(CText value, Scalar type) {
    if (type == Scalar::U32 || (isFloating(type) && type != Scalar::F64))
        return cast(value, scalarOf(numberKindOf(type)));
    value.isInt = sizeOf(type) < 8;
    return value;
}

bool isCastTo(const ExpressionNode& node, Scalar target) { return node.op == Op::Cast && node.target == target; }

bool isConstant(const ExpressionNode& node, double value) {
    return node.op == Op::Constant && Number{node.kind, node.bits}.real() == value;
}

class Writer {
public:
    explicit Writer(const CPlace& place) : m_place(place) {}

    CText write(const ExpressionNode& node) {
        switch (node.op) {
        case Op::Constant: return cTextOf(Number{node.kind, node.bits});
        case Op::Variable: return {node.name};
        case Op::SumIndex:
            return {m_place.sumIndex(static_cast<int>(std::ranges::find(m_sums, node.bits) - m_sums.begin()))};
        case Op::Element:
            return promoted({m_place.element(node.subscripted, operand(node, 0))}, node.subscripted.leaves[0].scalar);
        case Op::Random: return random(node);
        case Op::Sum: return sum(node);
        case Op::Choose: return choose(node);
        case Op::Cast: return promoted(converted(operand(node, 0), node.operands[0]->kind, node.target), node.target);
        case Op::Call: return call(node);
        case Op::Minimum:
        case Op::Maximum: return extreme(node);
        default: return binary(node);
        }
    }

private:
    CText operand(const ExpressionNode& node, int place) { return write(*node.operands[place]); }

    /// Without a cast that C++ makes by itself there.
    CText implicit(const ExpressionNode& node, Scalar target) {
        return isCastTo(node, target) ? operand(node, 0) : write(node);
    }

    CText random(const ExpressionNode& node) const {
        std::string arguments = m_place.randomArguments;
        if (node.bits != 0 || !m_sums.empty())
            arguments += formatted(", {}", node.bits);
        for (int depth = 0; depth < std::ssize(m_sums); ++depth)
            arguments += ", " + m_place.sumIndex(depth);
        return {formatted("kp::uniform({})", arguments)};
    }

    CText sum(const ExpressionNode& node) {
        const CText count = operand(node, 0);
        const std::string index = m_place.sumIndex(static_cast<int>(m_sums.size()));
        m_sums.push_back(node.bits);
        const CText term = operand(node, 1);
        m_sums.pop_back();
        return {formatted("kp::sum<{}>({}, [&](long long {}) {{ return {}; }})", cNameOf(scalarOf(node.kind)),
                          count.text, index, term.text)};
    }

    CText choose(const ExpressionNode& node) {
        const CText test = implicit(*node.operands[0], Scalar::Bool);
        const ExpressionNode& yes = *node.operands[1];
        const ExpressionNode& no = *node.operands[2];
        if (isCastTo(yes, Scalar::Bool) && isConstant(no, 0))
            return {formatted("{} && {}", test.within(2), operand(yes, 0).within(2)), 2, true};
        if (isConstant(yes, 1) && isCastTo(no, Scalar::Bool)) {
            const auto side = [](const CText& text) { return text.precedence == 1 ? text.text : text.within(3); };
            return {formatted("{} || {}", side(test), side(operand(no, 0))), 1, true};
        }
        const CText first = write(yes);
        const CText second = write(no);
        return {formatted("{} ? {} : {}", test.within(1), first.within(1), second.text), 0,
                first.isInt && second.isInt};
    }

    CText call(const ExpressionNode& node) {
        const std::string_view name = node.function->name;
        std::string arguments = operand(node, 0).text;
        for (int place = 1; place < std::ssize(node.operands); ++place) {
            const CText argument = operand(node, place);
            arguments += ", " + (name == "ldexp" || name == "scalbn" ? cast(argument, Scalar::I32) : argument).text;
        }
        if (name == "exp10" || name == "rsqrt")
            return {name == "exp10" ? formatted("pow(10.0, {})", arguments) : formatted("(1 / sqrt({}))", arguments)};
        const CText text{formatted("{}({})", name, arguments)};
        return node.function->givesInteger ? cast(text, Scalar::F64) : text;
    }

    CText extreme(const ExpressionNode& node) {
        const std::string_view name = node.op == Op::Minimum ? "min" : "max";
        const std::string function = node.kind == Number::Kind::Real
                                         ? formatted("f{}", name)
                                         : formatted("std::{}<{}>", name, cNameOf(scalarOf(node.kind)));
        return {formatted("{}({}, {})", function, operand(node, 0).text, operand(node, 1).text)};
    }

    CText binary(const ExpressionNode& node) {
        static const std::map<Op, std::pair<std::string_view, int>> marks{
            {Op::Or, {"|", 3}},           {Op::Xor, {"^", 4}},        {Op::And, {"&", 5}},
            {Op::Equal, {"==", 6}},       {Op::NotEqual, {"!=", 6}},  {Op::Less, {"<", 7}},
            {Op::LessOrEqual, {"<=", 7}}, {Op::ShiftLeft, {"<<", 8}}, {Op::ShiftRight, {">>", 8}},
            {Op::Add, {"+", 9}},          {Op::Subtract, {"-", 9}},   {Op::Multiply, {"*", 10}},
            {Op::Divide, {"/", 10}},      {Op::Remainder, {"%", 10}}};
        const auto [mark, precedence] = marks.at(node.op);
        const bool compares = node.op >= Op::Less;
        const bool negates = node.op == Op::Multiply && isConstant(*node.operands[1], -1);
        const CText right = implicit(*node.operands[1], Scalar::F64);
        CText left = negates || isCastTo(*node.operands[1], Scalar::F64) ? operand(node, 0)
                                                                         : implicit(*node.operands[0], Scalar::F64);
        if (left.isInt && !compares && (right.isInt || node.op == Op::ShiftLeft || node.op == Op::ShiftRight))
            left = node.operands[0]->op == Op::Constant ? CText{left.text + "LL", left.precedence}
                                                        : cast(left, Scalar::I64);
        if (negates)
            return {"-" + left.within(CText::primary), CText::unary};
        return {formatted("{} {} {}", left.within(precedence), mark, right.within(precedence + 1)), precedence,
                compares};
    }

    const CPlace& m_place;
    std::vector<std::uint64_t> m_sums;
};

} // namespace

CText cTextOf(const ExpressionNode& node, const CPlace& place) { return Writer(place).write(node); }

CText cTextOf(const Expression& expression, Scalar target, const CPlace& place) {
    const CText text = cTextOf(*expression.root(), place);
    const bool isSame = scalarOf(expression.kind()) == target;
    const bool fits =
        expression.root()->op == Op::Constant && text.isInt && (target == Scalar::I32 || target == Scalar::F32);
    return isSame || fits ? text : converted(text, expression.kind(), target);
}

CText cTextOf(Number constant) {
    std::string text = formatNumber(constant);
    const double value = constant.real();
    if (constant.kind == Number::Kind::Unsigned)
        text += "ULL";
    else if (constant.kind == Number::Kind::Signed && constant.integer() == INT64_MIN)
        text = "LLONG_MIN";
    else if (!std::isfinite(value))
        return {std::isnan(value) ? "(double)NAN" : value > 0 ? "HUGE_VAL" : "-HUGE_VAL", CText::unary};
    else if (constant.kind == Number::Kind::Real && text.find_first_of(".e") == std::string::npos)
        text += ".0";
    return {text, text.starts_with('-') ? CText::unary : CText::primary,
            constant.kind == Number::Kind::Signed && std::abs(value) <= INT32_MAX};
}

std::string_view cNameOf(Scalar scalar) {
    constexpr std::string_view names[] = {
        "bool",      "signed char",        "unsigned char", "short",         "unsigned short", "int",   "unsigned",
        "long long", "unsigned long long", "__half",        "__nv_bfloat16", "float",          "double"};
    return names[static_cast<int>(scalar)];
}

} // namespace kp
