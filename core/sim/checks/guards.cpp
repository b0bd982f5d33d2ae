#include "sim/checks/guards.h"

#include "sim/checks/pointer_origins.h"
#include "sim/checks/restricted_calls.h"
#include "sim/warp.h"

#include <algorithm>
#include <climits>

namespace kp::sim {

namespace {

using ir::Instruction;
using ir::Register;
using Kind = Instruction::Kind;

template <class T> const Op* reportZeroDivisor(const Op* op, Registers registers, Warp& warp) {
    const auto* divisors = lanesAt<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(registers, op->a);
    // The first loop is one that the compiler vectorises, and nearly always finds nothing.
    unsigned anyZero = 0;
    for (int lane = 0; lane < warpSize; ++lane)
        anyZero |= static_cast<T>(divisors[lane]) == 0;
    Mask lanes = 0;
    for (const int lane : Lanes(anyZero ? warp.mask : 0))
        lanes |= Mask{static_cast<T>(divisors[lane]) == 0} << lane;
    if (lanes)
        warp.report(op, lanes, {.cause = Incident::Cause::DivisionByZero});
    return op + 1;
}

bool dividesIntegers(const Operation& operation) {
    return operation.types[0] < ValueType::F16 &&
           (operation.mnemonic.starts_with("div.") || operation.mnemonic.starts_with("rem."));
}

template <class Visit> void forInstructions(ir::Function& function, Visit visit) {
    for (ir::Block& block : function.blocks)
        std::ranges::for_each(block.body, visit);
}

/// By register: whether it, or a copy of it, reaches an exit or an instruction other than a move.
std::vector<bool> usedRegisters(const ir::Unit& unit, ir::Function& function) {
    std::vector<Register> used;
    std::multimap<Register, Register> sources;
    for (const ir::Block& block : function.blocks)
        used.insert(used.end(), block.exit.operands.begin(), block.exit.operands.end());
    forInstructions(function, [&](const Instruction& instruction) {
        if (instruction.isMove())
            sources.emplace(instruction.results[0], instruction.operands[0]);
        else
            used.insert(used.end(), instruction.operands.begin(), instruction.operands.end());
    });
    used.insert(used.end(), unit.callWords.begin(), unit.callWords.end());
    std::vector<bool> isUsed(unit.registers.size());
    for (std::size_t next = 0; next < used.size(); ++next) {
        const Register reg = used[next];
        for (auto [source, end] = sources.equal_range(reg); source != end && !isUsed[reg]; ++source)
            used.push_back(source->second);
        isUsed[reg] = true;
    }
    return isUsed;
}

} // namespace

void guardDivisions(const ir::Unit& unit, ir::Function& function) {
    for (ir::Block& block : function.blocks) {
        for (std::size_t place = 0; place < block.body.size(); ++place) {
            const Instruction& instruction = block.body[place];
            const Operation* operation = instruction.operation;
            if (!operation || !dividesIntegers(*operation))
                continue;
            // A constant divisor needs no guard, unless it is 0.
            if (const Register divisor = instruction.operands[1]; unit.constantIn(divisor).value_or(0) == 0) {
                const Handler handler = operation->types[0] < ValueType::U32   ? reportZeroDivisor<std::uint16_t>
                                        : operation->types[0] < ValueType::U64 ? reportZeroDivisor<std::uint32_t>
                                                                               : reportZeroDivisor<std::uint64_t>;
                block.body.insert(block.body.begin() + static_cast<std::ptrdiff_t>(place++),
                                  {.kind = Kind::Effect,
                                   .handler = handler,
                                   .operands = {divisor},
                                   .traits = {.line = instruction.traits.line},
                                   .isCheck = true});
            }
        }
    }
}

void guardRestrictedCall(ir::Unit& unit, std::span<ir::Block> body, std::span<const PointerParameter> pointers) {
    const auto call = static_cast<int>(unit.callPointers.size());
    std::vector<PointerOrigins::Parameter> parameters;
    std::vector<Register> values;
    for (const PointerParameter& pointer : pointers) {
        parameters.emplace_back(pointer.value, call + std::ssize(values));
        values.push_back(pointer.value);
    }
    const PointerOrigins origins(body, std::move(parameters));
    const auto pointerOf = [&](const Instruction& step) {
        const bool isAccess =
            step.kind == Kind::Load || step.kind == Kind::Store || step.traits.access == AccessKind::Atomic;
        return isAccess ? origins.of(step.operands[0]) : PointerOrigins::unknown;
    };

    bool changesAny = false;
    int smallestAccess = INT_MAX;
    for (const ir::Block& block : body) {
        for (const Instruction& step : block.body) {
            if (pointerOf(step) == PointerOrigins::unknown)
                continue;
            changesAny |= step.traits.access != AccessKind::Read;
            smallestAccess = std::min(smallestAccess, step.traits.accessBytes());
        }
    }
    // Pointers that are only read through may overlap as they like.
    if (!changesAny)
        return;

    unit.hasSourceChecks = true;
    for (const PointerParameter& pointer : pointers)
        unit.callPointers.push_back(
            {pointer.name, pointer.isRestricted, call, std::countr_zero<unsigned>(smallestAccess)});
    const Register ticket = unit.newRegister(Width::Wide);
    for (ir::Block& block : body) {
        std::vector<Instruction> guarded;
        if (&block == body.data())
            guarded.push_back({.kind = Kind::Effect,
                               .handler = enterRestrictedCall,
                               .results = {ticket},
                               .operands = values,
                               .traits = {.mode = {.variant = call}},
                               .isCheck = true});
        for (Instruction& step : block.body) {
            // An atomic is noted as a write, or the later passes would take its guard for an atomic too.
            if (const int pointer = pointerOf(step); pointer != PointerOrigins::unknown)
                guarded.push_back({.kind = Kind::Effect,
                                   .handler = noteRestrictedAccess,
                                   .operands = {ticket, step.operands[0]},
                                   .immediate = step.immediate,
                                   .traits = {.mode = {.variant = pointer},
                                              .line = step.traits.line,
                                              .access = step.kind == Kind::Load ? AccessKind::Read : AccessKind::Write,
                                              .componentBytes = step.traits.componentBytes,
                                              .components = step.traits.components},
                                   .isCheck = true});
            guarded.push_back(std::move(step));
        }
        block.body = std::move(guarded);
    }
}

void describeAccesses(const ir::Unit& unit, ir::Function& function) {
    const std::vector<bool> isRead = usedRegisters(unit, function);
    forInstructions(function, [&](Instruction& instruction) {
        if (instruction.traits.access == AccessKind::Atomic)
            instruction.traits.isAnswerUsed =
                std::ranges::any_of(instruction.results, [&](Register reg) -> bool { return isRead[reg]; });
    });
}

} // namespace kp::sim
