// wmma, mma and ldmatrix. Their loads and stores become ordinary ones, which the checks then see.
#include "sim/decode/lowering.h"
#include "sim/instructions/control.h"
#include "sim/instructions/matrix.h"

#include <algorithm>
#include <cstdio>

namespace kp::sim {

using ir::Register;
using Kind = ir::Instruction::Kind;
using Role = Fragment::Role;

namespace {

/// The element types that a statement names, in order.
std::vector<MatrixElement> elementsOf(const ptx::Statement& statement) {
    constexpr std::string_view names[] = {"f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32"};
    std::vector<MatrixElement> elements;
    for (const std::string& word : statement.modifiers) {
        if (const auto* name = std::ranges::find(names, word); name != std::end(names))
            elements.push_back(static_cast<MatrixElement>(name - names));
        else if (word == "s4" || word == "u4" || word == "b1" || word.starts_with('e') || word.starts_with("sp"))
            throw NotSupported();
    }
    if (elements.empty())
        throw NotSupported();
    return elements;
}

MatrixProduct shapeOf(const ptx::Statement& statement) {
    for (const std::string& word : statement.modifiers) {
        unsigned m = 0;
        unsigned n = 0;
        unsigned k = 0;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): two digits cannot overflow.
        if (std::sscanf(word.c_str(), "m%2un%2uk%2u", &m, &n, &k) == 3 && m <= 32 && n <= 32 && k <= 32)
            return {.m8 = m / 8,
                    .n8 = n / 8,
                    .k4 = k / 4,
                    .isWmma = statement.opcode == "wmma",
                    .saturates = statement.has("satfinite")};
    }
    throw NotSupported();
}

ValueType registerTypeOf(MatrixElement element) {
    return element == MatrixElement::F64 ? ValueType::F64 : ValueType::F32;
}
std::size_t registersOf(const Fragment& fragment) {
    return fragment.count * bytesOf(fragment.element) / std::max(bytesOf(fragment.element), 4);
}

} // namespace

void Lowering::multiplyMatrices(const Statement& statement) {
    MatrixProduct product = shapeOf(statement);
    const std::vector<MatrixElement> types = elementsOf(statement);
    const bool isOldShape = product.k4 == 1 && types[0] != MatrixElement::F64 && product.m8 == 1;
    if (isOldShape || (types.size() != 2 && types.size() != 4))
        throw NotSupported();
    product.d = types.front();
    product.a = types.size() == 4 ? types[1] : MatrixElement::F16;
    product.b = types.size() == 4 ? types[2] : MatrixElement::F16;
    product.c = types.back();

    ir::Instruction multiply{.kind = Kind::Effect,
                             .handler = sim::multiplyMatrices,
                             .traits = {.mode = {.variant = std::bit_cast<int>(product)}}};
    const Fragment fragments[] = {product.fragment(Role::Accumulator, product.d), product.fragment(Role::A, product.a),
                                  product.fragment(Role::B, product.b), product.fragment(Role::Accumulator, product.c)};
    for (std::size_t place = 0; place < std::size(fragments); ++place) {
        const std::span parts = partsOf(operandAt(statement, place));
        const ValueType type = registerTypeOf(fragments[place].element);
        if (parts.size() < registersOf(fragments[place]) || registersOf(fragments[place]) == 0)
            throw NotSupported();
        for (const Operand& part : parts.first(registersOf(fragments[place]))) {
            if (place == 0)
                multiply.results.push_back(m_build.unit.newRegister(widthOf(type)));
            else
                multiply.operands.push_back(read(part, type));
        }
    }
    emit(Kind::Waiting, collective, {}, {m_build.word(allLanes)}, static_cast<int>(Collective::Gather));
    m_build.append(multiply);
    for (std::size_t place = 0; place < multiply.results.size(); ++place)
        write(partsOf(statement.operands[0])[place], multiply.results[place]);
}

void Lowering::moveFragment(const Statement& statement) {
    if (statement.has("mma"))
        return multiplyMatrices(statement);
    const bool isStore = statement.has("store");
    const Fragment fragment = shapeOf(statement).fragment(statement.has("a")   ? Role::A
                                                          : statement.has("b") ? Role::B
                                                                               : Role::Accumulator,
                                                          elementsOf(statement).back());
    const std::span parts = partsOf(operandAt(statement, isStore));
    const Pointer matrix = pointerOf(statement.operands[!isStore], statement);
    const bool isRowMajor = statement.has("row");
    const Register stride = statement.operands.size() > 2 ? read(statement.operands[2], ValueType::U32)
                                                          : m_build.word(isRowMajor ? fragment.columns : fragment.rows);
    const int size = bytesOf(fragment.element);
    const int packed = std::max(4 / size, 1);
    if (parts.size() < registersOf(fragment))
        throw NotSupported();

    const auto indexOf = [&](Register line, Register along) {
        const bool linesAreApart = isRowMajor != fragment.linesAreColumns;
        return m_build.compute("mad.lo.s32", {linesAreApart ? line : along, stride, linesAreApart ? along : line});
    };
    const Register lane = m_build.unit.preset(Width::Word, Preset::Source::Lane, 0);
    const Register inGroup = m_build.compute("and.b32", {lane, m_build.word(3)});
    const Register first = indexOf(m_build.compute("shr.b32", {lane, m_build.word(2)}),
                                   m_build.compute("mul.lo.s32", {inGroup, m_build.word(fragment.run)}));
    const Traits one{.componentBytes = static_cast<std::uint8_t>(size)};
    std::vector<Register> loaded;
    for (int index = 0; index < fragment.count; ++index) {
        const auto [row, column] = fragment.cellOf(0, index);
        const Register step = indexOf(m_build.word(fragment.linesAreColumns ? column : row),
                                      m_build.word(fragment.linesAreColumns ? row : column));
        const Register address = m_build.compute(
            "mad.wide.s32", {m_build.compute("add.s32", {first, step}), m_build.word(size), matrix.base});
        const Register shift = m_build.word(index % packed * 8 * size);
        if (isStore) {
            const Register value = read(parts[index / packed], registerTypeOf(fragment.element));
            m_build.store(address, matrix.offset, one,
                          {index % packed == 0 ? value : m_build.compute("shr.b32", {value, shift})});
        } else if (const Register value = m_build.load(address, matrix.offset, one)[0]; index % packed == 0) {
            loaded.push_back(value);
        } else {
            loaded.back() = m_build.compute("or.b32", {loaded.back(), m_build.compute("shl.b32", {value, shift})});
        }
    }
    for (std::size_t place = 0; !isStore && place < parts.size(); ++place)
        write(parts[place], loaded[place % loaded.size()]);
    // The warp moves a fragment as one, so each of its lanes may use the memory as soon as that is done.
    emit(Kind::Waiting, collective, {}, {m_build.word(allLanes)}, static_cast<int>(Collective::Sync));
}

/// Lanes 8j to 8j + 7 point at the rows of matrix j, and each lane gets two numbers of each matrix.
void Lowering::loadMatrices(const Statement& statement) {
    if (!statement.has("m8n8") || !statement.has("b16"))
        throw NotSupported();
    const Pointer rows = pointerOf(operandAt(statement, 1), statement);
    const auto fromLane = [&](Register word, Register source) {
        return emit(Kind::Waiting, collective, Width::Word, {m_build.word(allLanes), word, source, m_build.word(31)},
                    static_cast<int>(Collective::ShuffleIndex));
    };
    const auto addressIn = [&](Register source, Register column) {
        const Register row = m_build.compute("_shared.b64", {fromLane(m_build.fit(rows.base, Width::Word), source)});
        return m_build.compute("mad.wide.u32", {column, m_build.word(2), row});
    };
    const Register lane = m_build.unit.preset(Width::Word, Preset::Source::Lane, 0);
    const Register group = m_build.compute("shr.b32", {lane, m_build.word(2)});
    const Register pair =
        m_build.compute("shl.b32", {m_build.compute("and.b32", {lane, m_build.word(3)}), m_build.word(1)});
    const std::span parts = partsOf(statement.operands[0]);
    std::vector<Register> values;
    for (std::size_t matrix = 0; matrix < parts.size(); ++matrix) {
        const auto rowOf = [&](Register row, std::size_t more) {
            return m_build.compute("add.s32", {row, m_build.word(8 * matrix + more)});
        };
        if (!statement.has("trans")) {
            values.push_back(m_build.load(addressIn(rowOf(group, 0), pair), rows.offset, {.componentBytes = 4})[0]);
            continue;
        }
        const Register low = m_build.load(addressIn(rowOf(pair, 0), group), rows.offset, {.componentBytes = 2})[0];
        const Register high = m_build.load(addressIn(rowOf(pair, 1), group), rows.offset, {.componentBytes = 2})[0];
        values.push_back(m_build.compute("mad.lo.s32", {high, m_build.word(1 << 16), low}));
    }
    for (std::size_t matrix = 0; matrix < parts.size(); ++matrix)
        write(parts[matrix], values[matrix]);
}

} // namespace kp::sim
