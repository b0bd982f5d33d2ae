#include "sim/jit/formulas.h"

#include "sim/memory.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::sim::jit {

namespace {

using Operands = const std::vector<Value>&;
using Linearity = Formula::Linearity;

bool takesSigned(const Operation& operation) { return isSigned(operation.types[1]); }

template <std::size_t Length> struct Word {
    constexpr Word(const char (&letters)[Length]) { std::copy_n(letters, Length, text); }
    char text[Length];
};

template <Word Name> Value plainBinary(Writer& out, const Operation&, Operands in) {
    return out.binary(Name.text, in[0], in[1]);
}
template <Word Name> Value plainIntrinsic(Writer& out, const Operation&, Operands in) {
    return out.intrinsic(Name.text, in);
}

template <Word IfSigned, Word Otherwise = IfSigned>
Value relation(Writer& out, const Operation& operation, Operands in) {
    return out.compare(takesSigned(operation) ? IfSigned.text : Otherwise.text, in[0], in[1]);
}

template <Word IfSigned, Word Otherwise> Value extreme(Writer& out, const Operation& operation, Operands in) {
    return out.intrinsic(takesSigned(operation) ? IfSigned.text : Otherwise.text, in);
}

Value negation(Writer& out, const Value& a) { return out.binary("sub", Writer::bitPattern(a, 0), a); }

Value doubledProduct(Writer& out, const Operation& operation, Operands in) {
    const std::string doubled = formatted("i{}", 2 * in[0].bits());
    return out.binary("mul", out.resize(in[0], doubled, takesSigned(operation)),
                      out.resize(in[1], doubled, takesSigned(operation)));
}

/// In LLVM a shift by the width or more is undefined.
template <bool IsLeft> Value shifted(Writer& out, const Operation& operation, Operands in) {
    const Value isShort = out.compare("ult", in[1], in[0].bits());
    const Value count =
        out.resize(out.select(isShort, in[1], Writer::bitPattern(in[1], in[0].bits() - 1)), in[0].element);
    if (!IsLeft && takesSigned(operation))
        return out.binary("ashr", in[0], count);
    return out.select(isShort, out.binary(IsLeft ? "shl" : "lshr", in[0], count), Writer::bitPattern(in[0], 0));
}

/// So are a division by 0 and that of the least number by -1.
template <bool IsRemainder> Value divided(Writer& out, const Operation& operation, Operands in) {
    const Value& a = in[0];
    const Value& b = in[1];
    const bool hasSign = takesSigned(operation);
    const Value isZero = out.compare("eq", b, 0);
    const Value isMinusOne = out.compare("eq", b, hasSign ? -1 : 0);
    const Value divisor = out.select(out.binary("or", isZero, isMinusOne), Writer::bitPattern(b, 1), b);
    Value quotient;
    // LLVM makes a division by a constant cheap. Processors divide doubles in vectors but no integers.
    if (a.lanes == 1 || !b.name.starts_with('%')) {
        quotient = out.binary(hasSign ? "sdiv" : "udiv", a, divisor);
    } else {
        const char* toDouble = hasSign ? "sitofp" : "uitofp";
        const Value ratio =
            out.binary("fdiv", out.convert(toDouble, a, "double"), out.convert(toDouble, divisor, "double"));
        quotient = out.convert(hasSign ? "fptosi" : "fptoui", ratio, a.element);
    }
    quotient = out.select(isMinusOne, negation(out, a), quotient);
    const Value result = IsRemainder ? out.binary("sub", a, out.binary("mul", quotient, b)) : quotient;
    return out.select(isZero, Writer::bitPattern(a, -1), result);
}

/// As widenSharedAddress().
Value widenedShared(Writer& out, const Operation&, Operands in) {
    const Value window = out.binary("and", out.binary("lshr", out.binary("sub", in[0], regionLowWord), 23), 0x1FF);
    const Value region = out.binary("shl", out.binary("add", window, 1), regionShift);
    const Value whole = out.binary("or", out.binary("or", region, std::int64_t{1} << (regionShift - 1)), in[0]);
    return out.select(out.compare("ult", in[0], std::int64_t{1} << 32), whole, in[0]);
}

Value fromInteger(Writer& out, const Operation& operation, Operands in) {
    return out.convert(takesSigned(operation) ? "sitofp" : "uitofp", in[0], elementOf(operation.types[0]));
}

/// It saturates. A float NaN gives 0, and a double NaN the least number.
Value truncatedToInt(Writer& out, const Value& a) {
    const Value zero = Writer::constant(a, 0);
    const Value fits = out.compare("olt", out.intrinsic("fabs", {a}), Writer::constant(a, 0x1p31));
    const Value whole = out.convert("fptosi", out.select(fits, a, zero), "i32");
    const Value isLow = out.compare(a.bits() == 64 ? "ult" : "olt", a, zero);
    const Value low = out.select(isLow, Writer::bitPattern(whole, INT32_MIN), Writer::bitPattern(whole, 0));
    return out.select(fits, whole, out.select(out.compare("ogt", a, zero), Writer::bitPattern(whole, INT32_MAX), low));
}

/// As floatMinimum() and floatMaximum(): a NaN loses to a number, and the bits of two zeros are joined.
template <Word Beats, Word Join> Value floatExtreme(Writer& out, const Operation&, Operands in) {
    const Value& a = in[0];
    const Value& b = in[1];
    const Value joined =
        out.reinterpret(out.binary(Join.text, out.reinterpret(a, "i32"), out.reinterpret(b, "i32")), "float");
    const Value takesSecond = out.binary("or", out.compare(Beats.text, b, a), out.compare("uno", a, a));
    return out.select(out.compare("oeq", a, b), joined, out.select(takesSecond, b, a));
}

Value reciprocal(Writer& out, const Operation&, Operands in) {
    return out.binary("fdiv", Writer::constant(in[0], 1), in[0]);
}

Value reciprocalRoot(Writer& out, const Operation& operation, Operands in) {
    const Value root = out.intrinsic("sqrt", {out.convert("fpext", in[0], "double")});
    return out.convert("fptrunc", reciprocal(out, operation, {root}), "float");
}

Value clampedToUnit(Writer& out, const Operation&, Operands in) {
    const Value one = Writer::constant(in[0], 1);
    const Value zero = Writer::constant(in[0], 0);
    return out.select(out.compare("ogt", in[0], zero), out.select(out.compare("olt", one, in[0]), one, in[0]), zero);
}

/// A short formula as a lambda, with `out`, `operation` and `in` at hand.
#define WRITING(expression)                                                                                            \
    []([[maybe_unused]] Writer& out, [[maybe_unused]] const Operation& operation, Operands in) { return expression; }

/// Of integers and predicates, with such a result.
const Formula onIntegers[] = {
    {"mov", WRITING(in[0]), Linearity::Copy},
    {"cvt", WRITING(out.resize(in[0], elementOf(operation.types[0]), takesSigned(operation))), Linearity::Copy},
    {"_shared", widenedShared, Linearity::Copy},
    {"_high", WRITING(out.resize(out.binary("lshr", in[0], 32), "i32"))},
    {"_pack", WRITING(out.binary("or", out.resize(in[0], "i64"), out.binary("shl", out.resize(in[1], "i64"), 32)))},
    {"selp", WRITING(out.select(in[2], in[0], in[1]))},
    {"add", plainBinary<"add">, Linearity::Sum},
    {"sub", plainBinary<"sub">, Linearity::Difference},
    {"neg", WRITING(negation(out, in[0])), Linearity::Negation},
    {"abs", WRITING(out.select(out.compare("slt", in[0], 0), negation(out, in[0]), in[0]))},
    {"mul.lo", plainBinary<"mul">, Linearity::Product},
    {"mad.lo", WRITING(out.binary("add", out.binary("mul", in[0], in[1]), in[2])), Linearity::ProductPlus},
    {"min", extreme<"smin", "umin">},
    {"max", extreme<"smax", "umax">},
    {"and", plainBinary<"and">},
    {"or", plainBinary<"or">},
    {"xor", plainBinary<"xor">},
    {"not", WRITING(out.binary("xor", in[0], -1))},
    {"shl", shifted<true>, Linearity::Shift},
    {"shr", shifted<false>},
    {"setp.eq", relation<"eq">},
    {"setp.ne", relation<"ne">},
    {"setp.lt", relation<"slt", "ult">},
    {"setp.le", relation<"sle", "ule">},
    {"setp.gt", relation<"sgt", "ugt">},
    {"setp.ge", relation<"sge", "uge">},
};

/// Of integers of 32 bits alone.
const Formula onWords[] = {
    {"mul.wide", doubledProduct, Linearity::Product},
    {"mad.wide", WRITING(out.binary("add", doubledProduct(out, operation, in), in[2])), Linearity::ProductPlus},
    {"mul.hi", WRITING(out.resize(out.binary("lshr", doubledProduct(out, operation, in), 32), "i32"))},
    {"div", divided<false>},
    {"rem", divided<true>},
};

constexpr Formula arithmetic(std::string_view name, Formula::Write write) {
    return {name, write, Linearity::None, true};
}

/// Of floats or doubles, with a result of the same type or a predicate.
const Formula onReals[] = {
    arithmetic("add", plainBinary<"fadd">),
    arithmetic("add.rn", plainBinary<"fadd">),
    arithmetic("sub", plainBinary<"fsub">),
    arithmetic("sub.rn", plainBinary<"fsub">),
    arithmetic("mul", plainBinary<"fmul">),
    arithmetic("mul.rn", plainBinary<"fmul">),
    arithmetic("fma.rn", plainIntrinsic<"fma">),
    arithmetic("div.rn", plainBinary<"fdiv">),
    arithmetic("rcp.rn", reciprocal),
    arithmetic("sqrt.rn", plainIntrinsic<"sqrt">),
    arithmetic("setp.eq", relation<"oeq">),
    arithmetic("setp.ne", relation<"one">),
    arithmetic("setp.lt", relation<"olt">),
    arithmetic("setp.le", relation<"ole">),
    arithmetic("setp.gt", relation<"ogt">),
    arithmetic("setp.ge", relation<"oge">),
    arithmetic("setp.equ", relation<"ueq">),
    arithmetic("setp.neu", relation<"une">),
    arithmetic("setp.ltu", relation<"ult">),
    arithmetic("setp.leu", relation<"ule">),
    arithmetic("setp.gtu", relation<"ugt">),
    arithmetic("setp.geu", relation<"uge">),
};

/// Of floats alone. A double NaN keeps its bits through these, which is left to the interpreter.
const Formula onFloats[] = {
    arithmetic("div.full", plainBinary<"fdiv">),
    arithmetic("rcp.approx", reciprocal),
    arithmetic("sqrt.approx", plainIntrinsic<"sqrt">),
    arithmetic("rsqrt.approx", reciprocalRoot),
    arithmetic("neg", WRITING(out.binary("fsub", Writer::constant(in[0], -0.0), in[0]))),
    arithmetic("abs", plainIntrinsic<"fabs">),
    arithmetic("min", floatExtreme<"olt", "or">),
    arithmetic("max", floatExtreme<"ogt", "and">),
    arithmetic("cvt.rni", plainIntrinsic<"nearbyint">),
    arithmetic("cvt.rmi", plainIntrinsic<"floor">),
    arithmetic("cvt.rzi", plainIntrinsic<"trunc">),
    arithmetic("cvt.sat", clampedToUnit),
};

const Formula toInt[] = {
    arithmetic("cvt.rzi", WRITING(truncatedToInt(out, in[0]))),
    arithmetic("cvt.rni", WRITING(truncatedToInt(out, out.intrinsic("nearbyint", in)))),
};
const Formula toReal[] = {{"cvt.rn", fromInteger}};
const Formula toDouble[] = {{"cvt", WRITING(out.convert("fpext", in[0], "double"))}};
const Formula toFloat[] = {{"cvt.rn", WRITING(out.convert("fptrunc", in[0], "float"))}};

#undef WRITING

/// "mul.wide" for "mul.wide.s32". A type that no formula takes stays in the name, which then matches none.
std::string nameWithoutTypes(std::string_view mnemonic) {
    std::string name;
    while (!mnemonic.empty()) {
        const std::string_view part = mnemonic.substr(0, mnemonic.find('.'));
        mnemonic.remove_prefix(std::min(part.size() + 1, mnemonic.size()));
        const bool isInteger =
            isOneOf(part.substr(0, 1), {"b", "s", "u"}) && isOneOf(part.substr(1), {"8", "16", "32", "64"});
        if (!isInteger && !isOneOf(part, {"pred", "f32", "f64"}))
            name += (name.empty() ? "" : ".") + std::string(part);
    }
    return name;
}

} // namespace

const Formula* formulaOf(const Operation& operation) {
    using enum ValueType;
    if (operation.types.size() < 2)
        return nullptr;
    const ValueType to = operation.types[0];
    const ValueType from = operation.types[1];
    const bool isOfReals = from == F32 || from == F64;
    const bool keepsType = to == from || to == Predicate;
    const std::pair<bool, std::span<const Formula>> tables[] = {
        {from < F16 && to < F16, onIntegers}, {(from == U32 || from == S32) && to < F16, onWords},
        {isOfReals && keepsType, onReals},    {from == F32 && keepsType, onFloats},
        {isOfReals && to == S32, toInt},      {from < F16 && (to == F32 || to == F64), toReal},
        {from == F32 && to == F64, toDouble}, {from == F64 && to == F32, toFloat}};
    const std::string name = nameWithoutTypes(operation.mnemonic);
    for (const auto& [applies, table] : tables) {
        if (const auto found = std::ranges::find(table, name, &Formula::name); applies && found != table.end())
            return &*found;
    }
    return nullptr;
}

std::string elementOf(ValueType type) {
    using enum ValueType;
    switch (type) {
    case Predicate: return "i1";
    case U8:
    case S8: return "i8";
    case U16:
    case S16: return "i16";
    case U64:
    case S64: return "i64";
    case F32: return "float";
    case F64: return "double";
    default: return "i32";
    }
}

bool isSigned(ValueType type) {
    using enum ValueType;
    return type == S8 || type == S16 || type == S32 || type == S64;
}

Value withCanonicalNans(Writer& out, const Value& bits) {
    const Value real = out.reinterpret(bits, "float");
    return out.select(out.compare("uno", real, real), Writer::bitPattern(bits, 0x7FFFFFFF), bits);
}

} // namespace kp::sim::jit
