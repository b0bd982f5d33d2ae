#pragma once

#include "sim/jit/writing_context.h"

namespace kp::sim::jit {

/// Writes one load or store whose addresses have a regular form. See Analysis::formOfAddress().
class AccessWriter {
public:
    AccessWriter(WritingContext& context, const ir::Instruction& instruction, const Op& op, Form form)
        : m_context(context), m_instruction(instruction), m_op(op), m_form(form) {}

    void write();

private:
    bool isLoad() const { return m_instruction.kind == ir::Instruction::Kind::Load; }
    Value placeInRegion(std::size_t offset) { return m_out.offset(m_region, static_cast<std::int64_t>(offset)); }
    Value fieldOfRegion(std::size_t offset, const char* element);
    std::vector<Value> offsetsOfRows();
    void announce(const std::vector<Value>& offsets);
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
