#pragma once

#include "model/number.h"
#include "model/setup.h"

#include <functional>

namespace kp::infer {

// Inference works on the texts of a set-up's expressions, so that the user reads "n * m" and not 6000.

/// Nothing where the expression is wrong or uses a name that is none of the `values`.
std::optional<Number> evaluateFormula(const Expr& text, const std::vector<NamedExpr>& values);
std::optional<std::int64_t> evaluateWhole(const Expr& text, const std::vector<NamedExpr>& values);

/// Replaces each name for which `replacement` gives a text, in brackets where that needs them.
Expr withNamesReplaced(const Expr& text, const std::function<Expr(const std::string&)>& replacement);

/// The expression in brackets, unless it is one name, number or call, or in brackets already.
Expr asOperand(const Expr& expression);

/// Whether a fill has a meaning of its own for the name, as for i. A value must then be called otherwise.
bool isNameOfFills(std::string_view name);

/// "n * m"
Expr productOf(const std::vector<Expr>& extents);

} // namespace kp::infer
