#pragma once

#include "sim/decode/image.h"
#include "sim/decode/ir.h"

namespace kp::sim {

/// A statement that the simulator cannot run. It becomes an operation that says so if a thread gets there.
struct NotSupported {
    std::string what;
};

/// Appends instructions to the blocks of one function.
class Builder {
public:
    using Register = ir::Register;

    Builder(Image& source, ir::Unit& target) : image(source), unit(target), m_function{std::vector<ir::Block>(1)} {}

    ir::Function take() { return std::move(m_function); }

    int newBlock();
    /// This block, and all that were made after it.
    std::span<ir::Block> blocksFrom(int first) { return std::span(m_function.blocks).subspan(first); }
    /// Ends the present block, and goes on in `next`.
    void end(ir::Exit exit, int next);
    void jumpTo(int target, int next) { end({.kind = ir::Exit::Kind::Jump, .successors = {target}}, next); }
    /// What `appendBody` appends is run only by the lanes in which the predicate holds.
    void onlyIf(Register condition, const std::function<void()>& appendBody);
    void append(ir::Instruction instruction);

    /// Throws NotSupported.
    const Operation& operation(const std::string& mnemonic);
    /// Into a new register.
    Register compute(const std::string& mnemonic, std::vector<Register> operands);
    void move(Register to, Register from);
    /// Cuts or extends a register that is not of this width.
    Register fit(Register value, Width width, bool isSigned = false);

    Register word(std::uint64_t bits) { return unit.constant(Width::Word, bits); }
    Register wide(std::uint64_t bits) { return unit.constant(Width::Wide, bits); }
    Register truth(bool value) { return unit.constant(Width::Predicate, value); }
    Width widthOf(Register reg) const { return unit.registers[reg].width; }

    /// Of `traits.components` results.
    std::vector<Register> load(Register address, std::int64_t offset, Traits traits);
    void store(Register address, std::int64_t offset, Traits traits, const std::vector<Register>& values);
    /// Moves what does not fit an operation's immediate from `offset` into the address.
    Register foldLargeOffset(Register address, std::int64_t& offset);

    Image& image;
    ir::Unit& unit;
    int line = 0; ///< Given to what is appended.
    bool isUsers = false;
    std::size_t appended = 0;

private:
    ir::Function m_function;
    int m_block = 0;
};

} // namespace kp::sim
