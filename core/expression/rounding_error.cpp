#include "expression/rounding_error.h"

#include "expression/expression_node.h"

#include <algorithm>

namespace kp {

namespace {

using Op = ExpressionNode::Op;
/// As an error, null stands for none.
using Node = std::shared_ptr<const ExpressionNode>;

/// The estimate repeats parts of the expression, and can grow with the square of its size.
constexpr std::size_t mostOperations = 300;
/// Each operand of an addition may have been rounded a few times itself.
constexpr double roundingsOfOperand = 4;
/// However long a sum is, a result that is off by more than this share is of no use.
constexpr double largestShareOfSum = 0.05;

Node make(ExpressionNode node, Number::Kind kind = Number::Kind::Real) {
    node.kind = kind;
    for (const Node& operand : node.operands) {
        node.depth = std::max(node.depth, operand->depth + 1);
        node.weight += operand->weight;
    }
    return std::make_shared<ExpressionNode>(std::move(node));
}

Node constant(double value) { return Expression(Number::of(value)).root(); }
Node operation(Op op, const Node& a, const Node& b) { return make({.op = op, .operands = {a, b}}); }
Node call(std::string_view name, const Node& argument) {
    return make({.op = Op::Call, .operands = {argument}, .function = findMathFunction(name)});
}
Node magnitude(const Node& value) { return call("fabs", value); }
Node plus(const Node& a, const Node& b) { return a && b ? operation(Op::Add, a, b) : a ? a : b; }
Node times(const Node& error, const Node& factor) { return error ? operation(Op::Multiply, error, factor) : nullptr; }

/// A step, as of floor(), would turn the least error into a whole unit.
bool isSmooth(const MathFunction& function) {
    constexpr std::string_view names[] = {"sin",   "cos",  "tan",   "asin", "acos", "atan", "sinh",  "cosh",
                                          "tanh",  "exp",  "exp2",  "erf",  "log",  "log2", "log10", "log1p",
                                          "expm1", "sqrt", "rsqrt", "cbrt", "pow",  "fabs"};
    return std::ranges::count(names, function.name) > 0;
}

class Estimator {
public:
    explicit Estimator(Scalar precision) : m_roundoff(unitRoundoff(precision)) {}

    Node errorOf(const Node& node) const {
        if (node->kind != Number::Kind::Real)
            return nullptr;
        const std::vector<Node>& operands = node->operands;
        switch (node->op) {
        case Op::Add:
        case Op::Subtract: return ofAddition(operands[0], operands[1]);
        case Op::Multiply:
            return plus(times(errorOf(operands[0]), magnitude(operands[1])),
                        times(errorOf(operands[1]), magnitude(operands[0])));
        case Op::Divide: return ofQuotient(node);
        case Op::Sum: return ofSum(node);
        case Op::Call: return ofCall(node);
        case Op::Choose: return ofChoice(node);
        case Op::Minimum:
        case Op::Maximum: return plus(errorOf(operands[0]), errorOf(operands[1]));
        case Op::Cast: return errorOf(operands[0]);
        default: return nullptr;
        }
    }

private:
    Node ofAddition(const Node& a, const Node& b) const {
        const Node own = times(plus(magnitude(a), magnitude(b)), constant(roundingsOfOperand * m_roundoff));
        return plus(own, plus(errorOf(a), errorOf(b)));
    }

    Node ofQuotient(const Node& quotient) const {
        const Node& divisor = quotient->operands[1];
        const Node error = plus(errorOf(quotient->operands[0]), times(errorOf(divisor), magnitude(quotient)));
        return error ? operation(Op::Divide, error, magnitude(divisor)) : nullptr;
    }

    /// What is rounded is the running total. It grows to the sum where the terms have one sign, wanders as far as the
    /// root of the sum of their squares where the signs are mixed, and rises and falls where they follow a wave.
    Node ofSum(const Node& sum) const {
        const Node& term = sum->operands[1];
        const Node count = make({.op = Op::Cast, .operands = {sum->operands[0]}, .target = Scalar::F64});
        const auto sumOf = [&](const Node& terms, const Node& each) {
            return make({.op = Op::Sum, .operands = {terms, each}, .bits = sum->bits});
        };
        Node total = operation(Op::Maximum, magnitude(sum), call("sqrt", sumOf(sum->operands[0], times(term, term))));
        // The golden section is no whole number of any wave's periods.
        for (const double part : {0.382, 0.618}) {
            const Node terms = make({.op = Op::Cast, .operands = {times(count, constant(part))}, .target = Scalar::I64},
                                    Number::Kind::Signed);
            total = operation(Op::Maximum, total, magnitude(sumOf(terms, term)));
        }
        const Node share = times(call("sqrt", count), constant(roundingsOfSum * m_roundoff));
        return times(total, operation(Op::Minimum, share, constant(largestShareOfSum)));
    }

    /// How far the function moves when its first argument is off by its error and a rounding or two.
    Node ofCall(const Node& node) const {
        const std::vector<Node>& operands = node->operands;
        const std::string_view name = node->function->name;
        if (name == "fma")
            return ofAddition(operation(Op::Multiply, operands[0], operands[1]), operands[2]);
        if (name == "fmin" || name == "fmax")
            return plus(errorOf(operands[0]), errorOf(operands[1]));
        if (!isSmooth(*node->function))
            return nullptr;
        ExpressionNode moved{.op = Op::Call, .operands = operands, .function = node->function};
        const Node shift = plus(errorOf(operands[0]), times(magnitude(operands[0]), constant(2 * m_roundoff)));
        moved.operands[0] = plus(operands[0], shift);
        return magnitude(operation(Op::Subtract, make(std::move(moved)), node));
    }

    Node ofChoice(const Node& choice) const {
        const Node yes = errorOf(choice->operands[1]);
        const Node no = errorOf(choice->operands[2]);
        if (!yes && !no)
            return nullptr;
        return make(
            {.op = Op::Choose, .operands = {choice->operands[0], yes ? yes : constant(0), no ? no : constant(0)}});
    }

    double m_roundoff;
};

} // namespace

double unitRoundoff(Scalar precision) {
    switch (precision) {
    case Scalar::BF16: return 0x1p-8;
    case Scalar::F16: return 0x1p-11;
    case Scalar::F32: return 0x1p-24;
    case Scalar::F64: return 0x1p-53;
    default: return 0;
    }
}

std::optional<Expression> roundingErrorOf(const Expression& expression, Scalar precision) {
    if (!isFloating(precision) || expression.root()->weight > mostOperations)
        return std::nullopt;
    const Node error = Estimator(precision).errorOf(expression.root());
    return error ? std::optional(Expression(error)) : std::nullopt;
}

} // namespace kp
