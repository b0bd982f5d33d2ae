#pragma once

#include "sim/code.h"
#include "sim/decode/ir.h"
#include "sim/jit/formulas.h"
#include "sim/memory.h"

#include <set>

namespace kp::sim::jit {

/// How a register's 32 lanes are related, wherever the program is. Compiled code keeps only what is needed to work them
/// out.
///
/// `blockIdx.x * blockDim.x + threadIdx.x` is one number and a step of 1. In a block of 16 × 16 a warp holds two rows
/// of threads, so there it is two numbers and a step of 1, and `threadIdx.y` two numbers and a step of 0.
struct Form {
    int rows = 0;          ///< 1 or 2 runs of lanes, each with a start of its own. 0 for lanes without a pattern.
    std::int64_t step = 0; ///< From one lane of a row to the next.

    bool isVector() const { return rows == 0; }
    bool isUniform() const { return rows == 1 && step == 0; }
    int lanesOfRow() const { return warpSize / rows; }
    bool operator==(const Form&) const = default;
};

using RegisterSet = std::set<ir::Register>;

/// What compiled code needs to know of a kernel, for one shape of block.
class Analysis {
public:
    /// The unit has one function, whose blocks end in jumps, branches and leaving alone.
    Analysis(const ir::Unit& unit, const Dim3& blockSize, const Memory& memory);

    Form formOf(ir::Register reg) const { return m_forms[reg].value_or(Form{}); }
    std::optional<std::int64_t> constantIn(ir::Register reg) const;
    /// What an instruction with a Formula gives, or a load. Its result's register may have a more general form.
    Form formOfResult(const ir::Instruction& instruction) const;
    /// Of a load or a store whose lanes are side by side or, for a load, the same in each row. Otherwise a vector.
    Form formOfAddress(const ir::Instruction& access) const;
    /// Whether the pattern of an instruction's result holds only if no lane's number wraps around as it is widened.
    bool mayBreakPattern(const ir::Instruction& instruction) const;
    /// Its float NaNs get a GPU's bits only when something other than arithmetic reads it, which keeps that off the way
    /// from one sum to the next.
    bool hasRawNans(ir::Register reg) const { return m_hasRawNans[reg]; }

    /// The blocks at which other lanes of the warp may be waiting while this one runs. All come after it.
    const std::set<int>& waitingDuring(int block) const { return m_waiting[block]; }
    /// Whether such lanes may still need the register, so that a write must spare them.
    bool isNeededByOthers(ir::Register reg, int block) const;
    /// Lanes that branch here are done at once, as in the interpreter.
    bool isEnd(int block) const;
    bool isUniform(const ir::Exit& branch) const;

    /// Those whose values are needed from just before this instruction on. Invariants are not among them.
    RegisterSet liveBefore(int block, std::size_t instruction) const;
    const RegisterSet& liveAtStart(int block) const { return m_live[block]; }

private:
    void findLiveRegisters();
    void findLocalAddresses(const Memory& memory);
    void findRawNans();
    void findForms();
    // Each of these returns whether it has learnt anything.
    bool followInstruction(const ir::Instruction& instruction, int block);
    bool followExit(int block);
    bool followJump(std::set<int> waiting, std::optional<int> target);

    Form formOfPreset(const Preset& preset) const;
    std::optional<std::int64_t> stepOf(const ir::Instruction& instruction) const;

    const ir::Unit& m_unit;
    const std::vector<ir::Block>& m_blocks;
    Dim3 m_blockSize;
    std::vector<RegisterSet> m_live;
    std::vector<std::set<int>> m_waiting;
    std::vector<std::optional<Form>> m_forms; ///< Nothing until a write has been seen.
    std::vector<bool> m_mayBeLocal;           ///< An address at which each lane has memory of its own.
    std::vector<bool> m_hasRawNans;
};

/// Null for an instruction without an Operation, too.
const Formula* formulaOf(const ir::Instruction& instruction);

} // namespace kp::sim::jit
