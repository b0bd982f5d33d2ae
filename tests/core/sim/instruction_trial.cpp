#include "sim/instruction_trial.h"

#include "platform/format.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

namespace kp {

namespace {

using sim::ValueType;
using Bits = std::uint64_t;

constexpr std::size_t edgeCount = 32;
constexpr std::size_t caseCount = 3 * edgeCount * edgeCount;
constexpr std::size_t threadsPerBlock = 256;

int bitsOf(ValueType type) {
    constexpr int bits[] = {1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 32, 32, 64};
    return bits[static_cast<int>(type)];
}

bool isPair(ValueType type) { return type == ValueType::F16x2 || type == ValueType::BF16x2; }
ValueType halfOf(ValueType type) {
    return type == ValueType::F16x2 ? ValueType::F16 : type == ValueType::BF16x2 ? ValueType::BF16 : type;
}
int fractionBitsOf(ValueType type) {
    return type == ValueType::F16 ? 10 : type == ValueType::BF16 ? 7 : type == ValueType::F32 ? 23 : 52;
}

Bits encode(ValueType type, double value) {
    return type == ValueType::F16    ? Half::narrow(value)
           : type == ValueType::BF16 ? BFloat16::narrow(value)
           : type == ValueType::F32  ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                     : std::bit_cast<Bits>(value);
}

double decode(ValueType type, Bits bits) {
    return type == ValueType::F16    ? Half::widen(bits)
           : type == ValueType::BF16 ? BFloat16::widen(bits)
           : type == ValueType::F32  ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : std::bit_cast<double>(bits);
}

Bits edge(ValueType type, std::size_t number) {
    const Bits top = Bits{1} << (bitsOf(type) - 1);
    if (isPair(type))
        return edge(halfOf(type), number) | edge(halfOf(type), (7 * number + 3) % edgeCount) << 16;
    if (type < ValueType::F16) {
        const Bits edges[edgeCount] = {
            0,          1,       2,      3,       7,        8,        15,         16,
            24,         31,      32,     33,      63,       64,       127,        128,
            255,        256,     0x7FFF, 0x8000,  0xFFFF,   0x7FFFFF, 0x800000,   0x1000001,
            0x80FF7F01, top - 1, top,    top + 1, ~Bits{0}, ~Bits{1}, ~Bits{127}, ~Bits{0x8000}};
        return edges[number];
    }
    const Bits one = encode(type, 1);
    const Bits infinity = encode(type, INFINITY);
    const Bits normal = Bits{1} << fractionBitsOf(type);
    const Bits sizes[edgeCount / 2] = {0,
                                       1,
                                       normal - 1,
                                       normal,
                                       encode(type, 0.5),
                                       one - 1,
                                       one,
                                       one + 1,
                                       encode(type, 2.5),
                                       encode(type, 255.5),
                                       encode(type, 65520),
                                       encode(type, 0x1p31),
                                       infinity - 1,
                                       infinity,
                                       infinity + 5,
                                       infinity + normal / 2 + 9};
    return sizes[number / 2] | (number % 2 ? top : 0);
}

/// Any bits, or a number of ordinary size.
Bits randomOperand(ValueType type, std::mt19937_64& random, bool isOrdinary) {
    const Bits bits = random();
    if (isPair(type)) {
        const Bits low = randomOperand(halfOf(type), random, isOrdinary) & 0xFFFF;
        return low | randomOperand(halfOf(type), random, isOrdinary) << 16;
    }
    if (!isOrdinary)
        return bits;
    if (type < ValueType::F16)
        return static_cast<std::int64_t>(bits) >> (64 - bitsOf(type) + random() % bitsOf(type));
    return encode(
        type, std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)), static_cast<int>(random() % 14) - 69));
}

std::vector<Bits> operandsFor(ValueType type, std::size_t position) {
    std::mt19937_64 random(100 * static_cast<int>(type) + position);
    std::vector<Bits> operands(caseCount);
    for (std::size_t lane = 0; lane < caseCount; ++lane) {
        const std::size_t third = lane / (edgeCount * edgeCount);
        const Bits bits = third > 0 ? randomOperand(type, random, third == 2)
                                    : edge(type, (position == 0   ? lane
                                                  : position == 1 ? lane / edgeCount
                                                                  : random()) %
                                                     edgeCount);
        operands[lane] = bits & ~Bits{0} >> (64 - bitsOf(type));
    }
    return operands;
}

int registerBitsOf(ValueType type) { return std::max(bitsOf(type), 16); }

/// Its one parameter points to the operands, column after column, and the results follow them.
std::string kernelFor(const InstructionTrial::RowTrial& trial, const std::string& name) {
    const std::vector<ValueType>& types = trial.row->types;
    std::string text =
        formatted(".visible .entry {}(.param .u64 memory) {{\n.reg .b64 at, wide; .reg .b32 block, thread;\n"
                  "ld.param.u64 at, [memory]; mov.u32 block, %ctaid.x; mov.u32 thread, %tid.x;\n"
                  "mad.lo.u32 thread, block, {}, thread; mad.wide.u32 at, thread, 8, at;\n",
                  name, threadsPerBlock);
    std::string operands = "v0";
    for (std::size_t place = 0; place < types.size(); ++place) {
        const bool isPredicate = types[place] == ValueType::Predicate;
        text += isPredicate ? formatted(".reg .pred v{};\n", place)
                            : formatted(".reg .b{} v{};\n", registerBitsOf(types[place]), place);
        if (place == 0)
            continue;
        const std::size_t offset = (place - 1) * caseCount * 8;
        text += isPredicate ? formatted("ld.global.u64 wide, [at+{}]; setp.ne.u64 v{}, wide, 0;\n", offset, place)
                            : formatted("ld.global.b{} v{}, [at+{}];\n", registerBitsOf(types[place]), place, offset);
        // lop3 takes its table only as a constant.
        operands += place == 4 && trial.row->syntax.starts_with("lop3") ? ", 0x6B" : formatted(", v{}", place);
    }
    std::size_t offset = trial.operands.size() * caseCount * 8;
    for (const std::string& spelling : trial.spellings) {
        text += formatted("{} {};\n", spelling, operands);
        text += types[0] == ValueType::Predicate
                    ? formatted("selp.u64 wide, 1, 0, v0; st.global.u64 [at+{}], wide;\n", offset)
                    : formatted("st.global.b{} [at+{}], v0;\n", registerBitsOf(types[0]), offset);
        offset += caseCount * 8;
    }
    return text + "ret;\n}\n";
}

/// Which of two double NaNs comes through depends on the order that the assembler happens to give the operands.
void forgetWhichNan(const InstructionTrial::RowTrial& trial, std::vector<Bits>& results) {
    const auto isNan = [](Bits bits) { return std::isnan(std::bit_cast<double>(bits)); };
    for (std::size_t lane = 0; lane < caseCount && std::ranges::count(trial.row->types, ValueType::F64) > 2; ++lane) {
        if (isNan(results[lane]) &&
            std::ranges::count_if(trial.operands, [&](const auto& column) { return isNan(column[lane]); }) > 1)
            results[lane] = ~Bits{0};
    }
}

bool withinBound(std::string_view spelling, ValueType type, double operand, Bits a, Bits b) {
    const double x = decode(type, a);
    const double y = decode(type, b);
    if (std::isnan(x) || std::isnan(y))
        return std::isnan(x) && std::isnan(y);
    // The manual bounds the absolute error of these near zero, and promises nothing for large angles.
    if (spelling.starts_with("sin") || spelling.starts_with("cos"))
        return std::abs(operand) > 100 * M_PI || std::abs(x - y) <= (std::abs(operand) <= 2 * M_PI ? 0x1p-20 : 0x1p-14);
    if (spelling.starts_with("lg2") && operand > 0.5 && operand < 2)
        return std::abs(x - y) <= 0x1p-22;
    if (spelling.starts_with("tanh") && type == ValueType::F32)
        return std::abs(x - y) <= 0x1p-11 * std::abs(x);
    const Bits lastPlace = spelling.ends_with("ftz.f64") ? Bits{1} << 32 : 1;
    return std::max(a, b) - std::min(a, b) <= (spelling.starts_with("lg2") ? 4 : 2) * lastPlace;
}

} // namespace

InstructionTrial::InstructionTrial(const std::function<bool(const sim::Row&)>& isChosen) {
    std::string text = ".version 8.1\n.target sm_90\n.address_size 64\n";
    std::size_t spellings = 0;
    for (const sim::Row& row : sim::instructionRows()) {
        // What begins with _ is not PTX: the kernels of tests/cases cover what the decoder builds from these.
        if (row.syntax.starts_with('_') || (isChosen && !isChosen(row)))
            continue;
        RowTrial& trial = m_rows.emplace_back(
            RowTrial{&row, sim::spellingsOf(row), spellings,
                     row.syntax.find(".approx") != std::string::npos || row.syntax.starts_with("div.full")});
        spellings += trial.spellings.size();
        for (std::size_t place = 1; place < row.types.size(); ++place)
            trial.operands.push_back(operandsFor(row.types[place], place - 1));
        const std::string name = formatted("row{}", m_rows.size());
        text += kernelFor(trial, name);
        m_program.kernels.push_back({.name = row.syntax, .symbol = name, .parameterBytes = sizeof(Address)});
    }
    // The driver compiles PTX that it is given in place of a cubin.
    m_program.optimisedPtx = m_program.cubin = text;
    m_program.compiled = true;
}

std::vector<std::vector<Bits>> InstructionTrial::run(Device& device) const {
    constexpr std::int64_t columns = 64;
    const Address memory =
        device.allocate({.elementBytes = 8, .columns = caseCount, .pitch = caseCount, .rows = columns});
    std::vector<std::vector<Bits>> results;
    for (const RowTrial& trial : m_rows) {
        Address at = memory;
        for (const std::vector<Bits>& column : trial.operands)
            device.write(std::exchange(at, at + 8 * caseCount), std::as_bytes(std::span(column)));
        Launch launch{.kernel = &m_program.kernels[&trial - m_rows.data()],
                      .grid = {caseCount / threadsPerBlock, 1, 1},
                      .block = {threadsPerBlock, 1, 1},
                      .arguments = std::vector<std::byte>(sizeof memory)};
        std::memcpy(launch.arguments.data(), &memory, sizeof memory);
        if (const BatchResult result = device.execute(std::vector<Step>{launch}, false, {}); result.failed)
            throw std::runtime_error(trial.row->syntax + " failed: " + result.incidents.front().detail);
        for (std::size_t spelling = 0; spelling < trial.spellings.size(); ++spelling) {
            device.read(at + spelling * 8 * caseCount,
                        std::as_writable_bytes(std::span(results.emplace_back(caseCount))));
            for (Bits& bits : results.back())
                bits &= ~Bits{0} >> (64 - bitsOf(trial.row->types[0]));
            forgetWhichNan(trial, results.back());
        }
    }
    return results;
}

bool InstructionTrial::agree(const RowTrial& row, std::size_t spelling, std::size_t lane, Bits a, Bits b) {
    if (a == b || !row.isApproximate)
        return a == b;
    const ValueType type = halfOf(row.row->types[0]);
    const std::string& name = row.spellings[spelling];
    if (isPair(row.row->types[0]))
        return withinBound(name, type, 0, a & 0xFFFF, b & 0xFFFF) && withinBound(name, type, 0, a >> 16, b >> 16);
    return withinBound(name, type, decode(type, row.operands[0][lane]), a, b);
}

std::string InstructionTrial::operandsText(const RowTrial& row, std::size_t lane) {
    std::string text;
    for (const std::vector<Bits>& column : row.operands)
        text += formatted("{}{:x}", text.empty() ? "" : " ", column[lane]);
    return text;
}

} // namespace kp
