#include "sim/decode/passes.h"

#include "sim/decode/liveness.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;

void zeroUnsetRegisters(Image& image, ir::Unit& unit, ir::Function& function) {
    std::vector<ir::Instruction> zeroing;
    for (const Register reg : analyseLiveness(unit, function).unset) {
        const Width width = unit.registers[reg].width;
        zeroing.push_back(
            {.operation = image.operation(moveOf(width)), .results = {reg}, .operands = {unit.constant(width, 0)}});
    }
    std::vector<ir::Instruction>& body = function.blocks[0].body;
    body.insert(body.begin(), zeroing.begin(), zeroing.end());
}

void dropNeedlessChecks(const ir::Unit& unit, ir::Function& function) {
    // A check of a predicate fires where that holds, and a check of a divisor where that is zero.
    for (ir::Block& block : function.blocks) {
        std::erase_if(block.body, [&](const ir::Instruction& instruction) {
            const bool onlyTests = instruction.isCheck && instruction.results.empty();
            const std::optional<std::uint64_t> known =
                onlyTests ? unit.constantIn(instruction.operands[0]) : std::nullopt;
            return known && (*known == 0) == (unit.registers[instruction.operands[0]].width == Width::Predicate);
        });
    }
}

void dropDeadInstructions(ir::Unit& unit) {
    std::vector<std::vector<ir::Instruction>*> bodies{&unit.prologue};
    std::vector<Register> needed = unit.callWords;
    for (ir::Function& function : unit.functions) {
        for (ir::Block& block : function.blocks) {
            bodies.push_back(&block.body);
            needed.insert(needed.end(), block.exit.operands.begin(), block.exit.operands.end());
        }
    }
    const auto isOptional = [](const ir::Instruction& instruction) {
        return instruction.kind == Kind::Pure || instruction.kind == Kind::Reading;
    };
    std::vector<std::vector<Register>> sources(unit.registers.size());
    for (const auto* body : bodies) {
        for (const ir::Instruction& instruction : *body) {
            std::vector<Register>& list = isOptional(instruction) ? sources[instruction.results[0]] : needed;
            list.insert(list.end(), instruction.operands.begin(), instruction.operands.end());
        }
    }
    std::vector<bool> isNeeded(unit.registers.size());
    while (!needed.empty()) {
        const Register reg = needed.back();
        needed.pop_back();
        if (!isNeeded[reg])
            needed.insert(needed.end(), sources[reg].begin(), sources[reg].end());
        isNeeded[reg] = true;
    }
    for (auto* body : bodies)
        std::erase_if(*body, [&](const ir::Instruction& instruction) {
            return isOptional(instruction) && !isNeeded[instruction.results[0]];
        });
}

void fuseBranches(Image& image, const ir::Unit& unit, ir::Function& function) {
    std::vector<int> reads(unit.registers.size());
    for (const ir::Block& block : function.blocks)
        ir::forOperands(block, [&](Register reg) { ++reads[reg]; });
    for (ir::Block& block : function.blocks) {
        if (block.exit.kind != ir::Exit::Kind::Branch || reads[block.exit.operands[0]] != 1)
            continue;
        const auto writes = [](const ir::Instruction& instruction, Register reg) {
            return std::ranges::count(instruction.results, reg) > 0;
        };
        const auto last = std::find_if(block.body.rbegin(), block.body.rend(), [&](const ir::Instruction& instruction) {
            return writes(instruction, block.exit.operands[0]);
        });
        const Operation* fused =
            last != block.body.rend() && last->operation ? image.comparingBranch(last->operation->mnemonic) : nullptr;
        if (!fused || std::any_of(block.body.rbegin(), last, [&](const ir::Instruction& later) {
                return writes(later, last->operands[0]) || writes(later, last->operands[1]);
            }))
            continue;
        block.exit.comparison = fused;
        block.exit.operands = last->operands;
        block.body.erase(last.base() - 1);
    }
}

void coalesceMoves(const ir::Unit& unit, ir::Function& function) {
    std::vector<LiveRange> ranges = analyseLiveness(unit, function).ranges;
    std::vector<Register> parents(ranges.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](Register reg) {
        while (parents[reg] != reg)
            reg = parents[reg] = parents[parents[reg]];
        return reg;
    };
    // Backwards, since the moves at the end of a loop run more often than those before it.
    for (const ir::Block& block : std::views::reverse(function.blocks)) {
        for (const ir::Instruction& instruction : block.body) {
            if (!instruction.isMove())
                continue;
            const Register to = rootOf(instruction.results[0]);
            const Register from = rootOf(instruction.operands[0]);
            if (to != from && !ranges[to].empty() && !ranges[from].empty() && !ranges[to].overlaps(ranges[from])) {
                ranges[to].absorb(ranges[from]);
                parents[from] = to;
            }
        }
    }
    for (ir::Block& block : function.blocks) {
        ir::forOperands(block, [&](Register& reg) { reg = rootOf(reg); });
        for (ir::Instruction& instruction : block.body)
            std::ranges::transform(instruction.results, instruction.results.begin(), rootOf);
        std::erase_if(block.body, [](const ir::Instruction& instruction) {
            return instruction.isMove() && instruction.results == instruction.operands;
        });
    }
}

} // namespace kp::sim
