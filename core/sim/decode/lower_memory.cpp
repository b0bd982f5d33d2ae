// Addresses, and the statements that use them. Every address is a generic one, whatever space a statement names.
#include "model/cell_name.h"
#include "platform/format.h"
#include "sim/decode/lowering.h"
#include "sim/instructions/control.h"
#include "sim/unset/followers.h"

#include <algorithm>
#include <utility>

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;

namespace {

/// What CUDA gives a thread at most.
constexpr std::int64_t maxLocalBytes = 512 << 10;

bool namesShared(const ptx::Statement& statement) { return statement.has("shared") || statement.has("shared::cta"); }

bool hasPadding(const Type& type) {
    std::size_t used = 0;
    for (const Field& field : type.fields)
        used += hasPadding(field.type.element()) ? 0 : field.type.size;
    return type.kind == Type::Kind::Struct && used < type.size;
}

ValueType valueTypeOf(const ptx::Statement& statement) {
    const std::string_view type = typeOf(statement);
    return type == "f32"                ? ValueType::F32
           : type == "f64"              ? ValueType::F64
           : ptx::sizeOfType(type) == 8 ? ValueType::U64
                                        : ValueType::U32;
}

} // namespace

Traits traitsOf(const ptx::Statement& statement) {
    const std::string_view type = typeOf(statement);
    const std::size_t size = ptx::sizeOfType(type);
    const int components = statement.has("v2") ? 2 : statement.has("v4") ? 4 : statement.has("v8") ? 8 : 1;
    if (size > 8 || size * components > 32 || statement.has("shared::cluster") || statement.has("async") ||
        statement.has("bulk"))
        throw NotSupported();
    const bool releases = statement.has("release") || statement.has("acq_rel");
    const bool acquires = statement.has("acquire") || statement.has("acq_rel");
    const bool isVolatile = statement.has("volatile");
    const bool isRelaxed = releases || acquires || statement.has("relaxed");
    const bool passesCache = statement.has("cg") || statement.has("cv");
    return {.componentBytes = static_cast<std::uint8_t>(size),
            .components = static_cast<std::uint8_t>(components),
            .isSigned = type.starts_with('s'),
            .isVolatile = isVolatile,
            .isRelaxed = isRelaxed,
            .releases = releases,
            .acquires = acquires,
            .scope = scopeOf(statement),
            .skipsCache = statement.opcode == "ld" && passesCache,
            .isIncoherent = statement.has("nc"),
            .isOnePiece = components > 1 && size * components <= 16 && (isVolatile || isRelaxed || passesCache),
            .paddingBytes = statement.paddingBytes};
}

Address KernelScope::addressOfShared(const ptx::Variable& variable, Builder& builder) {
    ir::Unit& unit = builder.unit;
    // All extern arrays are the same dynamic memory.
    Address& address = sharedAddresses[variable.isExtern ? nullptr : &variable];
    if (address == 0) {
        if (unit.sharedArrays.size() == maxSharedArrays)
            throw NotSupported{formatted("room for more than {} shared variables", maxSharedArrays)};
        address = unit.sharedArrays
                      .emplace_back(Array{.facts = {.space = variable.isExtern ? ArrayFacts::Space::DynamicShared
                                                                               : ArrayFacts::Space::Shared,
                                                    .name = ptx::sourceName(variable.name),
                                                    .bytes = static_cast<std::int64_t>(variable.size)},
                                          .region = static_cast<std::uint32_t>(unit.sharedArrays.size() + 1)})
                      .base();
        Array& array = unit.sharedArrays.back();
        if (const Type* type = builder.image.typeOfVariable(array.facts); type && type->size == variable.size) {
            array.type = std::make_shared<Type>(*type);
            array.facts.shape = extentsOf(*type);
            if (type->kind == Type::Kind::Array && hasPadding(type->element()))
                array.facts.elementBytes = static_cast<std::int64_t>(type->element().size);
        }
    }
    return address;
}

void Lowering::placeLocals() {
    for (int index = 0; index < std::ssize(m_function.variables); ++index) {
        if (const ptx::Variable& depot = m_function.variables[index]; depot.space == ptx::Space::Local)
            placeDepot(index, m_build.image.localsIn(depot), std::max<std::int64_t>(depot.alignment, 16));
    }
}

void Lowering::placeDepot(int variable, const std::vector<LocalVariable>& pieces, std::int64_t alignment) {
    const auto start = roundUp<std::int64_t>(m_frameEnd, alignment);
    m_frameEnd = start + pieces.back().offset + pieces.back().bytes;
    if (m_frameEnd > maxLocalBytes)
        throw InputError(formatted("a thread needs more than {} KiB of local memory, which is all that CUDA allows",
                                   maxLocalBytes >> 10));
    for (const LocalVariable& piece : pieces) {
        const Array& array =
            m_build.image.memory().add({.facts = {.space = ArrayFacts::Space::Local,
                                                  .name = piece.name,
                                                  .bytes = piece.bytes,
                                                  .elementBytes = static_cast<std::int64_t>(piece.type.element().size),
                                                  .shape = extentsOf(piece.type)},
                                        .offset = start + piece.offset,
                                        .isInFrame = !m_isInKernel,
                                        .type = piece.startsUnset ? std::make_shared<Type>(piece.type) : nullptr,
                                        .startsUnset = piece.startsUnset});
        m_locals[variable].push_back(&array);
        m_build.unit.hasSourceChecks |= piece.startsUnset;
    }
    // Another function, or an earlier call of this one, has left its values there.
    const bool holdsUnset = m_scope.options.followsUnset || std::ranges::any_of(pieces, &LocalVariable::startsUnset);
    if (m_scope.options.checks && holdsUnset && !m_function.isKernel)
        m_build.append({.kind = Kind::Effect,
                        .handler = forgetLocals,
                        .immediate = static_cast<std::int32_t>(start),
                        .traits = {.mode = {.variant = static_cast<int>(m_frameEnd - start)}}});
    std::size_t& frameBytes = m_isInKernel ? m_build.unit.kernelFrameBytes : m_build.unit.callFrameBytes;
    frameBytes = std::max(frameBytes, roundUp<std::size_t>(m_frameEnd, 16));
}

std::optional<Lowering::Pointer> Lowering::intoDepot(const Operand& base, std::int64_t offset) {
    auto depot = m_locals.end();
    if (base.kind == Operand::Kind::Variable) {
        depot = m_locals.find(base.index);
    } else if (base.kind == Operand::Kind::Register) {
        if (const std::string& name = m_function.registers[base.index].name; name == "%SP" || name == "%SPL")
            depot = m_locals.begin();
    }
    if (depot == m_locals.end())
        return std::nullopt;
    const std::vector<const Array*>& pieces = depot->second;
    const std::int64_t inFrame = pieces.front()->offset + offset;
    const auto after = std::ranges::upper_bound(pieces, inFrame, {}, &Array::offset);
    const Array& piece = **(after == pieces.begin() ? after : after - 1);
    Register address = m_build.wide(piece.base());
    if (piece.isInFrame)
        address = m_build.compute("add.s64", {address, emit(Kind::Reading, frameOffset, Width::Wide, {})});
    return Pointer{address, inFrame - piece.offset};
}

std::optional<Register> Lowering::addressOf(const Operand& operand) {
    if (const std::optional<Pointer> local = intoDepot(operand, operand.value))
        return m_build.compute("add.s64", {local->base, m_build.wide(local->offset)});
    const ptx::Variable* variable = operand.kind == Operand::Kind::Variable
                                        ? &m_function.variables[operand.index]
                                        : m_build.image.sharedVariable(operand.name);
    if (variable && variable->space == ptx::Space::Shared)
        return m_build.wide(m_scope.addressOfShared(*variable, m_build) + operand.value);
    if (variable && argumentOffset(operand.index) >= 0) {
        const Array*& arguments = m_build.unit.arguments;
        const int last = m_function.parameters.back();
        if (!arguments)
            arguments = &m_build.image.memory().allocate(
                {.space = ArrayFacts::Space::Parameter,
                 .name = "the kernel's arguments",
                 .bytes = argumentOffset(last) + static_cast<std::int64_t>(m_function.variables[last].size)});
        return m_build.wide(arguments->base() + argumentOffset(operand.index) + operand.value);
    }
    if (variable && variable->space == ptx::Space::Parameter) {
        // A device function's parameter lives in registers, so its address is that of a copy in local memory.
        const Cells cells = cellsOf(operand.index);
        const auto bytes = roundUp<std::int64_t>(variable->size, 4);
        placeDepot(operand.index, {{.bytes = bytes}}, 16);
        for (std::int64_t offset = 0; offset < bytes; offset += 4)
            m_build.store(intoDepot(operand, 0)->base, offset, {.componentBytes = 4},
                          {readCells(cells, offset, 4, false)});
        return addressOf(operand);
    }
    if (variable)
        throw NotSupported();
    const Address address = m_build.image.addressOf(operand.name);
    return address ? std::optional(m_build.wide(address + operand.value)) : std::nullopt;
}

Lowering::Pointer Lowering::pointerOf(const Operand& address, const Statement& statement) {
    if (address.kind != Operand::Kind::Address)
        throw NotSupported();
    if (address.parts.empty())
        return {m_build.wide(address.value), 0};
    const Operand& base = address.parts[0];
    if (const std::optional<Pointer> local = intoDepot(base, address.value))
        return *local;
    const Register value = read(base, ValueType::U64);
    const bool mayBeCut = base.kind == Operand::Kind::Register && namesShared(statement);
    return {mayBeCut ? m_build.compute("_shared.b64", {value}) : value, address.value};
}

void Lowering::load(const Statement& statement) {
    const Traits traits = traitsOf(statement);
    const std::span targets = partsOf(operandAt(statement, 0));
    const Operand& address = operandAt(statement, 1);
    if (targets.size() != traits.components)
        throw NotSupported();
    const int variable =
        !address.parts.empty() && address.parts[0].kind == Operand::Kind::Variable ? address.parts[0].index : -1;
    std::vector<Register> values;
    if (variable < 0 || m_function.variables[variable].space != ptx::Space::Parameter) {
        const Pointer pointer = pointerOf(address, statement);
        values = m_build.load(pointer.base, pointer.offset, traits);
    }
    for (std::int64_t offset = address.value; values.size() < targets.size(); offset += traits.componentBytes) {
        if (argumentOffset(variable) < 0) {
            values.push_back(readCells(cellsOf(variable), offset, traits.componentBytes, traits.isSigned));
            continue;
        }
        if (offset < 0 ||
            offset + traits.componentBytes > static_cast<std::int64_t>(m_function.variables[variable].size))
            throw NotSupported{"reads past the end of a parameter"};
        values.push_back(m_build.unit.newRegister(traits.componentBytes == 8 ? Width::Wide : Width::Word));
        m_build.append({.handler = readArgument,
                        .results = {values.back()},
                        .immediate = static_cast<std::int32_t>(argumentOffset(variable) + offset),
                        .traits = traits});
    }
    for (std::size_t place = 0; place < targets.size(); ++place)
        write(targets[place], values[place], traits.isSigned);
}

void Lowering::store(const Statement& statement) {
    const Traits traits = traitsOf(statement);
    const Operand& address = operandAt(statement, 0);
    std::vector<Register> values;
    for (const Operand& source : partsOf(operandAt(statement, 1)))
        values.push_back(source.kind == Operand::Kind::Sink ? m_build.word(0) : read(source, valueTypeOf(statement)));
    if (values.size() != traits.components)
        throw NotSupported();
    if (statement.has("param") && !address.parts.empty() && address.parts[0].kind == Operand::Kind::Variable) {
        for (std::int64_t place = 0; place < traits.components; ++place)
            writeCells(cellsOf(address.parts[0].index), address.value + place * traits.componentBytes,
                       traits.componentBytes, values[place]);
        return;
    }
    const Pointer pointer = pointerOf(address, statement);
    m_build.store(pointer.base, pointer.offset, traits, values);
}

void Lowering::atomic(const Statement& statement) {
    Traits traits = traitsOf(statement);
    Handler handler = nullptr;
    for (const std::string& word : statement.modifiers)
        handler = handler ? handler : findAtomic(word, typeOf(statement));
    const std::size_t first = statement.opcode == "atom";
    const std::span values = partsOf(operandAt(statement, first + 1));
    if (!handler || values.size() != traits.components)
        throw NotSupported();
    Pointer pointer = pointerOf(statement.operands[first], statement);
    pointer.base = m_build.foldLargeOffset(pointer.base, pointer.offset);
    traits.access = AccessKind::Atomic;
    traits.overwrites = statement.has("exch");
    traits.compares = statement.has("cas");
    traits.counts = statement.has("add") || statement.has("inc") || statement.has("dec");
    traits.components = 1; // A vector is atomic only component by component.
    std::vector<Register> results;
    for (const Operand& value : values) {
        const Register operand = read(value, valueTypeOf(statement));
        const Register second =
            statement.has("cas") ? read(operandAt(statement, first + 2), valueTypeOf(statement)) : operand;
        const auto offset = static_cast<std::int32_t>(pointer.offset + std::ssize(results) * traits.componentBytes);
        results.push_back(m_build.unit.newRegister(m_build.widthOf(operand)));
        m_build.append({.kind = Kind::Effect,
                        .handler = handler,
                        .results = {results.back()},
                        .operands = {pointer.base, operand, second},
                        .immediate = offset,
                        .traits = traits});
    }
    const std::span targets = partsOf(statement.operands[0]);
    for (std::size_t place = 0; first == 1 && place < std::min(results.size(), targets.size()); ++place)
        write(targets[place], results[place]);
}

void Lowering::convertAddress(const Statement& statement) {
    const Register address = read(operandAt(statement, 1), ValueType::U64);
    if (statement.opcode == "cvta")
        return write(statement.operands[0], namesShared(statement) && !statement.has("to")
                                                ? m_build.compute("_shared.b64", {address})
                                                : address);
    const ptx::Space space = namesShared(statement) || statement.has("shared::cluster") ? ptx::Space::Shared
                             : statement.has("local")                                   ? ptx::Space::Local
                             : statement.has("const")                                   ? ptx::Space::Constant
                             : statement.has("global")                                  ? ptx::Space::Global
                                                                                        : ptx::Space::Parameter;
    write(statement.operands[0], emit(Kind::Reading, isInSpace, Width::Predicate, {address}, static_cast<int>(space)));
}

/// The copy is done at once, which is one of the timings that hardware allows. The waits are for the checks.
void Lowering::copyAsync(const Statement& statement) {
    if (!statement.has("async") || statement.has("reduce"))
        throw NotSupported();
    if (statement.has("commit_group") || statement.has("wait_all"))
        tellOfCopies(CopyWait::Commit, {});
    if (statement.has("wait_group") || statement.has("wait_all"))
        tellOfCopies(CopyWait::ForGroups, {m_build.word(statement.operands.empty() ? 0 : statement.operands[0].value)});
    if (statement.has("bulk"))
        return copyInBulk(statement);
    if (statement.has("mbarrier"))
        tellOfCopies(CopyWait::ReportTo, {addressIn(pointerOf(operandAt(statement, 0), statement))});
    if (statement.has("noinc"))
        return memoryBarrier(statement);
    if (!statement.has("ca") && !statement.has("cg"))
        return;
    const std::int64_t bytes = operandAt(statement, 2).value;
    if (bytes != 4 && bytes != 8 && bytes != 16)
        throw NotSupported();
    const Traits whole{.componentBytes = 4, .components = static_cast<std::uint8_t>(bytes / 4), .isAsync = true};
    const Pointer to = pointerOf(statement.operands[0], statement);
    const Pointer from = pointerOf(statement.operands[1], {});

    // A further operand says how many bytes come from the source, or that none does. The rest become zero.
    Register count = m_build.word(bytes);
    if (statement.operands.size() > std::size_t{3} + statement.has("L2::cache_hint")) {
        const Operand& given = statement.operands[3];
        const bool isPredicate =
            given.kind == Operand::Kind::Register && m_function.registers[given.index].type == "pred";
        count = isPredicate ? m_build.compute("selp.b32", {m_build.word(0), count, read(given, ValueType::Predicate)})
                            : read(given, ValueType::U32);
    }
    if (count == m_build.word(bytes))
        return m_build.store(to.base, to.offset, whole, m_build.load(from.base, from.offset, whole));

    Cells words(whole.components);
    for (Register& word : words)
        m_build.move(word = m_build.unit.newRegister(Width::Word), m_build.word(0));
    const Register isWhole = m_build.compute("setp.ge.u32", {count, m_build.word(bytes)});
    m_build.onlyIf(isWhole, [&] {
        const std::vector<Register> loaded = m_build.load(from.base, from.offset, whole);
        for (std::size_t place = 0; place < words.size(); ++place)
            m_build.move(words[place], loaded[place]);
    });
    m_build.onlyIf(m_build.compute("not.pred", {isWhole}), [&] {
        for (std::int64_t byte = 0; byte + 1 < bytes; ++byte) {
            m_build.onlyIf(m_build.compute("setp.gt.u32", {count, m_build.word(byte)}), [&] {
                writeCells(words, byte, 1, m_build.load(from.base, from.offset + byte, {.componentBytes = 1})[0]);
            });
        }
    });
    m_build.store(to.base, to.offset, whole, words);
}

/// The thread that asks for it copies 16 bytes at a time, at once. A block is the only one of its cluster.
void Lowering::copyInBulk(const Statement& statement) {
    if (statement.has("commit_group") || statement.has("wait_group") || statement.has("prefetch"))
        return;
    if (statement.has("tensor") || statement.has("multicast::cluster") || statement.has("cp_mask"))
        throw NotSupported();
    const auto pointerAt = [&](std::size_t place, bool isShared) {
        return pointerOf(operandAt(statement, place), {.modifiers = {isShared ? "shared" : "global"}});
    };
    const bool isToShared = !statement.has("bulk_group");
    const Pointer to = pointerAt(0, isToShared);
    const Pointer from = pointerAt(1, !isToShared || !statement.has("global"));
    const Register bytes = m_build.fit(read(operandAt(statement, 2), ValueType::U32), Width::Wide);

    const Traits piece{.componentBytes = 4, .components = 4, .isAsync = true};
    const Register done = m_build.unit.newRegister(Width::Wide);
    m_build.move(done, m_build.wide(0));
    const int test = m_build.newBlock();
    const int body = m_build.newBlock();
    const int after = m_build.newBlock();
    m_build.jumpTo(test, test);
    m_build.end({.kind = ir::Exit::Kind::Branch,
                 .successors = {body, after},
                 .operands = {m_build.compute("setp.lt.u64", {done, bytes})}},
                body);
    const std::vector<Register> words = m_build.load(m_build.compute("add.s64", {from.base, done}), from.offset, piece);
    m_build.store(m_build.compute("add.s64", {to.base, done}), to.offset, piece, words);
    m_build.move(done, m_build.compute("add.s64", {done, m_build.wide(piece.accessBytes())}));
    m_build.jumpTo(test, after);
    if (!isToShared)
        return;
    const Pointer barrier = pointerAt(3, true);
    tellOfCopies(CopyWait::ReportTo, {addressIn(barrier)});
    updateMemoryBarrier(barrier, m_build.word(0), false, m_build.compute("neg.s32", {bytes}));
}

void Lowering::tellOfCopies(CopyWait wait, std::vector<Register> operands) {
    emit(Kind::Effect, awaitCopies, {}, std::move(operands), static_cast<int>(wait));
}

} // namespace kp::sim
