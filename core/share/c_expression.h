#pragma once

#include "expression/expression_node.h"

namespace kp {

/// C++ that computes what an expression of a set-up does.
struct CText {
    static constexpr int unary = 11;
    static constexpr int primary = 12;

    std::string text;
    int precedence = primary;
    bool isInt = false; ///< C++ takes it for an int, where the set-up has 64 bits.

    /// In brackets, unless it binds at least this tightly.
    std::string within(int least) const { return precedence < least ? "(" + text + ")" : text; }
};

/// How the place of an expression spells what it reads. A Variable node holds its spelling in `name`.
struct CPlace {
    std::function<std::string(const Expression::Subscripted& target, const CText& index)> element;
    std::function<std::string(int depth)> sumIndex;
    std::string randomArguments; ///< The buffer's name and the cell, for kp::uniform().
};

CText cTextOf(const ExpressionNode& node, const CPlace& place);
/// Converted as storing it would.
CText cTextOf(const Expression& expression, Scalar target, const CPlace& place);
CText cTextOf(Number constant);

std::string_view cNameOf(Scalar scalar);

} // namespace kp
