#pragma once

#include "sim/code.h"
#include "sim/instructions/table.h"

// A kernel between PTX and Code: basic blocks of instructions on as many registers as they like.
namespace kp::sim::ir {

using Register = int;

struct RegisterInfo {
    Width width = Width::Word;
    std::optional<Preset> preset; ///< Its slot is not known yet.
    bool isInvariant = false;     ///< Set before the first block starts: a preset, or a result of the prologue.
    bool isVariable = false;      ///< A register of the PTX, in a function of the user.
    bool isUniform = false;       ///< Invariant, and the same in all lanes.
};

struct Instruction {
    enum class Kind {
        Pure,    ///< A function of its operands and of the launch.
        Reading, ///< Has no effect, but depends on the block or on when it runs.
        Load,
        Store,
        Effect,
        Waiting, ///< Other lanes may run between its start and its end.
    };

    Kind kind = Kind::Pure;
    const Operation* operation = nullptr; ///< Of a row of the table.
    Handler handler = nullptr;            ///< Of anything else but loads and stores.
    std::vector<Register> results;
    std::vector<Register> operands;
    std::int32_t immediate = 0;
    Traits traits;
    std::string text;
    bool isUsers = false; ///< From a line of the user, and not of a library function that it called.
    bool isCheck = false;

    bool is(std::string_view mnemonic) const { return operation && operation->mnemonic == mnemonic; }
    bool isMove() const { return operation && operation->mnemonic.starts_with("mov."); }
};

/// How a block ends.
struct Exit {
    enum class Kind {
        Jump,
        Poll,   ///< A backward jump that lets others run.
        Branch, ///< To the first successor where the operand holds, else to the second.
        Table,
        Call, ///< Its successor is where the call returns to.
        Return,
        Leave,
    };

    Kind kind = Kind::Leave;
    std::vector<int> successors;
    std::vector<Register> operands;
    const Operation* comparison = nullptr; ///< Of a branch that compares its two operands itself.
    int line = 0;
    bool isUsers = false;
    std::int32_t stackBytes = 0; ///< Of a call; see StackUse. One through a pointer adds those of its target.
    bool isIndirect = false;
};

struct Block {
    std::vector<Instruction> body;
    Exit exit;
};

/// The kernel, or a function that is really called, with all that was inlined into it. It starts at block 0.
struct Function {
    std::vector<Block> blocks;
    int number = -1; ///< In the PTX module, for one that is called.
};

struct Unit {
    std::vector<RegisterInfo> registers;
    std::vector<Function> functions; ///< The kernel comes first.
    std::vector<Instruction> prologue;
    /// Real calls pass arguments and results in these words. Passes leave them alone.
    std::vector<Register> callWords;

    std::map<Register, std::string> variableNames; ///< Where the debug data gives one.
    Handler blockIndex = nullptr;                  ///< That of the instructions that read blockIdx.
    std::vector<Array> sharedArrays;
    std::vector<CallPointer> callPointers;
    bool hasSourceChecks = false; ///< As in Code.
    const Array* arguments = nullptr;
    const Array* gridWorkspace = nullptr;
    std::size_t kernelFrameBytes = 0;
    std::size_t callFrameBytes = 0;

    Register newRegister(Width width) {
        registers.push_back({width});
        return static_cast<Register>(registers.size()) - 1;
    }

    Register preset(Width width, Preset::Source source, std::uint64_t value);
    Register constant(Width width, std::uint64_t bits) { return preset(width, Preset::Source::Constant, bits); }
    std::optional<std::uint64_t> constantIn(Register reg) const;

private:
    std::map<std::tuple<Width, Preset::Source, std::uint64_t>, Register> m_presets;
};

/// Calls `visit(Register&)` for each operand of a block's instructions and of its exit.
template <class SomeBlock, class Visit> void forOperands(SomeBlock& block, Visit visit) {
    for (auto& instruction : block.body) {
        for (auto& operand : instruction.operands)
            visit(operand);
    }
    for (auto& operand : block.exit.operands)
        visit(operand);
}

std::vector<std::vector<int>> predecessorsIn(const Function& function);

} // namespace kp::sim::ir
