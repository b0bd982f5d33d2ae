// The places at which the stepper can stop.
#include "sim/decode/lowering.h"
#include "sim/warp.h"

#include <algorithm>

namespace kp::sim {

namespace {

bool setsUpFunction(const ptx::Function& function, const ptx::Statement& statement) {
    const ptx::Operand* target = statement.operands.empty() ? nullptr : statement.operands.data();
    return (statement.opcode == "ld" && statement.has("param")) ||
           (target && target->kind == ptx::Operand::Kind::Register &&
            function.registers[target->index].name.starts_with("%SP"));
}

/// The statements that belong to the function's heading, unless that is all on one line with its body.
bool isInHeading(const ptx::Function& function, int place) {
    const std::span body(function.body);
    const int line = body[place].line;
    const auto isElsewhere = [line](const ptx::Statement& statement) {
        return statement.line != 0 && statement.line != line;
    };
    const auto setsUp = [&](const ptx::Statement& statement) { return setsUpFunction(function, statement); };
    return std::ranges::all_of(body.first(place + 1), setsUp) ||
           (body[0].line == line && setsUp(body[0]) && std::ranges::none_of(body.first(place), isElsewhere) &&
            std::ranges::any_of(body, isElsewhere));
}

bool isSetBefore(const ptx::Function& function, int reg, int place) {
    return std::any_of(function.body.begin(), function.body.begin() + place, [reg](const ptx::Statement& statement) {
        return !statement.operands.empty() &&
               std::ranges::any_of(partsOf(statement.operands[0]), [reg](const ptx::Operand& target) {
                   return target.kind == ptx::Operand::Kind::Register && target.index == reg;
               });
    });
}

template <class Items> int placeOf(const Items& items, std::string_view name) {
    const auto* found = findNamed(items, name);
    return found ? static_cast<int>(found - items.data()) : -1;
}

} // namespace

const Op* passProbe(const Op* op, Registers, Warp& warp) {
    warp.observer->probe(warp, op);
    return op + 1;
}

std::optional<Probe::Shown> Lowering::locateVariable(const ptx::SourceVariable& variable, int place,
                                                     std::vector<Register>& operands) {
    const std::size_t first = operands.size();
    const bool isDeclared = variable.isParameter || variable.line != m_function.body[place].line;
    const auto inRegister =
        std::ranges::find_if(variable.registers, [place](const auto& entry) { return entry.stretch.holds(place); });
    if (const int reg = inRegister == variable.registers.end() ? -1 : placeOf(m_function.registers, inRegister->name);
        reg >= 0) {
        if (variable.registers.size() == 1 && !isSetBefore(m_function, reg, place))
            return std::nullopt;
        operands.push_back(registerOf(reg));
        return Probe::Shown{&variable, Probe::Shown::Place::Operands, first, 1};
    }
    if (!isDeclared || (!variable.isParameter && variable.line > m_function.body[place].line))
        return std::nullopt;
    const int own = placeOf(m_function.variables, variable.symbol);
    if (own < 0)
        return variable.constant ? std::optional(Probe::Shown{&variable, Probe::Shown::Place::Constant}) : std::nullopt;
    if (argumentOffset(own) >= 0)
        return Probe::Shown{
            .variable = &variable, .place = Probe::Shown::Place::Arguments, .offset = argumentOffset(own)};
    if (m_function.variables[own].space == ptx::Space::Parameter) {
        std::ranges::copy(cellsOf(own), std::back_inserter(operands));
        return Probe::Shown{&variable, Probe::Shown::Place::Operands, first, operands.size() - first};
    }
    // Shared arrays have views of their own.
    if (m_function.variables[own].space == ptx::Space::Shared && variable.type.kind == Type::Kind::Array)
        return std::nullopt;
    operands.push_back(read({.kind = Operand::Kind::Variable, .index = own, .value = variable.offset}, ValueType::U64));
    return Probe::Shown{&variable, Probe::Shown::Place::Memory, first, 1};
}

void Lowering::placeProbe(int place, int& probedLine) {
    const Statement& statement = m_function.body[place];
    const bool onlyJumps = statement.opcode == "bra" && !statement.guard && m_blocks.contains(place);
    if (statement.line == 0 || statement.line == probedLine || onlyJumps || isInHeading(m_function, place))
        return;
    probedLine = statement.line;
    m_build.isUsers = false; // Looking at a variable is no use of it.
    Probe probe{.function = &m_function};
    for (const Lowering* outer = m_caller; outer; outer = outer->m_caller)
        ++probe.inlinedDepth;
    std::vector<Register> operands;
    for (const ptx::SourceVariable& variable : m_build.image.variablesOf(m_function)) {
        if (const auto shown = variable.scope.holds(place) ? locateVariable(variable, place, operands) : std::nullopt) {
            std::erase_if(probe.variables,
                          [&](const Probe::Shown& hidden) { return hidden.variable->name == variable.name; });
            probe.variables.push_back(*shown);
        }
    }
    std::deque<Probe>& probes = m_build.image.probes;
    m_build.append({.kind = ir::Instruction::Kind::Effect,
                    .handler = passProbe,
                    .operands = operands,
                    .immediate = static_cast<std::int32_t>(probes.size())});
    probes.push_back(std::move(probe));
    m_build.isUsers = true;
}

} // namespace kp::sim
