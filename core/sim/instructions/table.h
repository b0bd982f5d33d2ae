#pragma once

#include "sim/op.h"

#include <span>
#include <string_view>

namespace kp::sim {

/// The type of an operand, as far as registers and tests care.
enum class ValueType : std::uint8_t {
    Predicate,
    U8,
    S8,
    U16,
    S16,
    U32,
    S32,
    U64,
    S64,
    F16,
    BF16,
    F16x2,
    BF16x2,
    F32,
    F64
};

constexpr Width widthOf(ValueType type) {
    if (type == ValueType::Predicate)
        return Width::Predicate;
    return type == ValueType::U64 || type == ValueType::S64 || type == ValueType::F64 ? Width::Wide : Width::Word;
}

constexpr const char* moveOf(Width width) {
    return width == Width::Predicate ? "mov.pred" : width == Width::Word ? "mov.b32" : "mov.b64";
}

/// One instruction, or a family that differs only in Mode.
struct Row {
    /// As the PTX manual spells it, with | between alternatives and ? after what may be left out:
    /// "add.rn|rz|rm|rp?.ftz?.sat?.f32". Where one part starts with #, its alternative is the Mode::variant.
    /// A name that starts with _ is the decoder's own.
    std::string syntax;
    Handler handler = nullptr;
    std::vector<ValueType> types; ///< The result, then the operands.
};

/// A row, resolved for one spelling.
struct Operation {
    std::string mnemonic;
    Handler handler = nullptr;
    std::vector<ValueType> types;
    Mode mode;
};

/// Every instruction that computes one register from others, and touches nothing else.
std::span<const Row> instructionRows();

/// The first of `rows` that has this spelling. Apart from types, modifiers may come in any order.
std::optional<Operation> findOperation(std::span<const Row> rows, std::string_view mnemonic);

/// All the spellings of a row, the manual's order of modifiers only.
std::vector<std::string> spellingsOf(const Row& row);

using Rows = std::vector<Row>;
void addIntegerRows(Rows& rows);
void addBitRows(Rows& rows);
void addPackedIntegerRows(Rows& rows);
void addFloatRows(Rows& rows);
void addHalfRows(Rows& rows);
void addTinyFloatRows(Rows& rows);
void addConversionRows(Rows& rows);
void addComparisonRows(Rows& rows);

} // namespace kp::sim
