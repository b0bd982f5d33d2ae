#include "expression/expression.h"

#include "fuzzer.h"

#include <numeric>

namespace kp {

namespace {

constexpr std::int64_t elementCount = 64;

/// Each element holds its index, as an integer and as a tiny double.
class Elements final : public ElementSource {
public:
    const std::byte* element(int, std::int64_t index) override {
        require(index >= 0 && index < elementCount, "a subscript is in range");
        m_element = index;
        return reinterpret_cast<const std::byte*>(&m_element);
    }

private:
    std::int64_t m_element = 0;
};

std::optional<Expression> valueNamed(std::string_view name) {
    if (name == "i" || name == "x" || name == "y")
        return Expression::variable(name == "i" ? 0 : 1);
    if (name.size() == 1)
        return Expression(name < "m" ? Number::of(0.25) : Number::of(elementCount));
    return std::nullopt;
}

Expression::Subscripted bufferNamed(std::string_view name, std::string_view) {
    return {.elements = elementCount, .leaves = {{.scalar = name < "m" ? Scalar::F64 : Scalar::I32}}};
}

} // namespace

void fuzz(std::string_view bytes) {
    const Expression expression =
        Expression::parse(bytes, {.value = valueNamed, .buffer = bufferNamed, .allowsRandom = true});
    Elements elements;
    Variables variables{.columns = {{}, {-1, 0, INT64_MIN, INT64_MAX}}, .elements = &elements, .maxSumTerms = 100};
    std::iota(variables.columns[0].begin(), variables.columns[0].end(), 0);

    const Number first = expression.evaluate(variables);
    std::array<std::uint64_t, 4> bits{};
    expression.evaluate(variables, bits);
    require(bits[0] == first.bits || first.real() != first.real(), "a case has one value, alone and among others");
}

} // namespace kp
