// The statements on registers of 128 bits, each of which becomes two wide ones.
#include "sim/decode/lowering.h"
#include "sim/instructions/quad_word.h"

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;

std::vector<Register> Lowering::halvesOf(const Operand& operand) {
    if (operand.kind == Operand::Kind::List && operand.parts.size() == 2)
        return {read(operand.parts[0], ValueType::U64), read(operand.parts[1], ValueType::U64)};
    if (operand.kind != Operand::Kind::Register)
        throw NotSupported();
    std::vector<Register>& halves = m_halves[operand.index];
    if (halves.empty())
        halves = {m_build.unit.newRegister(Width::Wide), m_build.unit.newRegister(Width::Wide)};
    return halves;
}

void Lowering::writeHalves(const Operand& operand, const std::vector<Register>& halves) {
    for (std::size_t half = 0; half < halves.size() && operand.kind != Operand::Kind::Sink; ++half) {
        if (operand.parts.size() == halves.size())
            write(operand.parts[half], halves[half]);
        else
            m_build.move(halvesOf(operand)[half], halves[half]);
    }
}

void Lowering::onQuadWords(const Statement& statement) {
    if (statement.opcode == "mov")
        return writeHalves(operandAt(statement, 0), halvesOf(operandAt(statement, 1)));
    const bool isStore = statement.opcode == "st";
    if (statement.has("param") || (!isStore && statement.opcode != "ld" && statement.opcode != "atom"))
        throw NotSupported();

    Statement asVector = statement;
    asVector.modifiers.back() = "v2";
    asVector.modifiers.emplace_back("b64");
    Pointer pointer = pointerOf(operandAt(statement, !isStore), statement);
    pointer.base = m_build.foldLargeOffset(pointer.base, pointer.offset);
    ir::Instruction access{.kind = isStore ? Kind::Store : Kind::Load,
                           .handler = isStore ? storeInOnePiece : loadInOnePiece,
                           .operands = {pointer.base},
                           .immediate = static_cast<std::int32_t>(pointer.offset),
                           .traits = traitsOf(asVector)};
    access.traits.access = isStore ? AccessKind::Write : AccessKind::Read;
    std::size_t values = isStore;
    if (statement.opcode == "atom") {
        access.kind = Kind::Effect;
        access.handler = exchangeQuadWord;
        access.traits.access = AccessKind::Atomic;
        access.traits.overwrites = statement.has("exch");
        access.traits.compares = statement.has("cas");
        values = 1 + access.traits.compares;
    }
    for (std::size_t value = 0; value < values; ++value)
        std::ranges::copy(halvesOf(operandAt(statement, (isStore ? 1 : 2) + value)),
                          std::back_inserter(access.operands));
    if (!isStore)
        access.results = {m_build.unit.newRegister(Width::Wide), m_build.unit.newRegister(Width::Wide)};
    m_build.append(access);
    writeHalves(statement.operands[0], access.results);
}

} // namespace kp::sim
