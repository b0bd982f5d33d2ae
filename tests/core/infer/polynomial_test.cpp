#include "infer/formulas.h"
#include "infer/kernel/polynomial.h"
#include "support/property.h"

#include <gtest/gtest.h>

namespace kp {

namespace {

using infer::Polynomial;

Polynomial factorOf(const char* name) { return Polynomial::factor(name); }

/// With small whole coefficients, so that all arithmetic on them is exact.
Polynomial anyPolynomial(const std::vector<std::string>& names) {
    Polynomial sum;
    for (int terms = *rc::gen::inRange(0, 5); terms > 0; --terms) {
        Polynomial term = *rc::gen::resize(100, rc::gen::inRange(-4, 5));
        for (int factors = *rc::gen::resize(100, rc::gen::inRange(0, 3)); factors > 0; --factors)
            term = term * Polynomial::factor(*rc::gen::elementOf(names));
        sum = sum + term;
    }
    return sum;
}

TEST(Polynomials, FormARing) {
    expectAlways([] {
        const std::vector<std::string> names{"n", "m", "@i"};
        const Polynomial a = anyPolynomial(names), b = anyPolynomial(names), c = anyPolynomial(names);
        RC_ASSERT(a + b == b + a);
        RC_ASSERT(a * b == b * a);
        RC_ASSERT((a * b) * c == a * (b * c));
        RC_ASSERT(a * (b + c) == a * b + a * c);
        RC_ASSERT((a + b - b - a).isZero());
    });
}

TEST(Polynomials, TheirTextHasTheirValue) {
    expectAlways([] {
        const Polynomial a = anyPolynomial({"n", "m", "(n / 2)"}), b = anyPolynomial({"n", "m"});
        const std::vector<NamedExpr> values{{"n", std::to_string(*rc::gen::inRange(0, 50))}, {"m", "7"}};
        const auto valueOf = [&](const Polynomial& p) { return infer::evaluateWhole(p.text(), values).value(); };
        RC_ASSERT(valueOf(a - b) == valueOf(a) - valueOf(b));
        RC_ASSERT(valueOf(a * b) == valueOf(a) * valueOf(b));
    });
}

TEST(Polynomials, ComeApartAgain) {
    expectAlways([] {
        const Polynomial stride = anyPolynomial({"n", "m"}), offset = anyPolynomial({"n", "m"});
        const Polynomial index = stride * factorOf("@i") + offset;
        RC_ASSERT(index.coefficientOf("@i") == stride);
        RC_ASSERT(index - index.varyingPart() == offset);
        RC_ASSERT(index.varies() == !stride.isZero());
        RC_ASSERT((index * factorOf("n") * 2).dividedBy(factorOf("n") * 2).value() == index);
    });
}

TEST(Polynomials, ReadAsSizes) {
    const Polynomial n = factorOf("n"), radius = factorOf("radius");
    EXPECT_EQ((n - radius * 2 - 1).text(), "n - 2 * radius - 1");
    EXPECT_EQ((n * -0.25).text(), "-n / 4");
    EXPECT_EQ((n - radius + 1).leadingPart(), n);
    EXPECT_EQ((factorOf("(n / tile)") * factorOf("@i")).symbols(), (std::set<std::string>{"n", "tile"}));
    EXPECT_FALSE((n + 1).dividedBy(n));
    EXPECT_FALSE(n.dividedBy(0));
    EXPECT_EQ((n * 2).bareFactor(), "");
}

} // namespace

} // namespace kp
