#pragma once

#include "expression/expression.h"

// Expressions are worked out in doubles and in one order, and kernels in their own types and in any order.
namespace kp {

/// The largest relative error of one rounding to the type; 0 for integers.
double unitRoundoff(Scalar precision);

/// The errors of n additions partly cancel, and come to about 0.3 × √n roundings. This many times √n are allowed.
constexpr double roundingsOfSum = 3;

/// An expression for the absolute error that right code with this precision may have where `expression` adds or
/// subtracts. That error follows the size of the terms, so it can be large beside their total. Nothing where there is
/// no such step.
std::optional<Expression> roundingErrorOf(const Expression& expression, Scalar precision);

} // namespace kp
