// Variables that live in registers, and that may be read before they are written.
#include "sim/decode/liveness.h"
#include "sim/unset/followers.h"
#include "sim/unset/tracker.h"

#include <algorithm>

namespace kp::sim {

namespace {

using ir::Instruction;
using ir::Register;
using Kind = Instruction::Kind;

const Op* meetVariable(const Op* op, Registers registers, Warp& warp) {
    if (const Mask lanes = *lanesAt<Mask>(registers, op->a) & warp.mask)
        warp.meetUnset(op, lanes, {.cause = Incident::Cause::UnsetVariable, .array = {.name = op->detail->text}});
    return op + 1;
}

const Op* declareVariable(const Op* op, Registers registers, Warp& warp) {
    for (const int lane : Lanes(warp.mask))
        writeLane(registers, op->detail->results[0], lane, 0);
    warp.unset->declare(warp, op);
    return op + 1;
}

struct UnsetVariable {
    Register reg;
    std::vector<Register> holders; ///< Its own register, and those that it can be copied to.
    std::string name;              ///< Of the first holder that has one.
};

/// The user's variables that some way through the function reads before it writes them.
std::vector<UnsetVariable> unsetVariablesOf(const ir::Unit& unit, const ir::Function& function) {
    std::vector<Register> unset = analyseLiveness(unit, function).unset;
    std::erase_if(unset, [&](Register reg) { return !unit.registers[reg].isVariable; });
    std::multimap<Register, Register> copies;
    for (const ir::Block& block : unset.empty() ? std::span<const ir::Block>() : function.blocks) {
        for (const Instruction& instruction : block.body) {
            if (instruction.isMove())
                copies.emplace(instruction.operands[0], instruction.results[0]);
        }
    }
    std::vector<UnsetVariable> variables;
    std::vector<Register> reachedFrom(unit.registers.size(), -1);
    for (const Register reg : unset) {
        UnsetVariable& variable = variables.emplace_back(reg, std::vector{reg});
        reachedFrom[reg] = reg;
        for (std::size_t next = 0; next < variable.holders.size(); ++next) {
            const Register holder = variable.holders[next];
            if (const auto own = unit.variableNames.find(holder);
                own != unit.variableNames.end() && variable.name.empty())
                variable.name = own->second;
            for (auto [copy, end] = copies.equal_range(holder); copy != end; ++copy) {
                if (std::exchange(reachedFrom[copy->second], reg) != reg)
                    variable.holders.push_back(copy->second);
            }
        }
    }
    return variables;
}

} // namespace

void guardUnsetVariables(Image& image, ir::Unit& unit, ir::Function& function) {
    const std::vector<UnsetVariable> variables = unsetVariablesOf(unit, function);
    if (variables.empty())
        return;
    unit.hasSourceChecks = true;
    // Each holder gets a predicate: the lanes in which it holds an unset value.
    struct Flag {
        Register lanes;
        const std::string* name;
    };
    std::map<Register, Flag> flags;
    for (const UnsetVariable& variable : variables) {
        for (const Register holder : variable.holders) {
            if (!flags.contains(holder))
                flags[holder] = {unit.newRegister(Width::Predicate), &variable.name};
        }
    }

    const auto setting = [&](Register holder, Register value) {
        return Instruction{
            .operation = image.operation("mov.pred"), .results = {flags[holder].lanes}, .operands = {value}};
    };
    const auto flagOf = [&](Register reg) {
        return flags.contains(reg) ? flags[reg].lanes : unit.constant(Width::Predicate, 0);
    };
    for (ir::Block& block : function.blocks) {
        std::vector<Instruction> body;
        for (std::size_t place = 0; &block == function.blocks.data() && place < variables.size(); ++place)
            body.push_back(setting(variables[place].reg, unit.constant(Width::Predicate, 1)));
        const auto guard = [&](const std::vector<Register>& operands, int line) {
            for (const Register operand : operands) {
                if (const auto flag = flags.find(operand); flag != flags.end())
                    body.push_back({.kind = Kind::Effect,
                                    .handler = meetVariable,
                                    .operands = {flag->second.lanes},
                                    .traits = {.line = line},
                                    .text = *flag->second.name,
                                    .isCheck = true});
            }
        };
        for (const Instruction& instruction : block.body) {
            // A copy hands the flag on, and anything else uses the value. The flags end at a real call.
            const bool isOnlyCopy =
                instruction.isMove() && std::ranges::count(unit.callWords, instruction.results[0]) == 0;
            if (!isOnlyCopy)
                guard(instruction.operands, instruction.traits.line);
            for (const Register result : instruction.results) {
                if (flags.contains(result))
                    body.push_back(setting(result, flagOf(instruction.isMove() ? instruction.operands[0] : -1)));
            }
            body.push_back(instruction);
        }
        guard(block.exit.operands, block.exit.line);
        block.body = std::move(body);
    }
}

void declareUnsetVariables(const ir::Unit& unit, ir::Function& function) {
    std::vector<Instruction> declarations;
    for (const UnsetVariable& variable : unsetVariablesOf(unit, function))
        declarations.push_back(
            {.kind = Kind::Reading, .handler = declareVariable, .results = {variable.reg}, .text = variable.name});
    std::vector<Instruction>& body = function.blocks[0].body;
    body.insert(body.begin(), declarations.begin(), declarations.end());
}

} // namespace kp::sim
