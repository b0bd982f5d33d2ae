#pragma once

#include "sim/decode/decode.h"
#include "sim/jit/analysis.h"

#include <map>

namespace kp::sim::jit {

/// The lanes of a register or a result: one vector, or the start of each row. A predicate is one i1, or a mask in an
/// i32.
struct Pattern {
    Form form;
    std::vector<Value> parts;
};

/// Holds the kernel's registers in variables of the function that is being written, each in its Form.
class RegisterValues {
public:
    /// `file` points to the interpreter's registers, from which the invariants are read.
    RegisterValues(Writer& out, const DecodedKernel& kernel, const Analysis& analysis, Value file)
        : m_out(out), m_kernel(kernel), m_analysis(analysis), m_file(std::move(file)) {}

    enum class Nans { Canonical, AsTheyAre };

    /// In a form that is at least as general as the register's own.
    Pattern read(ir::Register reg, Form form, Nans nans = Nans::Canonical);
    /// Its vector, or its mask.
    Value readVector(ir::Register reg) { return read(reg, {}).parts[0]; }
    /// Where `lanes` is given, the others keep their values.
    void write(ir::Register reg, Pattern value, const std::optional<Value>& lanes = {}, Nans nans = Nans::Canonical);

    // For a call of the interpreter.
    void copyToFile(ir::Register reg);
    Pattern readFromFile(ir::Register reg);

    /// The bytes that a register takes in Warp::parked.
    std::uint32_t parkedBytesOf(ir::Register reg) const;
    void park(ir::Register reg, const Value& place);
    void takeUp(ir::Register reg, const Value& place);

    /// From an i32 to a vector of i1.
    Value lanesOf(const Value& mask) { return m_out.reinterpret(mask, "i1", warpSize); }
    Value maskOf(const Value& lanes) { return m_out.reinterpret(lanes, "i32", 1); }

private:
    /// The type of a register's parts.
    Value partOf(ir::Register reg, Form form) const;
    const std::vector<Value>& variablesOf(ir::Register reg);
    Pattern readInvariant(ir::Register reg);
    Pattern generalised(Pattern value, Form form);

    Writer& m_out;
    const DecodedKernel& m_kernel;
    const Analysis& m_analysis;
    Value m_file;
    std::map<ir::Register, std::vector<Value>> m_variables;
};

} // namespace kp::sim::jit
