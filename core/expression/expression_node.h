#pragma once

#include "expression/expression.h"

// The tree that the parser builds and the evaluator walks. The parser has made every conversion explicit.
namespace kp {

struct MathFunction {
    std::string_view name;
    int arity;
    double (*compute)(double, double, double);
    bool givesInteger = false;
};

/// A function of <math.h> by its name for doubles; null where there is none.
const MathFunction* findMathFunction(std::string_view name);
/// M_PI, INT_MAX and the like.
std::optional<Number> findMathConstant(std::string_view name);

struct ExpressionNode {
    enum class Op {
        Constant,
        Variable,
        SumIndex,
        Element,
        Random,
        Sum,
        Choose,
        Cast,
        Call,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        ShiftLeft,
        ShiftRight,
        And,
        Or,
        Xor,
        Less,
        LessOrEqual,
        Equal,
        NotEqual,
        Minimum,
        Maximum,
    };

    Op op = Op::Constant;
    Number::Kind kind = Number::Kind::Signed;
    std::vector<std::shared_ptr<const ExpressionNode>> operands;
    std::uint64_t bits = 0; ///< A constant's value, a variable's slot, a sum's identity, or which random() this is.
    Scalar target = Scalar::I64;
    const MathFunction* function = nullptr;
    Expression::Subscripted subscripted;
    std::string name; ///< Of the subscripted buffer.
    // Values are shared between the expressions that use them; these count as if they were written out.
    std::size_t depth = 1;
    std::size_t weight = 1;
};

} // namespace kp
