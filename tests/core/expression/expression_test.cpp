#include "expression/expression.h"
#include "support/input_error.h"

#include <cmath>
#include <numeric>
#include <set>

namespace kp {
namespace {

/// Knows the value n = 10, the variable i, and a buffer `squares` of five ints.
class Expressions : public testing::Test, public ElementSource {
protected:
    static Expression parse(std::string_view text) {
        Expression::Scope scope{.allowsRandom = true};
        scope.value = [](std::string_view name) -> std::optional<Expression> {
            if (name == "n")
                return Expression(Number::of(std::int64_t{10}));
            return name == "i" ? std::optional(Expression::variable(0)) : std::nullopt;
        };
        scope.buffer = [](std::string_view, std::string_view) {
            return Expression::Subscripted{.elements = 5, .leaves = {{.scalar = Scalar::I32}}};
        };
        return Expression::parse(text, scope);
    }

    /// For i from 0.
    std::vector<double> column(std::string_view text, std::size_t cases, std::uint64_t seed = 0) {
        Variables variables{.columns = {{}}, .elements = this, .randomSeed = seed};
        std::iota(variables.columns[0].begin(), variables.columns[0].end(), 0);
        variables.randomCounters = variables.columns[0];
        const Expression expression = parse(text);
        std::vector<std::uint64_t> bits(cases);
        expression.evaluate(variables, bits);
        std::vector<double> values(cases);
        std::ranges::transform(bits, values.begin(),
                               [&](std::uint64_t b) { return Number{expression.kind(), b}.real(); });
        return values;
    }

    double value(std::string_view text) { return column(text, 1)[0]; }

private:
    const std::byte* element(int, std::int64_t index) override {
        return reinterpret_cast<std::byte*>(&m_squares[index]);
    }

    std::array<int, 5> m_squares{0, 1, 4, 9, 16};
};

// The C++ compiler is the reference.
#define EXPECT_AS_IN_C(...) EXPECT_EQ(value(#__VA_ARGS__), (__VA_ARGS__)) << #__VA_ARGS__

TEST_F(Expressions, MeanWhatTheyMeanInC) {
    constexpr std::int64_t n = 10;
    EXPECT_AS_IN_C((n + 3) / 4);
    EXPECT_AS_IN_C(-7 / 2);
    EXPECT_AS_IN_C(-7 % 3);
    EXPECT_AS_IN_C(4294967295 / 3);
    EXPECT_AS_IN_C(4294967294 % 4294967295);
    EXPECT_AS_IN_C(4294967295 / 65536);
    EXPECT_AS_IN_C(1000000000000000006 % 1000000007);
    EXPECT_AS_IN_C(7 / 2.0);
    EXPECT_AS_IN_C(n - 3 - 2 * 4);
    EXPECT_AS_IN_C(n << 36);
    EXPECT_AS_IN_C(-n >> 1);
    EXPECT_AS_IN_C(0xFF & ~n);
    EXPECT_AS_IN_C(010 + 0b11 + 1'000);
    EXPECT_AS_IN_C(n > 20 ? 1 : n > 5 ? 2.5 : 3);
    EXPECT_AS_IN_C((int)-2.9 + (unsigned char)300);
    EXPECT_AS_IN_C((float)0.1);
    EXPECT_AS_IN_C(0.1f);
    EXPECT_AS_IN_C(sizeof(unsigned long long) + sizeof(short));
    EXPECT_AS_IN_C(sin(M_PI / 4) + pow(2, 0.5));
    EXPECT_AS_IN_C(sqrtf(2));
}

TEST_F(Expressions, FollowThePrecedenceOfC) {
    EXPECT_EQ(value("1 << 2 + 1"), 8);
    EXPECT_EQ(value("1 | 2 ^ 3 & 6"), 1);
    EXPECT_EQ(value("1 || 0 && 0"), 1);
    EXPECT_EQ(value("2 < 3 == 1"), 1);
}

TEST_F(Expressions, IntegersKeepAll64Bits) {
    EXPECT_EQ(parse("(1 << 62) + 1").constant()->integer(), (std::int64_t{1} << 62) + 1);
    EXPECT_EQ(parse("max(9007199254740993, 1)").constant()->integer(), 9007199254740993);
}

TEST_F(Expressions, ReadVariablesAndBuffers) {
    EXPECT_THAT(column("squares[4 - i] + i", 3), testing::ElementsAre(16, 10, 6));
    EXPECT_THAT(column("sum(k, i + 1, squares[k])", 4), testing::ElementsAre(0, 1, 5, 14));
    EXPECT_EQ(value("sum(a, 3, sum(b, a, n))"), 30);
    EXPECT_FALSE(parse("n + i").constant());
}

TEST_F(Expressions, TheBranchNotTakenRaisesNoError) {
    EXPECT_THAT(column("i > 0 ? squares[i - 1] + 6 / i : -1", 3), testing::ElementsAre(-1, 6, 4));
    EXPECT_THAT(column("i != 0 && 4 % i == 0", 4), testing::ElementsAre(0, 1, 1, 0));
}

TEST_F(Expressions, RandomIsUniformAndDependsOnlyOnSeedAndIndex) {
    const std::vector<double> numbers = column("random()", 256, 1);
    EXPECT_THAT(numbers, testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1))));
    EXPECT_EQ(std::set(numbers.begin(), numbers.end()).size(), numbers.size());
    EXPECT_NEAR(std::accumulate(numbers.begin(), numbers.end(), 0.0) / 256, 0.5, 0.06);
    EXPECT_EQ(column("random()", 1, 1)[0], numbers[0]);
    EXPECT_NE(column("random()", 256, 2), numbers);
    EXPECT_NE(value("random() - random()"), 0);
}

TEST_F(Expressions, MistakesAreNamed) {
    const std::pair<std::string, const char*> mistakes[] = {
        {"", "is needed here"},
        {"m + 1", "no value named m"},
        {"(n + 1", "expected ')'"},
        {"n n", "expected an operator"},
        {"2.0 ^ 2", "pow(a, b)"},
        {"n / (n - 10)", "divides by zero"},
        {"1 << 64", "shifts by 64"},
        {"squares[5]", "has 5 elements"},
        {"squares[1][2]", "one flat index"},
        {"sine(1)", "no function named sine"},
        {"pow(2)", "takes 2 arguments"},
        {"99999999999999999999", "does not fit"},
        {"sum(k, 1 << 40, k)", "terms"},
        {std::string(100'000, '(') + "1", "levels deep"},
    };
    for (const auto& [text, words] : mistakes)
        EXPECT_THAT([&] { value(text); }, isRefusedWith(words)) << text.substr(0, 40);
}

} // namespace
} // namespace kp
