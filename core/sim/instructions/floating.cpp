// PTX ISA, "Floating-Point Instructions". The processor's rounding is set to the instruction's around each call.
#include "sim/instructions/arithmetic.h"

namespace kp::sim {

namespace {

template <class T> T input(T value, Mode mode) { return mode.flushes ? flushed(value) : value; }
template <class T> T output(T value, Mode mode) {
    return mode.saturates ? saturated(input(value, mode)) : canonical(input(value, mode));
}

template <class T> T output(T value, T doubled, Mode mode) {
    return output(mode.flushes ? flushedResult(value, doubled) : value, mode);
}

template <class T> T floatSum(T a, T b, Mode mode) { return output(input(a, mode) + input(b, mode), mode); }
template <class T> T floatDifference(T a, T b, Mode mode) { return output(input(a, mode) - input(b, mode), mode); }
template <class T> T floatProduct(T a, T b, Mode mode) {
    return output(input(a, mode) * input(b, mode), 2 * input(a, mode) * input(b, mode), mode);
}
template <class T> T floatQuotient(T a, T b, Mode mode) {
    return output(input(a, mode) / input(b, mode), 2 * input(a, mode) / input(b, mode), mode);
}
template <class T> T fused(T a, T b, T c, Mode mode) {
    a = input(a, mode);
    b = input(b, mode);
    c = input(c, mode);
    const T result = std::fma(a, b, c);
    return output(result, mode.flushes ? std::fma(2 * a, b, 2 * c) : result, mode);
}
template <class T> T reciprocal(T a, Mode mode) { return floatQuotient(T(1), a, mode); }
template <class T> T root(T a, Mode mode) { return output(std::sqrt(input(a, mode)), mode); }
template <class T> T floatNegated(T a, Mode mode) { return output(unlessNan(a, -a), mode); }
template <class T> T floatMagnitude(T a, Mode mode) { return output(unlessNan(a, std::abs(a)), mode); }
template <class T> T withSignOf(T sign, T value) { return std::copysign(value, sign); }

template <class T, T (*Choose)(T, T)> T extreme(T a, T b, Mode mode) {
    if (mode.keepsNan && (std::isnan(a) || std::isnan(b)))
        return canonical(a + b);
    return Choose(input(a, mode), input(b, mode));
}

template <float (*Choose)(float, float)> float extremeMagnitude(float a, float b, Mode mode) {
    const float chosen = extreme<float, Choose>(std::abs(a), std::abs(b), mode);
    return canonical(std::signbit(a) != std::signbit(b) ? -chosen : chosen);
}

template <class T> bool hasProperty(T a, Mode mode) {
    const bool properties[] = {std::isfinite(a),
                               std::isinf(a),
                               !std::isnan(a),
                               std::isnan(a),
                               std::isnormal(a) || a == 0,
                               std::fpclassify(a) == FP_SUBNORMAL};
    return properties[mode.variant];
}

// The approximate instructions give the rounded true value here, which is within the manual's bounds.
float approximateQuotient(float a, float b, Mode mode) {
    const bool reciprocalUnderflows = std::abs(b) > 0x1p126F && std::isfinite(b);
    return reciprocalUnderflows ? floatProduct(a, std::copysign(0.0F, b), mode) : floatQuotient(a, b, mode);
}

template <class T> T inverseRoot(T a, Mode mode) {
    return output(static_cast<T>(1 / std::sqrt(double{input(a, mode)})), mode);
}
float sine(float a, Mode) { return canonical(std::sin(flushed(a))); }
float cosine(float a, Mode) { return canonical(std::cos(a)); }
float logarithm(float a, Mode mode) { return output(std::log2(input(a, mode)), mode); }
float power(float a, Mode mode) { return output(std::exp2(input(a, mode)), mode); }
float hyperbolicTangent(float a) { return canonical(std::tanh(a)); }

/// These two look at a double's high word alone, and give one.
template <double (*Function)(double, Mode)> double onHighWord(double a, Mode mode) {
    constexpr U64 high = ~U64{0} << 32;
    const double result = Function(fromStored<double>(toStored(a) & high), mode);
    return fromStored<double>(std::isnan(result) ? high >> 1 & high : toStored(result) & high);
}

template <class T> void addFloatRows(Rows& rows) {
    const std::string flush = sizeof(T) == 4 ? ".ftz?" : "";
    const std::string clamp = sizeof(T) == 4 ? ".ftz?.sat?.$" : ".$";
    add<floatSum<T>>(rows, "add.rn|rz|rm|rp?" + clamp);
    add<floatDifference<T>>(rows, "sub.rn|rz|rm|rp?" + clamp);
    add<floatProduct<T>>(rows, "mul.rn|rz|rm|rp?" + clamp);
    add<fused<T>>(rows, "fma.rn|rz|rm|rp" + clamp);
    add<fused<T>>(rows, "mad.rn|rz|rm|rp" + clamp);
    add<floatQuotient<T>>(rows, "div.rn|rz|rm|rp" + flush + ".$");
    add<reciprocal<T>>(rows, "rcp.rn|rz|rm|rp" + flush + ".$");
    add<root<T>>(rows, "sqrt.rn|rz|rm|rp" + flush + ".$");
    add<inverseRoot<T>>(rows, "rsqrt.approx" + flush + ".$");
    add<floatNegated<T>>(rows, "neg" + flush + ".$");
    add<floatMagnitude<T>>(rows, "abs" + flush + ".$");
    add<extreme<T, floatMinimum<T>>>(rows, sizeof(T) == 4 ? "min.ftz?.NaN?.$" : "min.$");
    add<extreme<T, floatMaximum<T>>>(rows, sizeof(T) == 4 ? "max.ftz?.NaN?.$" : "max.$");
    add<withSignOf<T>>(rows, "copysign.$");
    add<hasProperty<T>>(rows, "testp.#finite|infinite|number|notanumber|normal|subnormal.$");
}

} // namespace

void addFloatRows(Rows& rows) {
    addFloatRows<float>(rows);
    addFloatRows<double>(rows);
    add<extremeMagnitude<floatMinimum<float>>>(rows, "min.ftz?.NaN?.xorsign.abs.f32");
    add<extremeMagnitude<floatMaximum<float>>>(rows, "max.ftz?.NaN?.xorsign.abs.f32");
    add<approximateQuotient>(rows, "div.approx.ftz?.f32");
    add<floatQuotient<float>>(rows, "div.full.ftz?.f32");
    add<reciprocal<float>>(rows, "rcp.approx.ftz?.f32");
    add<root<float>>(rows, "sqrt.approx.ftz?.f32");
    add<sine>(rows, "sin.approx.ftz?.f32");
    add<cosine>(rows, "cos.approx.ftz?.f32");
    add<logarithm>(rows, "lg2.approx.ftz?.f32");
    add<power>(rows, "ex2.approx.ftz?.f32");
    add<hyperbolicTangent>(rows, "tanh.approx.f32");
    add<onHighWord<reciprocal<double>>>(rows, "rcp.approx.ftz.f64");
    add<onHighWord<inverseRoot<double>>>(rows, "rsqrt.approx.ftz.f64");
}

} // namespace kp::sim
