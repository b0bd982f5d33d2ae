#include "sim/checks/watchdog.h"

#include "perf/watchdog_estimate.h"
#include "sim/warp.h"

#include <algorithm>

namespace kp::sim {

namespace {

const Op* addWork(const Op* op, Registers, Warp& warp) {
    warp.work += op->immediate;
    return op + 1;
}

int costOf(const ir::Instruction& instruction, const DeviceInfo& device) {
    if (instruction.kind == ir::Instruction::Kind::Load || instruction.kind == ir::Instruction::Kind::Store)
        return costOfAccess;
    if (!instruction.operation)
        return instruction.isCheck ? 0 : 1;
    const std::string& mnemonic = instruction.operation->mnemonic;
    // Mnemonics that begin with an underscore are the simulator's own.
    if (instruction.isMove() || mnemonic.starts_with('_'))
        return 0;
    const ValueType type = instruction.operation->types.back();
    return costOfArithmetic(mnemonic, {.isFloat = type >= ValueType::F32, .is64Bits = widthOf(type) == Width::Wide},
                            device);
}

} // namespace

void countWork(ir::Unit& unit, const DeviceInfo& device) {
    for (ir::Function& function : unit.functions) {
        for (ir::Block& block : function.blocks) {
            int cost = block.exit.kind == ir::Exit::Kind::Jump ? 0 : 1;
            for (const ir::Instruction& instruction : block.body)
                cost += costOf(instruction, device);
            block.body.insert(block.body.begin(),
                              {.kind = ir::Instruction::Kind::Effect, .handler = addWork, .immediate = cost});
        }
    }
}

} // namespace kp::sim
