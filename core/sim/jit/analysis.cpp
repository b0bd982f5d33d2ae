#include "sim/jit/analysis.h"

#include "sim/access.h"

#include <algorithm>
#include <cmath>

namespace kp::sim::jit {

namespace {

using ir::Instruction;
using ir::Register;

/// With steps below this, the ends of a row tell whether any lane between them has wrapped around.
constexpr std::int64_t largestStep = 1 << 20;

/// The most special form that describes both.
Form commonForm(Form a, Form b) {
    return a.isVector() || b.isVector() || a.step != b.step ? Form{} : Form{std::max(a.rows, b.rows), a.step};
}

bool isAccess(const Instruction& instruction) {
    return !instruction.handler &&
           (instruction.kind == Instruction::Kind::Load || instruction.kind == Instruction::Kind::Store);
}

/// Repeats `step` over the prologue and all blocks, until it changes nothing.
template <class Step> void untilSettled(const ir::Unit& unit, Step step) {
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (const Instruction& instruction : unit.prologue)
            hasChanged |= step(instruction);
        for (const ir::Block& block : unit.functions[0].blocks) {
            for (const Instruction& instruction : block.body)
                hasChanged |= step(instruction);
        }
    }
}

} // namespace

const Formula* formulaOf(const Instruction& instruction) {
    return instruction.operation && instruction.results.size() == 1 ? formulaOf(*instruction.operation) : nullptr;
}

Analysis::Analysis(const ir::Unit& unit, const Dim3& blockSize, const Memory& memory)
    : m_unit(unit), m_blocks(unit.functions[0].blocks), m_blockSize(blockSize), m_live(m_blocks.size()),
      m_waiting(m_blocks.size()), m_forms(unit.registers.size()), m_mayBeLocal(unit.registers.size()),
      m_hasRawNans(unit.registers.size()) {
    findLiveRegisters();
    findLocalAddresses(memory);
    findRawNans();
    findForms();
}

std::optional<std::int64_t> Analysis::constantIn(Register reg) const {
    const ir::RegisterInfo& info = m_unit.registers[reg];
    if (info.preset && info.preset->source == Preset::Source::BlockSize)
        return m_blockSize[info.preset->value];
    const std::optional<std::uint64_t> bits = m_unit.constantIn(reg);
    if (!bits)
        return std::nullopt;
    return info.width == Width::Predicate ? *bits != 0
           : info.width == Width::Word    ? static_cast<std::int32_t>(*bits)
                                          : static_cast<std::int64_t>(*bits);
}

RegisterSet Analysis::liveBefore(int block, std::size_t instruction) const {
    const ir::Block& own = m_blocks[block];
    RegisterSet live;
    const auto read = [&](const std::vector<Register>& operands) {
        std::ranges::copy_if(operands, std::inserter(live, live.end()),
                             [this](Register reg) { return !m_unit.registers[reg].isInvariant; });
    };
    for (const int successor : own.exit.successors)
        live.insert(m_live[successor].begin(), m_live[successor].end());
    read(own.exit.operands);
    for (std::size_t place = own.body.size(); place-- > instruction;) {
        for (const Register result : own.body[place].results)
            live.erase(result);
        read(own.body[place].operands);
    }
    return live;
}

void Analysis::findLiveRegisters() {
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (int block = static_cast<int>(m_blocks.size()) - 1; block >= 0; --block) {
            RegisterSet live = liveBefore(block, 0);
            hasChanged |= live != m_live[block];
            m_live[block] = std::move(live);
        }
    }
}

// An address of local memory that has been through memory itself is not followed. Its region is closed to compiled
// code, which then hands the warp to the interpreter.
void Analysis::findLocalAddresses(const Memory& memory) {
    for (Register reg = 0; reg < std::ssize(m_mayBeLocal); ++reg) {
        const Array* array = memory.regionOf(m_unit.constantIn(reg).value_or(0)).array;
        m_mayBeLocal[reg] = array && array->isLocal();
    }
    untilSettled(m_unit, [this](const Instruction& instruction) {
        const bool isNew =
            instruction.operation && !m_mayBeLocal[instruction.results[0]] &&
            std::ranges::any_of(instruction.operands, [this](Register reg) -> bool { return m_mayBeLocal[reg]; });
        if (isNew)
            m_mayBeLocal[instruction.results[0]] = true;
        return isNew;
    });
}

// A register may have raw NaNs if all its writes are arithmetic, or copy such a register or a constant that is no NaN.
// Any other could bring a NaN whose bits must be kept.
void Analysis::findRawNans() {
    const auto isFloatArithmetic = [](const Instruction& instruction) {
        const Formula* formula = formulaOf(instruction);
        return formula && formula->isArithmetic && instruction.operation->types[0] == ValueType::F32;
    };
    std::vector<bool> keepsNans(m_hasRawNans.size());
    const auto isHarmless = [&](Register reg) {
        const std::optional<std::uint64_t> bits = m_unit.constantIn(reg);
        return bits ? !std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)))
                    : !m_unit.registers[reg].isInvariant && !keepsNans[reg];
    };
    untilSettled(m_unit, [&](const Instruction& instruction) {
        if (isFloatArithmetic(instruction) || (instruction.isMove() && isHarmless(instruction.operands[0])))
            return false;
        bool isNew = false;
        for (const Register result : instruction.results) {
            isNew |= !keepsNans[result];
            keepsNans[result] = true;
        }
        return isNew;
    });
    untilSettled(m_unit, [&](const Instruction& instruction) {
        const bool givesRaw =
            isFloatArithmetic(instruction) || (instruction.isMove() && m_hasRawNans[instruction.operands[0]]);
        if (!givesRaw)
            return false;
        const Register result = instruction.results[0];
        const bool isNew = !m_hasRawNans[result] && !keepsNans[result] && !m_unit.registers[result].isInvariant;
        if (isNew)
            m_hasRawNans[result] = true;
        return isNew;
    });
}

Form Analysis::formOfPreset(const Preset& preset) const {
    if (preset.source != Preset::Source::Thread)
        return {1, preset.source == Preset::Source::Lane ? 1 : 0};
    const auto fits = [&](Form form) {
        for (std::int64_t thread = 0; thread < volume(m_blockSize); ++thread) {
            const std::int64_t lane = thread % form.lanesOfRow();
            if (placeOf(thread, m_blockSize)[preset.value] !=
                placeOf(thread - lane, m_blockSize)[preset.value] + lane * form.step)
                return false;
        }
        return true;
    };
    constexpr Form candidates[] = {{1, 0}, {1, 1}, {2, 0}, {2, 1}};
    const auto* found = std::ranges::find_if(candidates, fits);
    return found == std::end(candidates) ? Form{} : *found;
}

/// Of an instruction with a Formula whose operands all have rows. Nothing where the result has no steady step.
std::optional<std::int64_t> Analysis::stepOf(const Instruction& instruction) const {
    const std::vector<Register>& in = instruction.operands;
    const auto step = [&](std::size_t operand) { return formOf(in[operand]).step; };
    if (std::ranges::all_of(in, [this](Register reg) { return formOf(reg).step == 0; }))
        return 0;
    // A step would be lost where a number is cut to 8 or 16 bits.
    if (std::ranges::any_of(instruction.operation->types, [](ValueType type) { return type < ValueType::U32; }))
        return std::nullopt;
    const auto smallConstant = [&](std::size_t operand, std::int64_t least, std::int64_t end) {
        const std::optional<std::int64_t> known = constantIn(in[operand]);
        return known >= least && known < end ? known : std::nullopt;
    };
    const auto ofProduct = [&]() -> std::optional<std::int64_t> {
        if (step(0) == 0 && step(1) == 0)
            return 0;
        const std::size_t varying = step(0) != 0 ? 0 : 1;
        const bool isWideningUnsigned = widthOf(instruction.operation->types[0]) == Width::Wide &&
                                        instruction.operation->types[1] == ValueType::U32;
        const auto factor = smallConstant(1 - varying, isWideningUnsigned ? 0 : -largestStep, largestStep);
        return factor ? std::optional(step(varying) * *factor) : std::nullopt;
    };
    using enum Formula::Linearity;
    switch (formulaOf(instruction)->linearity) {
    case Copy: return step(0);
    case Negation: return -step(0);
    case Sum: return step(0) + step(1);
    case Difference: return step(0) - step(1);
    case Product: return ofProduct();
    case ProductPlus: return ofProduct() ? std::optional(*ofProduct() + step(2)) : std::nullopt;
    case Shift: return smallConstant(1, 0, 20) ? std::optional(step(0) * (1 << *constantIn(in[1]))) : std::nullopt;
    default: return std::nullopt;
    }
}

Form Analysis::formOfResult(const Instruction& instruction) const {
    if (isAccess(instruction)) {
        const Form address = formOfAddress(instruction);
        return address.step == 0 ? address : Form{};
    }
    if (instruction.handler == m_unit.blockIndex)
        return {1, 0};
    if (!formulaOf(instruction))
        return {};
    int rows = 1;
    for (const Register operand : instruction.operands) {
        if (formOf(operand).isVector())
            return {};
        rows = std::max(rows, formOf(operand).rows);
    }
    const std::optional<std::int64_t> step = stepOf(instruction);
    // A predicate is one truth or a mask, and has no rows.
    const bool isMask = m_unit.registers[instruction.results[0]].width == Width::Predicate && rows > 1;
    return step && std::abs(*step) < largestStep && !isMask ? Form{rows, *step} : Form{};
}

bool Analysis::mayBreakPattern(const Instruction& instruction) const {
    if (!formulaOf(instruction) || formOfResult(instruction).isVector() ||
        m_unit.registers[instruction.results[0]].width != Width::Wide)
        return false;
    return std::ranges::any_of(instruction.operands, [&](Register reg) {
        return formOf(reg).step != 0 && (m_unit.registers[reg].width == Width::Word || instruction.is("_shared.b64"));
    });
}

Form Analysis::formOfAddress(const Instruction& access) const {
    const int how = access.traits.mode.variant;
    Form form = formOf(access.operands[how & isIndexed ? 1 : 0]);
    form.step *= how & isIndexed ? 1 << (how & indexShiftMask) : 1;
    const bool isRegular =
        form.step == access.traits.accessBytes() || (form.step == 0 && access.kind == Instruction::Kind::Load);
    const bool hasOneBase = !(how & isIndexed) || formOf(access.operands[0]).isUniform();
    return isAccess(access) && isRegular && hasOneBase && !m_mayBeLocal[access.operands[0]] ? form : Form{};
}

bool Analysis::isNeededByOthers(Register reg, int block) const {
    return std::ranges::any_of(m_waiting[block], [&](int other) { return m_live[other].contains(reg); });
}

bool Analysis::isEnd(int block) const {
    return m_blocks[block].body.empty() && m_blocks[block].exit.kind == ir::Exit::Kind::Leave;
}

bool Analysis::isUniform(const ir::Exit& branch) const {
    return std::ranges::all_of(branch.operands, [this](Register reg) { return formOf(reg).isUniform(); });
}

/// `block` is -1 for the prologue.
bool Analysis::followInstruction(const Instruction& instruction, int block) {
    const Form given = instruction.results.empty() ? Form{} : formOfResult(instruction);
    bool hasChanged = false;
    for (const Register result : instruction.results) {
        // Lanes that are spared keep their old values, so the pattern is gone.
        const bool sparesLanes = block >= 0 && isNeededByOthers(result, block);
        const Form own = sparesLanes ? Form{} : m_unit.registers[result].isUniform ? Form{1, 0} : given;
        const Form common = commonForm(m_forms[result].value_or(own), own);
        hasChanged |= std::exchange(m_forms[result], common) != common;
    }
    return hasChanged;
}

/// The running lanes go to `target`, or have left. The hindmost lanes run next, which may be any that wait before it.
bool Analysis::followJump(std::set<int> waiting, std::optional<int> target) {
    if (target)
        waiting.insert(*target);
    bool hasChanged = false;
    for (auto next = waiting.begin(); next != waiting.end() && (!target || *next <= *target); ++next) {
        const std::size_t before = m_waiting[*next].size();
        m_waiting[*next].insert(std::next(next), waiting.end());
        hasChanged |= m_waiting[*next].size() != before;
    }
    return hasChanged;
}

bool Analysis::followExit(int block) {
    const ir::Exit& exit = m_blocks[block].exit;
    std::set<int> waiting = m_waiting[block];
    if (exit.kind == ir::Exit::Kind::Leave)
        return followJump(waiting, std::nullopt);
    const auto [nearer, further] = std::ranges::minmax(exit.successors);
    const bool hasChanged = followJump(waiting, further);
    if (nearer != further && !isUniform(exit) && !isEnd(further))
        waiting.insert(further);
    return followJump(waiting, nearer) || hasChanged;
}

// Forms only grow more general and lanes only wait in more places, so this ends. Each depends on the other: a branch on
// a value that is not uniform leaves lanes waiting, and a value that is written meanwhile is not uniform.
void Analysis::findForms() {
    for (Register reg = 0; reg < std::ssize(m_forms); ++reg) {
        if (const std::optional<Preset>& preset = m_unit.registers[reg].preset)
            m_forms[reg] = formOfPreset(*preset);
    }
    for (const Instruction& instruction : m_unit.prologue)
        followInstruction(instruction, -1);
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (int block = 0; block < std::ssize(m_blocks); ++block) {
            for (const Instruction& instruction : m_blocks[block].body)
                hasChanged |= followInstruction(instruction, block);
            hasChanged |= followExit(block);
        }
    }
}

} // namespace kp::sim::jit
