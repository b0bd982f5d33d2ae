// Calls and their parameters. A call is inlined unless it recurses, goes through a pointer, or the kernel is huge.
#include "sim/decode/lowering.h"
#include "sim/instructions/control.h"
#include "sim/unset/followers.h"

#include <algorithm>

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;

namespace {

/// Beyond this many instructions, only small functions that call no others are inlined.
constexpr std::size_t inliningBudget = 300'000;
constexpr int deepestInlining = 64;

bool isSmallLeaf(const ptx::Function& function) {
    return function.body.size() < 30 &&
           std::ranges::none_of(
               function.body, [](const ptx::Statement& statement) { return statement.opcode == "call"; });
}

} // namespace

void KernelScope::willCall(int function) {
    if (std::ranges::count(called, function) == 0)
        called.push_back(function);
}

std::int64_t Lowering::argumentOffset(int variable) const {
    std::size_t offset = 0;
    for (const int parameter : m_function.isKernel ? std::span(m_function.parameters) : std::span<const int>()) {
        offset = roundUp(offset, m_function.variables[parameter].alignment);
        if (parameter == variable)
            return static_cast<std::int64_t>(offset);
        offset += m_function.variables[parameter].size;
    }
    return -1;
}

Cells& Lowering::cellsOf(int variable) {
    Cells& cells = m_cells[variable];
    const ptx::Variable& declared = m_function.variables[variable];
    if (cells.empty() && declared.size == 8 && ptx::sizeOfType(declared.type) == 8)
        cells = {m_build.unit.newRegister(Width::Wide)};
    if (cells.empty()) {
        cells.resize(divideRoundingUp<std::size_t>(declared.size, 4));
        std::ranges::generate(cells, [this] { return m_build.unit.newRegister(Width::Word); });
    }
    return cells;
}

Register Lowering::readCells(const Cells& cells, std::int64_t offset, int bytes, bool isSigned) {
    const bool isWide = cells.size() == 1 && m_build.widthOf(cells[0]) == Width::Wide;
    if (offset < 0 || offset + bytes > (isWide ? 8 : 4 * std::ssize(cells)))
        throw NotSupported{"reads past the end of a parameter"};
    if (bytes == 8)
        return isWide ? cells[0] : m_build.compute("_pack.b64", {cells[offset / 4], cells[offset / 4 + 1]});
    Register word = !isWide      ? cells[offset / 4]
                    : offset < 4 ? m_build.fit(cells[0], Width::Word)
                                 : m_build.compute("_high.b64", {cells[0]});
    if (offset % 4 != 0)
        word = m_build.compute("shr.b32", {word, m_build.word(8 * (offset % 4))});
    if (bytes == 4)
        return word;
    return m_build.compute((isSigned ? "cvt.s32.s" : "cvt.u32.u") + std::to_string(8 * bytes), {word});
}

void Lowering::writeCells(Cells& cells, std::int64_t offset, int bytes, Register value) {
    const bool isWide = cells.size() == 1 && m_build.widthOf(cells[0]) == Width::Wide;
    const int cellBytes = isWide ? 8 : 4;
    if (offset < 0 || offset + bytes > cellBytes * std::ssize(cells))
        throw NotSupported{"writes past the end of a parameter"};
    const Register cell = cells[offset / cellBytes];
    if (bytes < cellBytes)
        value = m_build.compute(isWide ? "bfi.b64" : "bfi.b32",
                                {value, cell, m_build.word(8 * (offset % cellBytes)), m_build.word(8 * bytes)});
    m_build.move(cell, value);
    if (bytes > cellBytes)
        m_build.move(cells[offset / 4 + 1], m_build.compute("_high.b64", {value}));
}

void Lowering::passThroughCallWords(const std::vector<Cells*>& variables, bool isSending) {
    std::vector<Register>& words = m_build.unit.callWords;
    std::size_t used = 0;
    const auto nextWord = [&] {
        if (used == words.size())
            words.push_back(m_build.unit.newRegister(Width::Word));
        return words[used++];
    };
    for (const Cells* cells : variables) {
        for (const Register cell : *cells) {
            const Register low = nextWord();
            const Register high = m_build.widthOf(cell) == Width::Wide ? nextWord() : -1;
            if (!isSending)
                m_build.move(cell, high < 0 ? low : m_build.compute("_pack.b64", {low, high}));
            if (isSending)
                m_build.move(low, cell);
            if (isSending && high >= 0)
                m_build.move(high, m_build.compute("_high.b64", {cell}));
        }
    }
}

void Lowering::call(const Statement& statement) {
    const bool hasResult = operandAt(statement, 0).kind == Operand::Kind::List;
    const Operand& callee = operandAt(statement, hasResult);
    const auto cellsIn = [this](const Operand& list) {
        std::vector<Cells*> all;
        for (const Operand& part : list.parts) {
            if (part.kind != Operand::Kind::Variable)
                throw NotSupported();
            all.push_back(&cellsOf(part.index));
        }
        return all;
    };
    const std::vector<Cells*> results = hasResult ? cellsIn(statement.operands[0]) : std::vector<Cells*>();
    const std::vector<Cells*> arguments =
        statement.operands.size() > hasResult + 1U ? cellsIn(statement.operands[hasResult + 1]) : std::vector<Cells*>();
    Cells* result = results.empty() ? nullptr : results[0];

    const int number = callee.kind == Operand::Kind::Symbol ? m_build.image.functionNumber(callee.name) : -1;
    if (number < 0) {
        std::ranges::for_each(m_build.image.indirectTargets(), [this](int target) { m_scope.willCall(target); });
        return callForReal(read(callee, ValueType::U64), 0, arguments, result);
    }
    const ptx::Function& function = m_build.image.module().functions[number];
    if (const std::optional<SubscriptBounds> bounds = boundsMarkedBy(function.name))
        return subscript(*bounds, arguments, result);
    if (!function.isDefined)
        return callProvided(function.name, arguments, result);
    if (function.parameters.size() != arguments.size() || function.results.size() < results.size())
        throw NotSupported();

    const std::int64_t stackBytes = m_build.image.stackUse().bytesOfCall(function.name, m_build.line);
    int depth = 0;
    bool recurses = false;
    for (const Lowering* outer = this; outer; outer = outer->m_caller, ++depth)
        recurses |= &outer->m_function == &function;
    if (recurses || depth > deepestInlining ||
        (m_scope.inlinedInstructions + m_build.appended > inliningBudget && !isSmallLeaf(function))) {
        m_scope.willCall(number);
        return callForReal(m_build.wide(addressOfFunction(number)), stackBytes, arguments, result);
    }
    Lowering inlined(m_build, m_scope, function, this);
    for (std::size_t place = 0; place < arguments.size(); ++place)
        inlined.m_cells[function.parameters[place]] = *arguments[place];
    if (result)
        inlined.m_cells[function.results[0]] = *result;
    inlined.m_stackBytes = m_stackBytes + stackBytes;
    const bool isUsersCall = m_build.isUsers;
    inlined.lowerCalledBody();
    m_build.line = inlined.m_callerLine;
    m_build.isUsers = isUsersCall;
    endTaint();
}

std::vector<PointerParameter> Lowering::pointerParameters() {
    // The debug data lists the function's own parameters first, in order, and without a hidden one for the result.
    const std::span variables = m_build.image.variablesOf(m_function);
    const auto isOwnParameter = [&](const ptx::SourceVariable& variable) {
        return variable.isParameter && variable.scope.first == variables[0].scope.first &&
               variable.scope.end == variables[0].scope.end;
    };
    const std::span described(variables.begin(), std::ranges::find_if_not(variables, isOwnParameter));
    if (described.size() > m_function.parameters.size())
        return {};
    const std::span declared = std::span(m_function.parameters).last(described.size());
    std::vector<PointerParameter> pointers;
    for (std::size_t place = 0; place < described.size(); ++place) {
        const ptx::SourceVariable& parameter = described[place];
        const Cells& cells = cellsOf(declared[place]);
        if (parameter.type.kind == Type::Kind::Pointer && cells.size() == 1 && m_build.widthOf(cells[0]) == Width::Wide)
            pointers.push_back({cells[0], parameter.name,
                                m_build.image.restrictedParameters().contains(parameter.name, parameter.line)});
    }
    return pointers;
}

void Lowering::lowerCalledBody() {
    const std::vector<PointerParameter> pointers =
        m_scope.options.checks ? pointerParameters() : std::vector<PointerParameter>();
    if (pointers.size() < 2 || std::ranges::none_of(pointers, &PointerParameter::isRestricted))
        return lowerBody();
    // The body gets blocks of its own, so that no access of the caller is taken for one of the call.
    const int first = m_build.newBlock();
    m_build.jumpTo(first, first);
    lowerBody();
    guardRestrictedCall(m_build.unit, m_build.blocksFrom(first), pointers);
}

void Lowering::endTaint() {
    if (m_scope.options.followsUnset && m_build.isUsers)
        emit(Kind::Effect, sim::endTaint, {}, {});
}

void Lowering::callForReal(Register address, std::int64_t stackBytes, const std::vector<Cells*>& arguments,
                           Cells* result) {
    passThroughCallWords(arguments, true);
    const int after = m_build.newBlock();
    m_build.end({.kind = ir::Exit::Kind::Call,
                 .successors = {after},
                 .operands = {address},
                 .stackBytes = static_cast<std::int32_t>(m_stackBytes + stackBytes),
                 .isIndirect = !m_build.unit.constantIn(address)},
                after);
    if (result)
        passThroughCallWords({result}, false);
    endTaint();
}

void Lowering::callProvided(const std::string& name, const std::vector<Cells*>& arguments, Cells* result) {
    struct Provided {
        std::string_view name;
        Handler handler;
        std::size_t pointers; ///< How many of its first parameters it reads, all of 64 bits.
    };
    constexpr Provided provided[] = {{"vprintf", printFormatted, 2},
                                     {"__assertfail", failAssertion, 1},
                                     {"malloc", allocateOnHeap, 1},
                                     {"free", freeOnHeap, 1}};
    const auto* found = std::ranges::find(provided, name, &Provided::name);
    if (found == std::end(provided) || arguments.size() < found->pointers)
        throw NotSupported{"the function " + ptx::sourceName(name)};
    std::vector<Register> operands;
    for (const Cells* cells : std::span(arguments).first(found->pointers))
        operands.push_back(readCells(*cells, 0, 8, false));
    const Register value = emit(Kind::Effect, found->handler, Width::Wide, operands);
    if (result && !result->empty())
        m_build.move(result->front(), value);
}

} // namespace kp::sim
