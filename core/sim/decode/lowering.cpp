#include "sim/decode/lowering.h"

#include "ptx/declarations.h"
#include "sim/checks/pass.h"
#include "sim/estimate/timing_notes.h"
#include "sim/instructions/control.h"
#include "sim/profile/notes.h"

#include <algorithm>

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;
using ExitKind = ir::Exit::Kind;

namespace {

/// Launches never overlap, so griddepcontrol has nothing to wait for.
bool onlyAffectsTime(std::string_view opcode) {
    constexpr std::string_view opcodes[] = {"nanosleep",      "prefetch",      "prefetchu", "pmevent",
                                            "griddepcontrol", "applypriority", "discard"};
    return std::ranges::find(opcodes, opcode) != std::end(opcodes);
}

Traits traitsOfFence(const ptx::Statement& statement) {
    // A proxy fence orders one thread's ways to memory among themselves, and nothing between threads.
    const bool ordersThreads = !statement.has("proxy");
    return {.releases = ordersThreads && !statement.has("acquire"),
            .acquires = ordersThreads && !statement.has("release"),
            .scope = scopeOf(statement)};
}

} // namespace

Scope scopeOf(const ptx::Statement& statement) {
    return statement.has("cta") || statement.has("cluster") ? Scope::Block : Scope::Device;
}

std::string_view typeOf(const ptx::Statement& statement) {
    const auto type = std::find_if(statement.modifiers.rbegin(), statement.modifiers.rend(),
                                   [](const std::string& word) { return ptx::sizeOfType(word) > 0; });
    if (type == statement.modifiers.rend())
        throw NotSupported();
    return *type;
}

std::span<const ptx::Operand> partsOf(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::List ? std::span(operand.parts) : std::span(&operand, 1);
}

const ptx::Operand& operandAt(const ptx::Statement& statement, std::size_t place) {
    if (place >= statement.operands.size())
        throw NotSupported();
    return statement.operands[place];
}

Lowering::Lowering(Builder& builder, KernelScope& scope, const ptx::Function& function, const Lowering* caller)
    : m_build(builder), m_scope(scope), m_function(function), m_caller(caller),
      m_isInKernel(caller ? caller->m_isInKernel : function.isKernel), m_callerLine(caller ? builder.line : 0),
      m_registers(function.registers.size(), -1), m_frameEnd(caller ? caller->m_frameEnd : 0) {}

void Lowering::lowerWhole() {
    if (m_function.isKernel) {
        lowerBody();
        m_build.end({.kind = ExitKind::Leave}, 0);
        return;
    }
    const auto cellsOfAll = [this](const std::vector<int>& variables) {
        std::vector<Cells*> all(variables.size());
        std::ranges::transform(variables, all.begin(), [this](int variable) { return &cellsOf(variable); });
        return all;
    };
    passThroughCallWords(cellsOfAll(m_function.parameters), false);
    lowerCalledBody();
    passThroughCallWords(cellsOfAll(m_function.results), true);
    m_build.end({.kind = ExitKind::Return}, 0);
}

void Lowering::lowerBody() {
    placeLocals();
    // Debug data has a label at nearly every statement; only those that are jumped to start a block.
    const auto startsBlock = [this](int label) {
        if (const int statement = m_function.labels[label].statement; !m_blocks.contains(statement))
            m_blocks[statement] = -1;
    };
    for (const Statement& statement : m_function.body) {
        if (statement.opcode == "bra" && !statement.operands.empty() &&
            statement.operands[0].kind == Operand::Kind::Label)
            startsBlock(statement.operands[0].index);
    }
    for (const ptx::Label& label : m_function.labels)
        std::ranges::for_each(label.targets, startsBlock);
    for (auto& [statement, block] : m_blocks)
        block = m_build.newBlock();
    m_returnBlock = m_build.newBlock();

    for (int place = 0, probedLine = 0; place <= std::ssize(m_function.body); ++place) {
        if (const auto start = m_blocks.find(place); start != m_blocks.end()) {
            m_build.jumpTo(start->second, start->second);
            probedLine = 0;
        }
        if (place < std::ssize(m_function.body)) {
            const Statement& statement = m_function.body[place];
            m_build.line = statement.line ? statement.line : m_callerLine;
            m_build.isUsers = statement.line != 0;
            if (m_scope.options.probes)
                placeProbe(place, probedLine);
            lowerGuarded(statement);
        }
    }
    m_build.jumpTo(m_returnBlock, m_returnBlock);
}

void Lowering::lowerGuarded(const Statement& statement) {
    int after = -1;
    if (statement.guard) {
        const Register condition = read(*statement.guard, ValueType::Predicate);
        const int taken = m_build.newBlock();
        after = m_build.newBlock();
        m_build.end({.kind = ExitKind::Branch, .successors = {taken, after}, .operands = {condition}}, taken);
    }
    try {
        lower(statement);
    } catch (const NotSupported& missing) {
        m_build.append({.kind = Kind::Effect,
                        .handler = unsupported,
                        .text = missing.what.empty() ? "the instruction " + statement.mnemonic() : missing.what});
    }
    if (statement.guard)
        m_build.jumpTo(after, after);
}

void Lowering::lower(const Statement& statement) {
    using Method = void (Lowering::*)(const Statement&);
    static const std::unordered_map<std::string_view, Method> methods{{"bra", &Lowering::branch},
                                                                      {"brx", &Lowering::branch},
                                                                      {"ret", &Lowering::branch},
                                                                      {"exit", &Lowering::branch},
                                                                      {"call", &Lowering::call},
                                                                      {"mov", &Lowering::move},
                                                                      {"setp", &Lowering::compare},
                                                                      {"addc", &Lowering::withCarry},
                                                                      {"subc", &Lowering::withCarry},
                                                                      {"madc", &Lowering::withCarry},
                                                                      {"ld", &Lowering::load},
                                                                      {"ldu", &Lowering::load},
                                                                      {"st", &Lowering::store},
                                                                      {"atom", &Lowering::atomic},
                                                                      {"red", &Lowering::atomic},
                                                                      {"cvta", &Lowering::convertAddress},
                                                                      {"isspacep", &Lowering::convertAddress},
                                                                      {"cp", &Lowering::copyAsync},
                                                                      {"tex", &Lowering::texture},
                                                                      {"tld4", &Lowering::texture},
                                                                      {"suld", &Lowering::surface},
                                                                      {"sust", &Lowering::surface},
                                                                      {"bar", &Lowering::barrier},
                                                                      {"barrier", &Lowering::barrier},
                                                                      {"shfl", &Lowering::warpInstruction},
                                                                      {"vote", &Lowering::warpInstruction},
                                                                      {"elect", &Lowering::elect},
                                                                      {"match", &Lowering::warpInstruction},
                                                                      {"wmma", &Lowering::moveFragment},
                                                                      {"mma", &Lowering::multiplyMatrices},
                                                                      {"ldmatrix", &Lowering::loadMatrices},
                                                                      {"stmatrix", &Lowering::storeMatrices},
                                                                      {"movmatrix", &Lowering::transposeMatrix},
                                                                      {"mbarrier", &Lowering::memoryBarrier},
                                                                      {"redux", &Lowering::warpInstruction}};
    const std::string& opcode = statement.opcode;
    if (statement.refusesGridSync)
        emit(Kind::Effect, trap, {}, {}, 1);
    else if (!statement.modifiers.empty() && statement.modifiers.back() == "b128")
        onQuadWords(statement);
    else if (const auto method = methods.find(opcode); method != methods.end())
        (this->*method->second)(statement);
    else if (statement.has("cc"))
        withCarry(statement);
    else if (opcode == "membar" || opcode == "fence")
        m_build.append({.kind = Kind::Effect, .handler = fence, .traits = traitsOfFence(statement)});
    else if (opcode == "trap" || opcode == "brkpt")
        emit(Kind::Effect, trap, {}, {});
    else if (opcode == stretchNote || opcode == accessNote || opcode == timingNote)
        note(statement);
    else if (opcode == "activemask")
        write(operandAt(statement, 0), emit(Kind::Reading, activeMask, Width::Word, {}));
    else if (opcode == "createpolicy") // For the caches, of which there are none.
        write(operandAt(statement, 0), m_build.wide(0));
    else if (!onlyAffectsTime(opcode))
        compute(statement);
}

/// A statement that a profile or an estimate has written: a number, and then the registers that it looks at.
void Lowering::note(const Statement& statement) {
    std::vector<Register> registers;
    for (const Operand& operand : std::span(statement.operands).subspan(1))
        registers.push_back(registerOf(operand.index));
    const Handler handler = statement.opcode == stretchNote  ? passStretchNote
                            : statement.opcode == accessNote ? passAccessNote
                                                             : passTimingNote;
    emit(Kind::Effect, handler, {}, std::move(registers), static_cast<int>(statement.operands[0].value));
}

int Lowering::blockOf(const Operand& label) const {
    if (label.kind != Operand::Kind::Label)
        throw NotSupported();
    return m_blocks.at(m_function.labels[label.index].statement);
}

void Lowering::branch(const Statement& statement) {
    ir::Exit exit{.kind = ExitKind::Jump};
    if (statement.opcode == "brx") {
        const Operand& table = operandAt(statement, 1);
        if (table.kind != Operand::Kind::Label)
            throw NotSupported();
        exit = {.kind = ExitKind::Table, .operands = {read(operandAt(statement, 0), ValueType::U32)}};
        for (const int label : m_function.labels[table.index].targets)
            exit.successors.push_back(blockOf({.kind = Operand::Kind::Label, .index = label}));
    } else if (statement.opcode == "exit") {
        exit.kind = ExitKind::Leave;
    } else {
        exit.successors = {statement.opcode == "ret" ? m_returnBlock : blockOf(operandAt(statement, 0))};
    }
    m_build.end(std::move(exit), m_build.newBlock());
}

Register Lowering::registerOf(int index) {
    if (m_registers[index] < 0) {
        const std::string& type = m_function.registers[index].type;
        if (ptx::sizeOfType(type) > 8)
            throw NotSupported{"128-bit registers"};
        m_registers[index] = m_build.unit.newRegister(type == "pred"               ? Width::Predicate
                                                      : ptx::sizeOfType(type) == 8 ? Width::Wide
                                                                                   : Width::Word);
        m_build.unit.registers.back().isVariable = m_build.isUsers;
        if (const std::string* name = m_build.image.variableIn(m_function, m_function.registers[index].name))
            m_build.unit.variableNames[m_registers[index]] = *name;
    }
    return m_registers[index];
}

Register Lowering::read(const Operand& operand, ValueType type) {
    const Width width = widthOf(type);
    switch (operand.kind) {
    case Operand::Kind::Register: {
        const Register value = m_build.fit(registerOf(operand.index), width);
        return operand.negated ? m_build.compute("not.pred", {value}) : value;
    }
    case Operand::Kind::Integer:
    case Operand::Kind::Real:
    case Operand::Kind::Single:
        return m_build.unit.constant(width, ptx::bitsOfLiteral(operand, type == ValueType::F32   ? "f32"
                                                                        : type == ValueType::F64 ? "f64"
                                                                                                 : ""));
    case Operand::Kind::Variable:
    case Operand::Kind::Symbol: {
        const std::optional<Register> address = addressOf(operand);
        return m_build.fit(address ? *address : special(operand.name), width);
    }
    case Operand::Kind::List:
        if (operand.parts.size() == 1)
            return read(operand.parts[0], type);
        [[fallthrough]];
    default: throw NotSupported();
    }
}

void Lowering::write(const Operand& operand, Register value, bool isSigned) {
    if (operand.kind == Operand::Kind::Sink)
        return;
    if (operand.kind != Operand::Kind::Register)
        throw NotSupported();
    const Register target = registerOf(operand.index);
    m_build.move(target, m_build.fit(value, m_build.widthOf(target), isSigned));
}

Register Lowering::emit(Kind kind, Handler handler, std::optional<Width> result, std::vector<Register> operands,
                        int variant) {
    ir::Instruction instruction{.kind = kind,
                                .handler = handler,
                                .operands = std::move(operands),
                                .immediate = variant,
                                .traits = {.mode = {.variant = variant}}};
    const Register made = result ? instruction.results.emplace_back(m_build.unit.newRegister(*result)) : -1;
    m_build.append(std::move(instruction));
    return made;
}

Register Lowering::special(const std::string& name) {
    using Source = Preset::Source;
    const auto preset = [this](Source source, std::uint64_t value = 0) {
        return m_build.unit.preset(Width::Word, source, value);
    };
    const std::string_view stem = std::string_view(name).substr(0, name.find('.'));
    const int axis = stem.size() < name.size() ? name.back() - 'x' : -1;
    if (axis >= 0 && axis < 3) {
        if (stem == "%ctaid")
            return emit(Kind::Reading, m_build.image.vectorUnit().blockIndex, Width::Word, {}, axis);
        if (stem == "%tid" || stem == "%ntid" || stem == "%nctaid")
            return preset(stem == "%tid"    ? Source::Thread
                          : stem == "%ntid" ? Source::BlockSize
                                            : Source::GridSize,
                          axis);
    }
    if (name == "%laneid" || name == "%warpid" || name == "%dynamic_smem_size")
        return preset(name == "%laneid"   ? Source::Lane
                      : name == "%warpid" ? Source::WarpIndex
                                          : Source::DynamicSharedBytes);
    if (name.starts_with("%lanemask_")) {
        const std::string relation = name.substr(name.size() - 2);
        const Register from = m_build.compute("shl.b32", {m_build.word(relation == "eq"                       ? 1
                                                                       : relation == "ge" || relation == "lt" ? ~0U
                                                                                                              : ~1U),
                                                          preset(Source::Lane)});
        return relation[0] == 'l' ? m_build.compute("not.b32", {from}) : from;
    }
    if (name == "%clock_hi" || name == "%globaltimer_hi")
        return m_build.compute("_high.b64", {special(name == "%clock_hi" ? "%clock64" : "%globaltimer")});
    if (name == "%globaltimer_lo")
        return special("%globaltimer");
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
        return emit(Kind::Reading, readClock, Width::Wide, {}, name != "%globaltimer");
    if (name == "%reserved_smem_offset_1") { // Cooperative groups keep their barriers there.
        static const ptx::Variable reserved{.name = std::string(reservedSharedName), .size = 1024};
        return m_build.word(m_scope.addressOfShared(reserved, m_build));
    }
    if (name == "%envreg1" || name == "%envreg2") { // The driver leaves the two halves of an address there.
        const Array*& workspace = m_build.unit.gridWorkspace;
        if (!workspace)
            workspace = &m_build.image.memory().allocate(
                {.space = ArrayFacts::Space::Global, .name = "the counter of grid.sync()", .bytes = 8});
        const Register address = emit(Kind::Reading, findGridWorkspace, Width::Wide, {});
        return name == "%envreg1" ? m_build.compute("_high.b64", {address}) : m_build.fit(address, Width::Word);
    }
    // The simulator is one multiprocessor.
    if (name == "%smid" || name == "%gridid" || name.starts_with("%envreg"))
        return m_build.word(0);
    if (name == "%nsmid" || name == "%nwarpid")
        return m_build.word(name == "%nsmid" ? 1 : 64);
    throw NotSupported{(name.starts_with('%') ? "the register " : "the symbol ") + name};
}

} // namespace kp::sim
