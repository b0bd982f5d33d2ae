#pragma once

#include "compile/subscripts.h"
#include "sim/checks/guards.h"
#include "sim/decode/builder.h"
#include "sim/decode/decode.h"

namespace kp::sim {

enum class CopyWait;

/// A .param variable, held in registers: one for a 64-bit scalar, else one for each word.
using Cells = std::vector<ir::Register>;

/// What the functions of one kernel share while they are lowered.
struct KernelScope {
    const ptx::Function& kernel;
    const DecodeOptions& options;
    std::map<const ptx::Variable*, Address> sharedAddresses;
    std::vector<int> called; ///< The functions that are really called, in the order in which they are lowered.
    std::size_t inlinedInstructions = 0;

    Address addressOfShared(const ptx::Variable& variable, Builder& builder);
    void willCall(int function);
};

/// Turns one PTX function into instructions, once for each place that it is inlined at. Its methods are spread over
/// the lower_*.cpp files, by the chapters of the PTX manual.
class Lowering {
public:
    using Register = ir::Register;
    using Operand = ptx::Operand;
    using Statement = ptx::Statement;

    /// `caller` is null unless the function is inlined.
    Lowering(Builder& builder, KernelScope& scope, const ptx::Function& function, const Lowering* caller = nullptr);

    /// The kernel, or a function that is really called.
    void lowerWhole();

private:
    struct Pointer {
        Register base;
        std::int64_t offset;
    };

    // lowering.cpp
    void lowerBody();
    void lowerGuarded(const Statement& statement);
    void lower(const Statement& statement);
    void branch(const Statement& statement);
    int blockOf(const Operand& label) const;
    Register read(const Operand& operand, ValueType type);
    void write(const Operand& operand, Register value, bool isSigned = false);
    Register registerOf(int index);
    void note(const Statement& statement);
    Register special(const std::string& name);
    Register emit(ir::Instruction::Kind kind, Handler handler, std::optional<Width> result,
                  std::vector<Register> operands, int variant = 0);

    // lower_compute.cpp
    void compute(const Statement& statement);
    void move(const Statement& statement);
    void compare(const Statement& statement);
    void withCarry(const Statement& statement);
    void computeOnFloatPairs(const Statement& statement);

    // lower_quad_words.cpp
    void onQuadWords(const Statement& statement);
    std::vector<Register> halvesOf(const Operand& operand);
    void writeHalves(const Operand& operand, const std::vector<Register>& halves);

    // lower_subscripts.cpp
    void subscript(const SubscriptBounds& bounds, const std::vector<Cells*>& arguments, Cells* result);

    // lower_memory.cpp
    void placeLocals();
    void placeDepot(int variable, const std::vector<LocalVariable>& pieces, std::int64_t alignment);
    std::optional<Register> addressOf(const Operand& operand);
    std::optional<Pointer> intoDepot(const Operand& base, std::int64_t offset);
    Pointer pointerOf(const Operand& address, const Statement& statement);
    void load(const Statement& statement);
    void store(const Statement& statement);
    void atomic(const Statement& statement);
    void convertAddress(const Statement& statement);
    void copyAsync(const Statement& statement);
    void copyInBulk(const Statement& statement);
    void tellOfCopies(CopyWait wait, std::vector<Register> operands);
    Register addressIn(const Pointer& pointer) {
        return m_build.compute("add.s64", {pointer.base, m_build.wide(pointer.offset)});
    }

    // lower_texture.cpp
    std::vector<Register> placeInTexture(const Statement& statement, const Operand& place, ValueType type);
    void texture(const Statement& statement);
    void surface(const Statement& statement);

    // lower_calls.cpp
    void call(const Statement& statement);
    /// lowerBody() for a device function, with the checks of its __restrict__ parameters.
    void lowerCalledBody();
    std::vector<PointerParameter> pointerParameters();
    void callProvided(const std::string& name, const std::vector<Cells*>& arguments, Cells* result);
    void callForReal(Register address, std::int64_t stackBytes, const std::vector<Cells*>& arguments, Cells* result);
    /// Where the user's code may go on after a library's.
    void endTaint();
    void passThroughCallWords(const std::vector<Cells*>& variables, bool isSending);
    Cells& cellsOf(int variable);
    Register readCells(const Cells& cells, std::int64_t offset, int bytes, bool isSigned);
    void writeCells(Cells& cells, std::int64_t offset, int bytes, Register value);
    std::int64_t argumentOffset(int variable) const;

    // lower_probes.cpp
    /// Before the statement at `place`, unless its stretch of code has a probe for that line.
    void placeProbe(int place, int& probedLine);
    std::optional<Probe::Shown> locateVariable(const ptx::SourceVariable& variable, int place,
                                               std::vector<Register>& operands);

    // lower_matrix.cpp
    void multiplyMatrices(const Statement& statement);
    void moveFragment(const Statement& statement);
    void loadMatrices(const Statement& statement);
    void storeMatrices(const Statement& statement);
    void transposeMatrix(const Statement& statement);
    Register fromLane(Register word, Register source);
    /// Where a lane's two numbers of an 8 × 8 matrix lie: one address for both, or if it is transposed one for each.
    std::vector<Register> placesInMatrix(Register rowOfLane, std::size_t matrix, bool isTransposed);

    // lower_warp.cpp
    void barrier(const Statement& statement);
    void memoryBarrier(const Statement& statement);
    /// Returns its state before. `bytes` is added to those that it awaits.
    Register updateMemoryBarrier(const Pointer& word, Register arrivals, bool drops, Register bytes);
    void elect(const Statement& statement);
    void warpInstruction(const Statement& statement);

    Builder& m_build;
    KernelScope& m_scope;
    const ptx::Function& m_function;
    const Lowering* m_caller;
    const bool m_isInKernel; ///< As opposed to a function that is really called.
    int m_callerLine = 0;
    int m_returnBlock = -1;
    std::vector<Register> m_registers;                 ///< By PTX register; -1 until it is used.
    std::map<int, int> m_blocks;                       ///< By the statement that a label stands before.
    std::map<int, Cells> m_cells;                      ///< By variable.
    std::map<int, std::vector<const Array*>> m_locals; ///< By variable: its pieces, in order.
    std::map<int, std::vector<Register>> m_halves;     ///< By PTX register of 128 bits.
    std::int64_t m_frameEnd = 0;
    std::int64_t m_stackBytes = 0; ///< What a GPU takes for the calls that were inlined to get here.
    std::optional<Register> m_carry;
};

/// The type that a statement's last modifiers name.
std::string_view typeOf(const ptx::Statement& statement);
Scope scopeOf(const ptx::Statement& statement);
/// Of a load, a store or an atomic.
Traits traitsOf(const ptx::Statement& statement);
/// The parts of a list, or the operand itself.
std::span<const ptx::Operand> partsOf(const ptx::Operand& operand);
/// Throws NotSupported where there is none.
const ptx::Operand& operandAt(const ptx::Statement& statement, std::size_t place);

} // namespace kp::sim
