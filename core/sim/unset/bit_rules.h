#pragma once

#include "sim/instructions/table.h"

namespace kp::sim {

/// How the unset bits of an instruction's operands reach its result. Whatever only moves or masks bits is followed bit
/// by bit, since that is how structs are copied and bit fields are set.
enum class BitRule : std::uint8_t {
    Mix,         ///< Any unset bit makes the whole result unset.
    MixByHalves, ///< The same within each half of a pair.
    Move,
    Resize,
    And,
    Or,
    ShiftLeft,
    ShiftRight,
    Pack,
    High,
    Insert,
    Permute,
    Select,
};

BitRule bitRuleOf(const Operation& operation);

/// One lane of an operand.
struct OperandBits {
    std::uint64_t value = 0;
    std::uint64_t unset = 0;
};

struct ResultBits {
    std::uint64_t unset = 0;
    std::size_t source = 0; ///< The operand that is to blame.
    bool isMoved = false;   ///< As opposed to computed.
};

ResultBits applyBitRule(BitRule rule, const Operation& operation, std::span<OperandBits> operands);

} // namespace kp::sim
