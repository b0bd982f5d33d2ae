#pragma once

#include "sim/jit/writing_context.h"

namespace kp::sim::jit {

/// Writes the instructions of basic blocks, one at a time.
class InstructionWriter {
public:
    explicit InstructionWriter(WritingContext& context) : m_context(context) {}

    /// Any but a barrier.
    void write(const ir::Instruction& instruction, const Op& op);
    /// The result of an operation with a Formula, in a form that its operands allow.
    Pattern apply(const Operation& operation, const std::vector<ir::Register>& operands, Form form);

private:
    Value applyToParts(const Operation& operation, std::vector<Value> parts);
    void compute(const ir::Instruction& instruction);
    void access(const ir::Instruction& instruction, const Op& op, Form form);
    void check(const ir::Instruction& instruction, const Op& op);
    void callInterpreter(const ir::Instruction& instruction, const Op& op);

    WritingContext& m_context;
    Writer& m_out = m_context.out;
    RegisterValues& m_registers = m_context.registers;
    const Analysis& m_analysis = m_context.analysis;
};

} // namespace kp::sim::jit
