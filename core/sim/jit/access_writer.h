#pragma once

#include "sim/jit/writing_context.h"

namespace kp::sim::jit {

/// Writes one load or store whose addresses have a regular form. See Analysis::formOfAddress().
class AccessWriter {
public:
    AccessWriter(WritingContext& context, const ir::Instruction& instruction, const Op& op, Form form)
        : m_context(context), m_instruction(instruction), m_op(op), m_form(form) {}

    /// `ifUnusual` writes what is done in its place where the addresses are not as it needs them. It must jump or
    /// return.
    void write(const std::function<void()>& ifUnusual);

private:
    /// As in a RegularAccess: where the halves start, and their Shape.
    struct RegularFields {
        Value first;
        Value second;
        int shape;
    };

    bool isLoad() const { return m_instruction.kind == ir::Instruction::Kind::Load; }
    Value placeInRegion(std::size_t offset) { return m_out.offset(m_region, static_cast<std::int64_t>(offset)); }
    Value fieldOfRegion(std::size_t offset, const char* element);
    Value isShared() { return m_out.compare("ne", fieldOfRegion(offsetof(Region, sharedMask), "i64"), 0); }
    Value serial() { return m_out.loadFixed(m_context.placeOf(&Warp::serial), "i64"); }
    std::vector<Value> rowsOf(std::size_t operand);
    std::vector<Value> offsetsOfRows(const std::function<void()>& ifUnusual);
    void announce(const std::vector<Value>& offsets);
    void log(const std::vector<Value>& offsets, const RegularFields& access, const Label& otherwise);
    void prefetchBeyond(const std::vector<Value>& rows);
    void loadRows(const std::vector<Value>& rows);
    void storeRows(const std::vector<Value>& rows);

    WritingContext& m_context;
    Writer& m_out = m_context.out;
    RegisterValues& m_registers = m_context.registers;
    const ir::Instruction& m_instruction;
    const Op& m_op;
    Form m_form;
    Value m_region;
};

} // namespace kp::sim::jit
