#pragma once

#include "model/setup.h"
#include "model/type.h"

// NumPy's types go by the names of a set-up: "float" for float32, "int64_t" for int64 and "float2" for complex64.
namespace kp::infer {

/// For "float32", "f4" or Python's "int"; empty for what is no such name.
std::string typeOfDtype(std::string_view name);
/// Whether it is spelt so as an attribute of NumPy, or as a type of Python, and not only in quotes.
bool namesDtype(std::string_view name);
/// "float32" for "float". Empty where NumPy has none.
std::string dtypeOf(const Type& type);

/// The type of a number that Python itself holds.
std::string typeOfPlainNumber(const Expr& text, const std::vector<NamedExpr>& values);
/// The type of the result for two arrays, or for an array and a plain number. Empty where either is not known.
std::string promoted(const std::string& left, const std::string& right, bool rightIsPlain);

/// A number, or a fill, after astype().
Expr convertedTo(const std::string& type, const std::string& from, const Expr& text);
/// The real and the imaginary part of an expression that may hold the imaginary unit.
std::pair<Expr, Expr> complexParts(const Expr& text);

/// A fill's value for one element and one random number; nothing where it cannot be worked out.
std::optional<double> sampleOf(const Expr& fill, const std::vector<NamedExpr>& values);

} // namespace kp::infer
