#include "sim/unset/bit_rules.h"

#include <algorithm>

namespace kp::sim {

namespace {

using Bits = std::uint64_t;

int bitCountOf(ValueType type) {
    constexpr int counts[] = {1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 32, 32, 64};
    return counts[static_cast<int>(type)];
}

Bits lowBits(Bits count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }
Bits allBitsOf(ValueType type) { return lowBits(bitCountOf(type)); }
bool isInteger(ValueType type) { return type > ValueType::Predicate && type < ValueType::F16; }
bool isPair(ValueType type) { return type == ValueType::F16x2 || type == ValueType::BF16x2; }

/// To 64 bits. The copies of an unset sign bit are unset.
Bits extended(Bits bits, ValueType type) {
    const bool isSigned =
        type == ValueType::S8 || type == ValueType::S16 || type == ValueType::S32 || type == ValueType::S64;
    return isSigned && bits >> (bitCountOf(type) - 1) ? bits | ~allBitsOf(type) : bits;
}

Bits shiftedRight(Bits bits, Bits count, ValueType type) {
    const Bits wide = extended(bits, type);
    const Bits fill = wide != bits || (type == ValueType::S64 && wide >> 63) ? ~Bits{0} : 0;
    return count >= 64 ? fill : wide >> count | (fill & ~lowBits(64 - count));
}

/// Each nibble of the selector picks one of the eight bytes, or with its top bit that byte's sign.
Bits permuted(Bits bytes, Bits selector) {
    Bits result = 0;
    for (int place = 0; place < 4; ++place, selector >>= 4) {
        const Bits byte = bytes >> 8 * (selector & 7) & 0xFF;
        result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << 8 * place;
    }
    return result;
}

/// The operands from this one on are counts, positions or conditions. Any unset bit in them makes all the result unset.
std::size_t firstControlOperand(BitRule rule) {
    switch (rule) {
    case BitRule::Mix: return 0;
    case BitRule::ShiftLeft:
    case BitRule::ShiftRight: return 1;
    default: return 2;
    }
}

} // namespace

BitRule bitRuleOf(const Operation& operation) {
    constexpr std::pair<std::string_view, BitRule> rules[] = {
        {"mov.", BitRule::Move},      {"and.", BitRule::And},        {"or.", BitRule::Or},
        {"shl.", BitRule::ShiftLeft}, {"shr.", BitRule::ShiftRight}, {"_pack.", BitRule::Pack},
        {"_high.", BitRule::High},    {"bfi.", BitRule::Insert},     {"selp.", BitRule::Select}};
    const std::string& mnemonic = operation.mnemonic;
    for (const auto& [start, rule] : rules) {
        if (mnemonic.starts_with(start))
            return rule;
    }
    if (mnemonic == "prmt.b32")
        return BitRule::Permute;
    if (mnemonic.starts_with("cvt.") && !operation.mode.saturates && std::ranges::all_of(operation.types, isInteger))
        return BitRule::Resize;
    return std::ranges::all_of(operation.types, isPair) && operation.types.size() <= 3 ? BitRule::MixByHalves
                                                                                       : BitRule::Mix;
}

ResultBits applyBitRule(BitRule rule, const Operation& operation, std::span<OperandBits> operands) {
    const std::vector<ValueType>& types = operation.types;
    // What lies above a narrow type in its register is not looked at.
    for (std::size_t place = 0; place < operands.size(); ++place)
        operands[place].unset &= allBitsOf(types[place + 1]);
    for (std::size_t place = firstControlOperand(rule); place < operands.size(); ++place) {
        if (operands[place].unset)
            return {allBitsOf(types[0]), place};
    }
    const OperandBits a = operands[0];
    const OperandBits b = operands.size() > 1 ? operands[1] : OperandBits{};
    // The bits that come from the first operand and from the second. The first is blamed, if it has any part.
    const auto moved = [&](Bits fromFirst, Bits fromSecond = 0) {
        return ResultBits{(fromFirst | fromSecond) & allBitsOf(types[0]), fromFirst == 0 && fromSecond != 0, true};
    };
    switch (rule) {
    case BitRule::Mix: return {}; // The loop above has found all operands set.
    case BitRule::MixByHalves: {
        const Bits both = a.unset | b.unset;
        return {(both & 0xFFFF ? 0xFFFFU : 0) | (both >> 16 ? 0xFFFF0000 : 0), a.unset == 0};
    }
    case BitRule::Move: return moved(a.unset);
    case BitRule::Resize: return moved(extended(a.unset, types[1]));
    // A set 0 in the other operand makes a bit of `and` set, and a set 1 does so for `or`.
    case BitRule::And: return moved(a.unset & (b.value | b.unset), b.unset & a.value);
    case BitRule::Or: {
        ResultBits result = moved(a.unset & (~b.value | b.unset), b.unset & ~a.value);
        // `flags |= 1` computes, whereas setting a bit field has cleared its place first.
        result.isMoved = operands[result.source].unset != allBitsOf(types[0]);
        return result;
    }
    case BitRule::ShiftLeft: return moved(b.value >= 64 ? 0 : a.unset << b.value);
    case BitRule::ShiftRight: return moved(shiftedRight(a.unset, b.value, types[1]));
    case BitRule::Pack: return moved(a.unset, b.unset << 32);
    case BitRule::High: return moved(a.unset >> 32);
    case BitRule::Insert: {
        const Bits start = std::min<Bits>(operands[2].value & 0xFF, 63);
        const Bits field = lowBits(operands[3].value & 0xFF) << start;
        return moved(a.unset << start & field, b.unset & ~field);
    }
    case BitRule::Permute:
        return moved(permuted(a.unset, operands[2].value), permuted(b.unset << 32, operands[2].value));
    case BitRule::Select: return operands[2].value ? moved(a.unset) : moved(0, b.unset);
    }
    return {};
}

} // namespace kp::sim
