// PTX ISA, "Comparison and Selection Instructions". The decoder adds a second predicate or a combining one itself.
#include "sim/instructions/arithmetic.h"

namespace kp::sim {

namespace {

template <class T> bool holds(T a, T b, Mode mode) {
    const auto how = static_cast<Comparison>(mode.variant);
    if constexpr (isSmallFloat<T>)
        return compared(how, widened(a, mode.flushes), widened(b, mode.flushes));
    else if constexpr (std::is_floating_point_v<T>)
        return mode.flushes ? compared(how, flushed(a), flushed(b)) : compared(how, a, b);
    else
        return compared(how, a, b);
}

/// lo, ls, hi and hs
template <class T> bool holdsUnsigned(T a, T b, Mode mode) {
    return compared(static_cast<Comparison>(mode.variant + 2), a, b);
}

/// True is 1.0 in a float, and all ones in an integer.
template <class Result, class T> Result truthOf(T a, T b, Mode mode) {
    if constexpr (isSmallFloat<Result>)
        return static_cast<Result>(FormatOf<Result>::narrow(holds(a, b, mode)));
    else
        return holds(a, b, mode) ? Result(std::is_integral_v<Result> ? -1 : 1) : 0;
}

template <class Pair, class Single> Pair pairTruth(Pair a, Pair b, Mode mode) {
    return pairwise<Pair>(truthOf<Single, Single>, mode, a, b);
}

template <class Pair, class Single> U32 pairMask(Pair a, Pair b, Mode mode) {
    const auto truths = static_cast<U32>(pairTruth<Pair, Single>(a, b, mode));
    return (truths >> 16 ? 0xFFFF0000 : 0) | (truths & 0xFFFF ? 0xFFFF : 0);
}

template <class T> std::string relations() {
    if (std::is_integral_v<T>)
        return ".#eq|ne|lt|le|gt|ge";
    const bool canFlush = std::is_same_v<T, float> || std::is_same_v<T, F16>;
    return std::string(".#eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan") + (canFlush ? ".ftz?" : "");
}

template <class T> void addComparisonRows(Rows& rows) {
    add<holds<T>>(rows, "setp" + relations<T>() + ".$");
    add<truthOf<U32, T>>(rows, "set" + relations<T>() + ".u32|s32.$");
    if constexpr (isSmallFloat<T>) {
        add<truthOf<T, T>>(rows, "set" + relations<T>() + (std::is_same_v<T, F16> ? ".f16.f16" : ".bf16.bf16"));
        add<truthOf<U16, T>>(rows, "set" + relations<T>() + ".u16|s16.$");
    } else {
        add<truthOf<float, T>>(rows, "set" + relations<T>() + ".f32.$");
    }
    if constexpr (std::is_unsigned_v<T>) {
        add<holds<T>>(rows, "setp.#eq|ne.b%");
        add<truthOf<U32, T>>(rows, "set.#eq|ne.u32|s32.b%");
        add<holdsUnsigned<T>>(rows, "setp.#lo|ls|hi|hs.$");
    }
}

template <class Pair, class Single> void addForPairs(Rows& rows) {
    add<pairTruth<Pair, Single>>(rows, "set" + relations<Single>() + ".$.$");
    add<pairMask<Pair, Single>>(rows, "set" + relations<Single>() + ".u32|s32.$");
}

template <class... Types> void addForEach(Rows& rows) { (addComparisonRows<Types>(rows), ...); }

} // namespace

void addComparisonRows(Rows& rows) {
    addForEach<U16, S16, U32, S32, U64, S64, F16, BF16, float, double>(rows);
    addForPairs<F16x2, F16>(rows);
    addForPairs<BF16x2, BF16>(rows);
}

} // namespace kp::sim
