#pragma once

#include "sim/instructions/table.h"
#include "sim/jit/writer.h"

namespace kp::sim::jit {

/// An instruction that compiled code does itself. For any other it calls the interpreter's handler.
///
/// Each gives the same bits as its row of the instruction table, and tests/core/sim/instructions_test.cpp holds it to
/// that.
struct Formula {
    /// How the step from lane to lane of the result follows from those of the operands. See Form.
    enum class Linearity { None, Copy, Negation, Sum, Difference, Product, ProductPlus, Shift };

    /// The operands have the types of Operation::types, and are all scalars or all vectors.
    using Write = Value (*)(Writer& out, const Operation& operation, const std::vector<Value>& operands);

    std::string_view name; ///< The mnemonic without its types.
    Write write;
    Linearity linearity = Linearity::None;
    /// It does not tell one NaN from another, and a float NaN that it gives has yet to be given a GPU's bits.
    bool isArithmetic = false;
};

/// Null where there is none.
const Formula* formulaOf(const Operation& operation);

/// "i16", "float"
std::string elementOf(ValueType type);
bool isSigned(ValueType type);

/// Gives each NaN among the floats with these bits the pattern that a GPU's have.
Value withCanonicalNans(Writer& out, const Value& bits);

} // namespace kp::sim::jit
