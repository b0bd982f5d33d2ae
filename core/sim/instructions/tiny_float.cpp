// PTX ISA, cvt with the floats of 8 bits: e4m3 and e5m2. They always come in pairs.
#include "sim/instructions/arithmetic.h"

#include <algorithm>

namespace kp::sim {

namespace {

template <int FractionBits> struct TinyFloat {
    static constexpr int bias = (1 << (6 - FractionBits)) - 1;
    static constexpr U32 signBit = 0x80;
    static constexpr U32 nan = 0x7F;
    /// e4m3 has no infinity, and uses that exponent for numbers.
    static constexpr bool hasInfinity = FractionBits == 2;
    static constexpr U32 largest = hasInfinity ? 0x7B : 0x7E;

    static double widen(U32 bits) {
        const U32 magnitude = bits & nan;
        const int exponent = std::max<int>(magnitude >> FractionBits, 1);
        const double size = magnitude <= largest ? std::ldexp(magnitude - ((exponent - 1) << FractionBits),
                                                              exponent - bias - FractionBits)
                            : hasInfinity && magnitude == largest + 1 ? INFINITY
                                                                      : NAN;
        return bits & signBit ? -size : size;
    }

    /// To the nearest, and never beyond the largest.
    static U32 narrow(double value, Mode mode) {
        if (std::isnan(value))
            return nan;
        if (mode.rectifies && value <= 0)
            return 0;
        const double size = std::min(std::abs(value), widen(largest));
        const int exponent = std::max(std::ilogb(size), 1 - bias);
        // Rounding up can carry into the exponent, which is right.
        const auto steps = static_cast<U32>(std::nearbyint(std::ldexp(size, FractionBits - exponent)));
        return (std::signbit(value) ? signBit : 0) | (((exponent + bias - 1) << FractionBits) + steps);
    }
};

template <class Format> U16 fromFloats(float high, float low, Mode mode) {
    return static_cast<U16>(Format::narrow(high, mode) << 8 | Format::narrow(low, mode));
}

template <class Format> U16 fromHalves(F16x2 pair, Mode mode) {
    const auto bits = static_cast<U32>(pair);
    return fromFloats<Format>(Half::widen(bits >> 16), Half::widen(bits & 0xFFFF), mode);
}

template <class Format> F16x2 toHalves(U16 pair, Mode mode) {
    const auto half = [mode](U32 bits) -> U32 {
        const double value = Format::widen(bits);
        return Half::narrow(mode.rectifies && value <= 0 ? 0 : value);
    };
    return static_cast<F16x2>(half(pair >> 8) << 16 | half(pair & 0xFF));
}

template <class Format> void addFor(Rows& rows, const std::string& name) {
    add<fromFloats<Format>>(rows, "cvt.rn.satfinite.relu?." + name + ".f32");
    add<fromHalves<Format>>(rows, "cvt.rn.satfinite.relu?." + name + ".f16x2");
    add<toHalves<Format>>(rows, "cvt.rn.relu?.f16x2." + name);
}

} // namespace

void addTinyFloatRows(Rows& rows) {
    addFor<TinyFloat<3>>(rows, "e4m3x2");
    addFor<TinyFloat<2>>(rows, "e5m2x2");
}

} // namespace kp::sim
