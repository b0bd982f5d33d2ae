#pragma once

#include "infer/stated/python/arrays.h"

namespace kp::infer {

/// A call in Python, or an attribute, which has no arguments.
struct PythonCall {
    std::string name;
    StatedValue owner; ///< What stands before the dot.
    std::vector<StatedValue> arguments;
    std::map<std::string, StatedValue> keywords;

    /// By its keyword, or else by its place. None where the call leaves it out.
    const StatedValue& argument(const std::string& keyword, std::size_t place = SIZE_MAX) const;
};

/// The result of a function of NumPy, CuPy or PyCUDA, or of an array's method. Nothing where it is not known, and so
/// may have changed its arguments.
std::optional<StatedValue> callNumPy(const PythonCall& call, StatedFacts& facts);

} // namespace kp::infer
