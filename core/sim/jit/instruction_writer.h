#pragma once

#include "sim/jit/register_values.h"
#include "sim/jit/sites.h"

#include <deque>
#include <functional>

namespace kp::sim::jit {

/// The fields of a Warp that compiled code uses.
class WarpFields {
public:
    explicit WarpFields(Writer& out) : m_out(out) {}

    static Value self() { return {"ptr", 1, "%warp"}; }

    template <class Field> Value placeOf(Field Warp::* field) const {
        static const Warp any;
        return m_out.offset(self(), reinterpret_cast<const char*>(&(any.*field)) - reinterpret_cast<const char*>(&any));
    }

private:
    Writer& m_out;
};

/// An operation of the interpreter that compiled code calls, and the `stop` that keeps it from running on.
using LoneOp = std::array<Op, 2>;

/// Writes the instructions of basic blocks, one at a time.
class InstructionWriter {
public:
    struct Context {
        Writer& out;
        const Code& code;
        const Analysis& analysis;
        RegisterValues& registers;
        Value running; ///< The variable with the mask of the running lanes.
        std::deque<LoneOp>& loneOps;
        /// Writes the way out to the interpreter, at the instruction under way. Nothing of that may have been done yet.
        std::function<void()> handOver;
    };

    explicit InstructionWriter(Context context) : m_context(std::move(context)) {}

    /// Any but a barrier.
    void write(const ir::Instruction& instruction, const Op& op, int block);
    /// The result of an operation with a Formula, in a form that its operands allow.
    Pattern apply(const Operation& operation, const std::vector<ir::Register>& operands, Form form);

private:
    Value running() { return m_out.load(m_context.running, "i32"); }
    void handOverIf(const Value& condition) { m_out.leaveIf(condition, Writer::Odds::Rare, m_context.handOver); }
    void define(ir::Register reg, Pattern value, RegisterValues::Nans nans = RegisterValues::Nans::Canonical);
    Value applyToParts(const Operation& operation, std::vector<Value> parts);
    void compute(const ir::Instruction& instruction);
    void check(const ir::Instruction& instruction, const Op& op);
    void callInterpreter(const ir::Instruction& instruction, const Op& op);

    // In instruction_writer_memory.cpp.
    void access(const ir::Instruction& instruction, const Op& op, Form form);
    std::vector<Value> locateRows(const ir::Instruction& instruction, const Op& op, Form form);
    void loadRows(const ir::Instruction& load, Form form, const std::vector<Value>& rows);
    void storeRows(const ir::Instruction& store, Form form, const std::vector<Value>& rows);

    Context m_context;
    Writer& m_out = m_context.out;
    RegisterValues& m_registers = m_context.registers;
    const Analysis& m_analysis = m_context.analysis;
    WarpFields m_warp{m_out};
    int m_block = 0;
};

} // namespace kp::sim::jit
