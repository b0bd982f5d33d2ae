#include "perf/estimate/instruction_kinds.h"

#include "ptx/provenance.h"

#include <algorithm>
#include <cstdio>

namespace kp::perf {

namespace {

using ptx::Operand;
using ptx::Statement;

bool isOneOf(const Statement& statement, auto... opcodes) { return ((statement.opcode == opcodes) || ...); }
bool hasOneOf(const Statement& statement, auto... modifiers) { return (statement.has(modifiers) || ...); }

bool isFloatType(std::string_view type) { return type.starts_with('f') || type.starts_with("bf"); }

void listRegisters(const Operand& operand, std::vector<int>& registers) {
    if (operand.kind == Operand::Kind::Register)
        registers.push_back(operand.index);
    for (const Operand& part : operand.parts)
        listRegisters(part, registers);
}

/// The words that name types, in their order. A conversion has that of its result first.
std::vector<std::string_view> typesOf(const Statement& statement) {
    std::vector<std::string_view> types;
    for (const std::string& word : statement.modifiers) {
        if (ptx::sizeOfType(word) > 0)
            types.emplace_back(word);
    }
    return types;
}

Instruction ofConversion(const Statement& statement, int computeCapability) {
    const std::vector<std::string_view> types = typesOf(statement);
    if (types.size() < 2)
        return {};
    const std::string_view to = types[0];
    const std::string_view from = types[1];
    if (!isFloatType(to) && !isFloatType(from))
        return {.kind = ptx::sizeOfType(to) == 8 && from == "s32" ? Kind::Simple : Kind::Free};
    const bool rounds = hasOneOf(statement, "rni", "rzi", "rmi", "rpi");
    if (rounds || ptx::sizeOfType(to) == 8 || ptx::sizeOfType(from) == 8)
        return {.kind = Kind::Conversion};
    // Since compute capability 8.6, the integer pipeline also turns integers into floats.
    return {.kind = isFloatType(from) ? Kind::Float : computeCapability >= 86 ? Kind::Integer : Kind::Conversion};
}

Instruction ofFloatArithmetic(const Statement& statement) {
    const bool isDouble = statement.has("f64");
    const float lanes = hasOneOf(statement, "f16x2", "bf16x2") ? 2 : 1;
    if (hasOneOf(statement, "approx", "full")) {
        // The argument of a sine is scaled first, and so are very small ones of the others unless they count as zero.
        const float scaling = isOneOf(statement, "sin", "cos") ? 1 : statement.has("ftz") ? 0 : 3;
        return {
            .kind = Kind::Special, .helpers = scaling + (statement.opcode == "div" ? 1.0F : 0), .floatOperations = 1};
    }
    if (statement.opcode == "div")
        return {.kind = isDouble ? Kind::DoubleDivision : Kind::FloatDivision, .floatOperations = 1};
    if (isOneOf(statement, "sqrt", "rcp"))
        return {.kind = isDouble ? Kind::DoubleRoot : Kind::FloatRoot, .floatOperations = 1};
    if (isOneOf(statement, "neg", "abs"))
        return {.kind = Kind::Free};
    if (isOneOf(statement, "add", "sub", "mul", "fma", "mad"))
        return {.kind = isDouble ? Kind::Double : Kind::Float,
                .floatOperations = isOneOf(statement, "fma", "mad") ? 2 * lanes : lanes};
    // Comparisons and selections of floats are done by the integer pipeline.
    if (isDouble && statement.opcode != "selp")
        return {.kind = Kind::Double};
    return {.kind = Kind::Integer, .count = isDouble ? 2.0F : 1.0F};
}

Instruction ofIntegerArithmetic(const Statement& statement) {
    const bool isLong = hasOneOf(statement, "s64", "u64", "b64");
    const float halves = isLong ? 2 : 1;
    if (isOneOf(statement, "div", "rem"))
        return {.kind = isLong ? Kind::LongDivision : Kind::IntegerDivision};
    if (isOneOf(statement, "mul", "mad", "mul24", "mad24", "dp4a", "dp2a"))
        return {.kind = Kind::Product, .count = !isLong ? 1.0F : statement.has("hi") ? 6.0F : 3.0F};
    if (isOneOf(statement, "add", "sub", "neg", "shl", "addc", "subc"))
        return {.kind = Kind::Simple, .count = halves};
    if (isOneOf(statement, "popc", "clz", "bfind", "brev"))
        return {.kind = Kind::Special, .count = halves};
    // A comparison takes a further predicate with it.
    return {.kind = statement.has("pred") ? Kind::Free : Kind::Integer, .count = halves};
}

/// In units of the 16 × 8 × 16 products of halves that the microbenchmark times.
Instruction ofMatrixProduct(const Statement& statement) {
    float products = 16 * 8 * 16;
    for (const std::string& word : statement.modifiers) {
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): four digits cannot overflow.
        if (int m = 0, n = 0, k = 0; std::sscanf(word.c_str(), "m%4dn%4dk%4d", &m, &n, &k) == 3)
            products = static_cast<float>(m) * static_cast<float>(n) * static_cast<float>(k);
    }
    const float width = statement.has("f64")              ? 16
                        : statement.has("tf32")           ? 2
                        : hasOneOf(statement, "s8", "u8") ? 0.5
                                                          : 1;
    return {
        .kind = Kind::Tensor, .count = width * products / (16 * 8 * 16), .floatOperations = 2 * products / warpSize};
}

Instruction ofAccess(const Statement& statement) {
    if (statement.has("param"))
        return {.kind = Kind::Free};
    const bool isTexture = isOneOf(statement, "tex", "tld4");
    const bool isAtomic = isOneOf(statement, "atom", "red", "sured");
    return {.kind = Kind::Access,
            .isLoad = !isAtomic && !isOneOf(statement, "st", "sust", "stmatrix") && !statement.has("store"),
            .isAtomic = isAtomic,
            .isOfFloats = std::ranges::any_of(typesOf(statement), isFloatType),
            .isTexture = isTexture,
            .skipsL1 = hasOneOf(statement, "volatile", "cg", "cv", "acquire", "relaxed"),
            .mayPassStores = isTexture || hasOneOf(statement, "nc", "const")};
}

Instruction kindOf(const Statement& statement, int computeCapability) {
    if (isOneOf(statement, "mma") || statement.has("mma"))
        return ofMatrixProduct(statement);
    const bool copies = statement.opcode == "cp" && statement.has("global");
    if (copies || isOneOf(statement, "ld", "ldu", "st", "atom", "red", "tex", "tld4", "suld", "sust", "sured", "wmma",
                          "ldmatrix", "stmatrix"))
        return ofAccess(statement);
    if (isOneOf(statement, "bra", "brx", "call", "ret", "exit"))
        return {.kind = Kind::Branch};
    if (isOneOf(statement, "bar", "barrier") && !statement.has("warp") && !statement.has("arrive"))
        return {.kind = Kind::Barrier};
    if (isOneOf(statement, "shfl", "match", "redux"))
        return {.kind = Kind::Shuffle};
    if (statement.opcode == "cvt")
        return ofConversion(statement, computeCapability);
    if (isOneOf(statement, "mov", "cvta")) {
        const std::string& source = statement.operands.back().name;
        return {.kind = source.starts_with("%tid") || source.starts_with("%ctaid") ? Kind::Simple : Kind::Free};
    }
    return std::ranges::any_of(typesOf(statement), isFloatType) ? ofFloatArithmetic(statement)
                                                                : ofIntegerArithmetic(statement);
}

} // namespace

Instruction translate(const Statement& statement, int computeCapability) {
    Instruction instruction = kindOf(statement, computeCapability);
    instruction.line = statement.line;
    instruction.results = ptx::resultsOf(statement);
    for (std::size_t place = instruction.results.empty() ? 0 : 1; place < statement.operands.size(); ++place)
        listRegisters(statement.operands[place], instruction.operands);
    if (statement.guard)
        listRegisters(*statement.guard, instruction.operands);
    return instruction;
}

} // namespace kp::perf
