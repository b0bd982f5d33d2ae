#pragma once

#include "infer/stated/stated_facts.h"

namespace kp::infer {

// The host's arithmetic builds the text of a formula, and works nothing out.

/// The result of a binary operator on numbers, or of adding to a pointer. It is unknown for anything else.
StatedValue combined(const std::string& mark, const StatedValue& left, const StatedValue& right);

/// The value as one of this type: with a cast, unless it is whole or real already as the type is.
StatedValue converted(StatedValue value, std::string_view type, const std::vector<NamedExpr>& values);

/// "unsigned int" for "static const unsigned int"
std::string withoutQualifiers(std::string_view type);

/// A longer formula is given up, since assignments in a row can double one each time.
constexpr std::size_t longestFormulaText = 2000;

} // namespace kp::infer
