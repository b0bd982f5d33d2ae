// Several small integers in one word: dot products, 16-bit pairs, and PTX ISA, "SIMD Video Instructions".
#include "sim/instructions/arithmetic.h"

#include <algorithm>

namespace kp::sim {

namespace {

/// Part number `place` of a word, extended as the word's type says.
template <int Bits, class T> S32 partOf(T word, int place) {
    return static_cast<S32>(T(word << (32 - Bits * (place + 1))) >> (32 - Bits));
}

template <class A, class B> U32 dotOfFour(A a, B b, U32 c) {
    for (int place = 0; place < 4; ++place)
        c += partOf<8>(a, place) * partOf<8>(b, place);
    return c;
}

template <class A, class B> U32 dotOfTwo(A a, B b, U32 c, Mode mode) {
    for (int place = 0; place < 2; ++place)
        c += partOf<16>(a, place) * partOf<8>(b, place + 2 * mode.variant);
    return c;
}

template <class T, S32 (*Combine)(S32, S32)> T onPairs(T a, T b, Mode mode) {
    const auto half = [&](int place) {
        const S32 result = Combine(partOf<16>(a, place), partOf<16>(b, place));
        return static_cast<U32>(mode.rectifies ? std::max(result, 0) : result) << 16 >> (16 - 16 * place);
    };
    return half(0) | half(1);
}

S32 average(S32 a, S32 b) { return (a + b + (a + b >= 0)) >> 1; }
S32 distance(S32 a, S32 b) { return std::abs(a - b); }

/// With .add, the parts' results are added to c.
template <int Bits> U32 merged(U32 c, bool accumulates, auto resultOf) {
    U32 result = accumulates ? c : 0;
    for (int place = 0; place < 32 / Bits; ++place)
        result += accumulates ? resultOf(place) : (resultOf(place) & ((1U << Bits) - 1)) << Bits * place;
    return result;
}

template <int Bits, class T, S32 (*Combine)(S32, S32)> U32 video(T a, T b, U32 c, Mode mode) {
    constexpr S32 lowest = std::is_signed_v<T> ? -(1 << (Bits - 1)) : 0;
    return merged<Bits>(c, mode.variant == 2, [&](int place) {
        const S32 result = Combine(partOf<Bits>(a, place), partOf<Bits>(b, place));
        return static_cast<U32>(mode.saturates ? std::clamp(result, lowest, lowest + (1 << Bits) - 1) : result);
    });
}

template <int Bits, class T, bool Accumulates> U32 videoComparison(T a, T b, U32 c, Mode mode) {
    return merged<Bits>(c, Accumulates, [&](int place) {
        return U32{compared(static_cast<Comparison>(mode.variant), partOf<Bits>(a, place), partOf<Bits>(b, place))};
    });
}

template <int Bits, class T> void addVideo(Rows& rows) {
    const std::string parts = std::to_string(32 / Bits);
    const std::string rest = parts + ".$.$.$.#sat|add?";
    add<video<Bits, T, sum<S32>>>(rows, "vadd" + rest);
    add<video<Bits, T, difference<S32>>>(rows, "vsub" + rest);
    add<video<Bits, T, average>>(rows, "vavrg" + rest);
    add<video<Bits, T, distance>>(rows, "vabsdiff" + rest);
    add<video<Bits, T, lesser<S32>>>(rows, "vmin" + rest);
    add<video<Bits, T, greater<S32>>>(rows, "vmax" + rest);
    add<videoComparison<Bits, T, false>>(rows, "vset" + parts + ".$.$.#eq|ne|lt|le|gt|ge");
    add<videoComparison<Bits, T, true>>(rows, "vset" + parts + ".$.$.#eq|ne|lt|le|gt|ge.add");
}

template <class T> void addPackedRows(Rows& rows) {
    add<dotOfFour<T, U32>>(rows, "dp4a.$.u32");
    add<dotOfFour<T, S32>>(rows, "dp4a.$.s32");
    add<dotOfTwo<T, U32>>(rows, "dp2a.#lo|hi.$.u32");
    add<dotOfTwo<T, S32>>(rows, "dp2a.#lo|hi.$.s32");
    add<onPairs<T, sum<S32>>>(rows, std::is_signed_v<T> ? "add.s16x2" : "add.u16x2");
    add<onPairs<T, lesser<S32>>>(rows, std::is_signed_v<T> ? "min.relu?.s16x2" : "min.u16x2");
    add<onPairs<T, greater<S32>>>(rows, std::is_signed_v<T> ? "max.relu?.s16x2" : "max.u16x2");
    addVideo<8, T>(rows);
    addVideo<16, T>(rows);
}

} // namespace

void addPackedIntegerRows(Rows& rows) {
    addPackedRows<U32>(rows);
    addPackedRows<S32>(rows);
}

} // namespace kp::sim
