#include "sim/decode/builder.h"

#include "sim/instructions/quad_word.h"

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;

int Builder::newBlock() {
    m_function.blocks.emplace_back();
    return static_cast<int>(m_function.blocks.size()) - 1;
}

void Builder::end(ir::Exit exit, int next) {
    exit.line = line;
    exit.isUsers = isUsers;
    m_function.blocks[m_block].exit = std::move(exit);
    m_block = next;
}

void Builder::onlyIf(Register condition, const std::function<void()>& appendBody) {
    const int body = newBlock();
    const int after = newBlock();
    end({.kind = ir::Exit::Kind::Branch, .successors = {body, after}, .operands = {condition}}, body);
    appendBody();
    jumpTo(after, after);
}

void Builder::append(ir::Instruction instruction) {
    instruction.traits.line = line;
    instruction.isUsers = isUsers;
    m_function.blocks[m_block].body.push_back(std::move(instruction));
    ++appended;
}

const Operation& Builder::operation(const std::string& mnemonic) {
    const Operation* found = image.operation(mnemonic);
    if (!found)
        throw NotSupported();
    return *found;
}

Register Builder::compute(const std::string& mnemonic, std::vector<Register> operands) {
    const Operation& found = operation(mnemonic);
    if (operands.size() + 1 != found.types.size())
        throw NotSupported();
    for (std::size_t place = 0; place < operands.size(); ++place)
        operands[place] = fit(operands[place], sim::widthOf(found.types[place + 1]));
    const Register result = unit.newRegister(sim::widthOf(found.types[0]));
    append({.operation = &found, .results = {result}, .operands = std::move(operands), .traits = {.mode = found.mode}});
    return result;
}

void Builder::move(Register to, Register from) {
    const Width width = widthOf(to);
    const Register value = fit(from, width);
    append({.operation = &operation(moveOf(width)), .results = {to}, .operands = {value}});
}

Register Builder::fit(Register value, Width width, bool isSigned) {
    if (widthOf(value) == width)
        return value;
    if (width == Width::Predicate || widthOf(value) == Width::Predicate)
        throw NotSupported();
    return compute(width == Width::Word ? "cvt.u32.u64" : isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {value});
}

Register Builder::foldLargeOffset(Register address, std::int64_t& offset) {
    if (offset > -std::int64_t{regionLowWord} && offset < regionLowWord)
        return address;
    const Register moved = compute("add.s64", {address, wide(offset)});
    offset = 0;
    return moved;
}

std::vector<Register> Builder::load(Register address, std::int64_t offset, Traits traits) {
    std::vector<Register> results(traits.components);
    for (Register& result : results)
        result = unit.newRegister(traits.componentBytes == 8 ? Width::Wide : Width::Word);
    address = foldLargeOffset(address, offset);
    traits.access = AccessKind::Read;
    append({.kind = Kind::Load,
            .handler = traits.isOnePiece ? loadInOnePiece : nullptr,
            .results = results,
            .operands = {address},
            .immediate = static_cast<std::int32_t>(offset),
            .traits = traits});
    return results;
}

void Builder::store(Register address, std::int64_t offset, Traits traits, const std::vector<Register>& values) {
    std::vector<Register> operands{foldLargeOffset(address, offset)};
    for (const Register value : values)
        operands.push_back(fit(value, traits.componentBytes == 8 ? Width::Wide : Width::Word));
    traits.access = AccessKind::Write;
    append({.kind = Kind::Store,
            .handler = traits.isOnePiece ? storeInOnePiece : nullptr,
            .operands = std::move(operands),
            .immediate = static_cast<std::int32_t>(offset),
            .traits = traits});
}

} // namespace kp::sim
