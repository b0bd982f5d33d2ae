#include "inspect/tolerance.h"

#include "expression/rounding_error.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace kp {

double Tolerance::allowedAround(double expected) const {
    return std::max(least, relative * std::max(floor, std::abs(expected)));
}

void TypicalSize::add(double number) {
    if (number == 0 || !std::isfinite(number))
        return;
    m_sum += std::abs(number);
    ++m_count;
}

Tolerance defaultTolerance(Scalar precision, const TypicalSize& size, double terms) {
    // A few large values must not excuse the small ones, so the floor never rises above 1.
    const double floor = std::min(1.0, size.value());
    const double ofLongSum = roundingsOfSum * unitRoundoff(precision) * std::sqrt(terms);
    // `least` is a step between subnormal numbers or, since a GPU may flush those to zero, the smallest normal one.
    // Long sums of the 16-bit types are mostly kept in a float, and so get no more room.
    switch (precision) {
    case Scalar::F16: return {4e-3, floor, 0x1p-24};
    case Scalar::BF16: return {3e-2, floor, FLT_MIN};
    case Scalar::F32: return {std::max(1e-5, ofLongSum), floor, FLT_MIN};
    case Scalar::F64: return {std::max(1e-10, ofLongSum), floor, DBL_MIN};
    default: return {};
    }
}

} // namespace kp
