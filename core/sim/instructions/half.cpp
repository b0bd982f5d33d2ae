// PTX ISA, "Half Precision Floating-Point Instructions", for half and bfloat16, alone and in pairs.
#include "sim/instructions/arithmetic.h"

namespace kp::sim {

namespace {

template <class T> T narrowed(double value, Mode mode) {
    if (mode.saturates)
        value = saturated(value);
    if (mode.flushes &&
        std::abs(FormatOf<T>::widen(FormatOf<T>::narrow(2 * value))) < std::ldexp(1.0, 2 - FormatOf<T>::bias))
        value = std::copysign(0.0, value); // See flushedResult().
    return static_cast<T>(FormatOf<T>::narrow(mode.rectifies && value <= 0 ? 0 : value));
}

/// a + b, with its last bit set where it is inexact. Rounding that again gives what rounding once would have.
double sumRoundedToOdd(double a, double b) {
    const double sum = a + b;
    const double share = sum - a;
    const double error = (a - (sum - share)) + (b - share);
    if (!std::isfinite(sum) || error == 0 || (toStored(sum) & 1))
        return sum;
    return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

template <class T> double smallInput(T a, Mode mode) { return widened(a, mode.flushes); }

template <class T> T smallSum(T a, T b, Mode mode) {
    return narrowed<T>(sumRoundedToOdd(smallInput(a, mode), smallInput(b, mode)), mode);
}
template <class T> T smallDifference(T a, T b, Mode mode) {
    return narrowed<T>(sumRoundedToOdd(smallInput(a, mode), -smallInput(b, mode)), mode);
}
template <class T> T smallProduct(T a, T b, Mode mode) {
    return narrowed<T>(smallInput(a, mode) * smallInput(b, mode), mode);
}
template <class T> T smallFused(T a, T b, T c, Mode mode) {
    return narrowed<T>(sumRoundedToOdd(smallInput(a, mode) * smallInput(b, mode), smallInput(c, mode)), mode);
}
template <class T> T smallNegated(T a, Mode mode) { return narrowed<T>(-smallInput(a, mode), mode); }
template <class T> T smallMagnitude(T a, Mode mode) { return narrowed<T>(std::abs(smallInput(a, mode)), mode); }
template <class T> T smallPower(T a, Mode mode) { return narrowed<T>(std::exp2(smallInput(a, mode)), mode); }
template <class T> T smallTangent(T a, Mode mode) { return narrowed<T>(std::tanh(smallInput(a, mode)), mode); }

template <class T, double (*Choose)(double, double)> T smallExtreme(T a, T b, Mode mode) {
    const double x = smallInput(a, mode);
    const double y = smallInput(b, mode);
    return narrowed<T>(mode.keepsNan && (std::isnan(x) || std::isnan(y)) ? NAN : Choose(x, y), mode);
}

template <class Pair, auto Function> Pair onOne(Pair a, Mode mode) { return pairwise<Pair>(Function, mode, a); }
template <class Pair, auto Function> Pair onTwo(Pair a, Pair b, Mode mode) {
    return pairwise<Pair>(Function, mode, a, b);
}
template <class Pair, auto Function> Pair onThree(Pair a, Pair b, Pair c, Mode mode) {
    return pairwise<Pair>(Function, mode, a, b, c);
}

template <class Pair, auto Function, class Single, class... Operands>
void addBoth(Rows& rows, const std::string& syntax, Single (*)(Operands...)) {
    add<Function>(rows, syntax);
    if constexpr (sizeof...(Operands) == 2)
        add<onOne<Pair, Function>>(rows, syntax);
    else if constexpr (sizeof...(Operands) == 3)
        add<onTwo<Pair, Function>>(rows, syntax);
    else
        add<onThree<Pair, Function>>(rows, syntax);
}

template <class Pair, auto Function> void addBoth(Rows& rows, const std::string& syntax) {
    addBoth<Pair, Function>(rows, syntax + ".$", Function);
}

template <class T, class Pair> void addFor(Rows& rows) {
    constexpr bool isHalf = std::is_same_v<T, F16>;
    const std::string flush = isHalf ? ".ftz?" : "";
    const std::string clamp = isHalf ? ".ftz?.sat?" : "";
    addBoth<Pair, smallSum<T>>(rows, "add.rn?" + clamp);
    addBoth<Pair, smallDifference<T>>(rows, "sub.rn?" + clamp);
    addBoth<Pair, smallProduct<T>>(rows, "mul.rn?" + clamp);
    addBoth<Pair, smallFused<T>>(rows, isHalf ? "fma.rn.ftz?.sat|relu?" : "fma.rn.relu?");
    addBoth<Pair, smallNegated<T>>(rows, "neg" + flush);
    addBoth<Pair, smallMagnitude<T>>(rows, "abs" + flush);
    addBoth<Pair, smallExtreme<T, floatMinimum<double>>>(rows, "min" + flush + ".NaN?");
    addBoth<Pair, smallExtreme<T, floatMaximum<double>>>(rows, "max" + flush + ".NaN?");
    addBoth<Pair, smallPower<T>>(rows, isHalf ? "ex2.approx" : "ex2.approx.ftz");
    addBoth<Pair, smallTangent<T>>(rows, "tanh.approx");
}

} // namespace

void addHalfRows(Rows& rows) {
    addFor<F16, F16x2>(rows);
    addFor<BF16, BF16x2>(rows);
}

} // namespace kp::sim
