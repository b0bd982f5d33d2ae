#include "sim/jit/instruction_writer.h"

#include "sim/instructions/control.h"
#include "sim/jit/access_writer.h"
#include "sim/jit/callbacks.h"

#include <algorithm>

namespace kp::sim::jit {

using Nans = RegisterValues::Nans;

namespace {

/// A check of a predicate fires where that holds, and one of a divisor where that is zero. Others do something each
/// time.
bool isConditionalCheck(const ir::Instruction& instruction, const Op& op) {
    const std::vector<Slot>& operands = op.detail->operands;
    return instruction.isCheck && instruction.results.empty() &&
           (operands[0].width == Width::Predicate || operands.size() == 1);
}

} // namespace

void InstructionWriter::write(const ir::Instruction& instruction, const Op& op) {
    using Kind = ir::Instruction::Kind;
    const bool isAccess = instruction.kind == Kind::Load || instruction.kind == Kind::Store;
    if (formulaOf(instruction)) {
        compute(instruction);
    } else if (const Form form = isAccess ? m_analysis.formOfAddress(instruction) : Form{}; !form.isVector()) {
        access(instruction, op, form);
    } else if (instruction.handler == m_context.kernel.unit.blockIndex) {
        const Value place = m_out.offset(m_context.placeOf(&Warp::blockPlace), 4 * std::int64_t{instruction.immediate});
        m_context.define(instruction.results[0], {{1, 0}, {m_out.loadFixed(place, "i32")}});
    } else if (isConditionalCheck(instruction, op)) {
        check(instruction, op);
    } else {
        if (instruction.kind == Kind::Waiting) {
            // A shuffle or a vote of the whole warp has nobody to wait for.
            const Value named = m_registers.readVector(instruction.operands[0]);
            const Value agreeing = m_registers.maskOf(m_out.compare("eq", named, -1));
            m_context.handOverIf(m_out.compare("ne", m_out.binary("and", agreeing, m_context.running()), -1));
        }
        callInterpreter(instruction, op);
    }
}

/// Takes and gives parts as registers hold them: narrow types in a word, floats as their bits, and vectors of truths as
/// masks.
Value InstructionWriter::applyToParts(const Operation& operation, std::vector<Value> parts) {
    const Formula& formula = *formulaOf(operation);
    if (std::ranges::all_of(operation.types, [](ValueType type) { return type == ValueType::Predicate; }))
        return formula.write(m_out, operation, parts);
    for (std::size_t place = 0; place < parts.size(); ++place) {
        Value& part = parts[place];
        const Value wanted{elementOf(operation.types[place + 1])};
        if (wanted.element == "i1")
            part = part.element == "i1" ? part : m_registers.lanesOf(part);
        else
            part = wanted.isFloat() ? m_out.reinterpret(part, wanted.element) : m_out.resize(part, wanted.element);
    }
    const Value result = formula.write(m_out, operation, parts);
    const ValueType type = operation.types[0];
    if (type == ValueType::Predicate)
        return result.lanes == 1 ? result : m_registers.maskOf(result);
    const std::string stored = widthOf(type) == Width::Wide ? "i64" : "i32";
    return result.isFloat() ? m_out.reinterpret(result, stored) : m_out.resize(result, stored, isSigned(type));
}

Pattern InstructionWriter::apply(const Operation& operation, const std::vector<ir::Register>& operands, Form form) {
    const Nans nans =
        formulaOf(operation)->isArithmetic || formulaOf(operation)->name == "mov" ? Nans::AsTheyAre : Nans::Canonical;
    std::vector<Pattern> inputs;
    inputs.reserve(operands.size());
    for (const ir::Register reg : operands)
        inputs.push_back(
            m_registers.read(reg, form.isVector() ? form : Form{form.rows, m_analysis.formOf(reg).step}, nans));
    Pattern result{form};
    for (int row = 0; row < std::max(form.rows, 1); ++row) {
        std::vector<Value> parts(inputs.size());
        std::ranges::transform(inputs, parts.begin(), [row](const Pattern& input) { return input.parts[row]; });
        result.parts.push_back(applyToParts(operation, std::move(parts)));
    }
    return result;
}

void InstructionWriter::compute(const ir::Instruction& instruction) {
    const Operation& operation = *instruction.operation;
    const Form form = m_analysis.formOfResult(instruction);
    const Pattern result = apply(operation, instruction.operands, form);
    if (m_analysis.mayBreakPattern(instruction)) {
        // Each row's last lane must come out where the step says.
        const int last = form.lanesOfRow() - 1;
        Value isBroken = Writer::integer("i1", 0);
        for (int row = 0; row < form.rows; ++row) {
            std::vector<Value> ends;
            for (const ir::Register reg : instruction.operands) {
                const std::int64_t step = m_analysis.formOf(reg).step;
                ends.push_back(m_out.binary("add", m_registers.read(reg, {form.rows, step}).parts[row], last * step));
            }
            const Value foreseen = m_out.binary("add", result.parts[row], last * form.step);
            isBroken = m_out.binary("or", isBroken, m_out.compare("ne", applyToParts(operation, ends), foreseen));
        }
        m_context.handOverIf(isBroken);
    }
    const bool givesRawNans = instruction.isMove()
                                  ? m_analysis.hasRawNans(instruction.operands[0])
                                  : formulaOf(operation)->isArithmetic && operation.types[0] == ValueType::F32;
    m_context.define(instruction.results[0], result, givesRawNans ? Nans::AsTheyAre : Nans::Canonical);
}

/// Rows that reach past an end of their array with lanes that do not run are common, as in `if (t > 0) x = a[t - 1]`.
/// The interpreter then does just this access, unless its result has to keep a pattern.
void InstructionWriter::access(const ir::Instruction& instruction, const Op& op, Form form) {
    AccessWriter writer(m_context, instruction, op, form);
    if (form.step == 0)
        return writer.write(m_context.handOver);
    const Label after = m_out.newLabel();
    writer.write([&] {
        callInterpreter(instruction, op);
        m_out.jump(after);
    });
    m_out.jump(after);
    m_out.begin(after);
}

/// Only where it may fire is the interpreter asked.
void InstructionWriter::check(const ir::Instruction& instruction, const Op& op) {
    const ir::Register subject = instruction.operands[0];
    const bool isUniform = m_analysis.formOf(subject).isUniform();
    Value fires = m_registers.read(subject, isUniform ? Form{1, 0} : Form{}).parts[0];
    if (op.detail->operands[0].width != Width::Predicate) {
        // The divisor may have only 16 bits, and what lies above them is then of no account.
        fires = m_out.compare("eq", m_out.binary("and", fires, 0xFFFF), 0);
        fires = isUniform ? fires : m_registers.maskOf(fires);
    }
    const Value firesInAny =
        isUniform ? fires : m_out.compare("ne", m_out.binary("and", fires, m_context.running()), 0);
    m_out.onlyIf(firesInAny, Writer::Odds::Rare, [&] { callInterpreter(instruction, op); });
}

void InstructionWriter::callInterpreter(const ir::Instruction& instruction, const Op& op) {
    for (const ir::Register operand : instruction.operands)
        m_registers.copyToFile(operand);
    const LoneOp& lone = m_context.loneOps.emplace_back(LoneOp{op, Op{.run = stop}});
    m_out.call(reinterpret_cast<const void*>(&runAlone),
               {Writer::address(lone.data()), WritingContext::warp(), m_context.running()});
    for (const ir::Register result : instruction.results)
        m_context.define(result, m_registers.readFromFile(result));
    // Lanes that have faulted are gone. If that is all of them, the code runs on with none, to no effect.
    if (instruction.kind != ir::Instruction::Kind::Pure)
        m_out.store(m_out.binary("and", m_context.running(), m_out.load(m_context.placeOf(&Warp::live), "i32")),
                    m_context.runningVariable);
}

} // namespace kp::sim::jit
