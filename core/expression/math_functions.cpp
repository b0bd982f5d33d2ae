#include "expression/expression_node.h"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>

namespace kp {

// clang-format off
#define UNARY(f) {#f, 1, [](double a, double, double) -> double { return std::f(a); }}
#define BINARY(f) {#f, 2, [](double a, double b, double) -> double { return std::f(a, b); }}
#define INTEGRAL(f) {#f, 1, [](double a, double, double) -> double { return static_cast<double>(std::f(a)); }, true}
#define REAL(name) {#name, Number::of(static_cast<double>(name))}
#define INTEGER(name) {#name, Number::of(std::int64_t{name})}

const MathFunction* findMathFunction(std::string_view name) {
    static constexpr MathFunction functions[] = {
        UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), BINARY(atan2),
        UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
        UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(logb),
        UNARY(sqrt), UNARY(cbrt), BINARY(pow), BINARY(hypot), UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma),
        UNARY(floor), UNARY(ceil), UNARY(round), UNARY(trunc), UNARY(rint), UNARY(nearbyint), UNARY(fabs),
        BINARY(fmod), BINARY(remainder), BINARY(fmin), BINARY(fmax), BINARY(fdim), BINARY(copysign), BINARY(nextafter),
        INTEGRAL(lround), INTEGRAL(llround), INTEGRAL(lrint), INTEGRAL(llrint), INTEGRAL(ilogb),
        INTEGRAL(isnan), INTEGRAL(isinf), INTEGRAL(isfinite), INTEGRAL(signbit),
        {"exp10", 1, [](double a, double, double) { return std::pow(10.0, a); }},
        {"rsqrt", 1, [](double a, double, double) { return 1 / std::sqrt(a); }},
        {"ldexp", 2, [](double a, double b, double) { return std::scalbln(a, Number::of(b).integer()); }},
        {"scalbn", 2, [](double a, double b, double) { return std::scalbln(a, Number::of(b).integer()); }},
        {"fma", 3, [](double a, double b, double c) { return std::fma(a, b, c); }},
    };
    const auto* found = std::ranges::find(functions, name, &MathFunction::name);
    return found == std::end(functions) ? nullptr : found;
}

std::optional<Number> findMathConstant(std::string_view name) {
    static const std::pair<std::string_view, Number> constants[] = {
        REAL(M_PI), REAL(M_PI_2), REAL(M_PI_4), REAL(M_1_PI), REAL(M_2_PI), REAL(M_2_SQRTPI), REAL(M_E),
        REAL(M_LN2), REAL(M_LN10), REAL(M_LOG2E), REAL(M_LOG10E), REAL(M_SQRT2), REAL(M_SQRT1_2),
        REAL(INFINITY), REAL(HUGE_VAL), REAL(NAN), REAL(FLT_MAX), REAL(FLT_MIN), REAL(FLT_EPSILON),
        REAL(DBL_MAX), REAL(DBL_MIN), REAL(DBL_EPSILON),
        INTEGER(INT_MAX), INTEGER(INT_MIN), INTEGER(UINT_MAX), INTEGER(SHRT_MAX), INTEGER(SHRT_MIN),
        INTEGER(USHRT_MAX), INTEGER(UCHAR_MAX), INTEGER(LLONG_MAX), INTEGER(LLONG_MIN), INTEGER(RAND_MAX),
        INTEGER(true), INTEGER(false), {"ULLONG_MAX", {Number::Kind::Unsigned, ULLONG_MAX}},
    };
    for (const auto& [candidate, value] : constants) {
        if (candidate == name)
            return value;
    }
    return std::nullopt;
}
// clang-format on

} // namespace kp
