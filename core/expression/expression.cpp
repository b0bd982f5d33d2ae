#include "expression/expression_meter.h"
#include "expression/expression_node.h"
#include "model/finding.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kp {

namespace {

using Op = ExpressionNode::Op;
using Kind = Number::Kind;
using Bits = std::array<std::uint64_t, Variables::width>;
using Flags = std::array<std::uint8_t, Variables::width>;

/// The finaliser of SplitMix64. Playgrounds rely on random() giving the same numbers in every release.
constexpr std::uint64_t scramble(std::uint64_t x) {
    x += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

/// Does the usual integer division or remainder, such as `i % 1000`, by multiplying, which is several times as fast.
/// That is exact for numbers of 32 bits (Lemire, Kaser and Kurz, 2019). False for any other node or numbers.
bool divideByConstant(const ExpressionNode& node, std::span<std::uint64_t> numbers) {
    const std::uint64_t divisor = node.operands[1]->bits;
    const bool dividesIntegers = (node.op == Op::Divide || node.op == Op::Remainder) && node.kind != Kind::Real;
    if (!dividesIntegers || node.operands[1]->op != Op::Constant || divisor < 2 ||
        std::accumulate(numbers.begin(), numbers.end(), divisor, std::bit_or()) > UINT32_MAX)
        return false;
    const __uint128_t reciprocal = UINT64_MAX / divisor + 1;
    const bool isRemainder = node.op == Op::Remainder;
    for (std::uint64_t& number : numbers) {
        const auto quotient = static_cast<std::uint64_t>(reciprocal * number >> 64);
        number = isRemainder ? number - quotient * divisor : quotient;
    }
    return true;
}

class Evaluator {
public:
    Evaluator(const Variables& variables, int cases) : m_variables(variables), m_cases(cases) {}

    void evaluate(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        switch (node.op) {
        case Op::Constant: std::fill_n(out, m_cases, node.bits); break;
        case Op::Variable: std::copy_n(m_variables.columns.at(node.bits).begin(), m_cases, out); break;
        case Op::SumIndex:
            std::fill_n(out, m_cases, std::ranges::find(m_sums, node.bits, &SumState::identity)->index);
            break;
        case Op::Element: element(node, wanted, out); break;
        case Op::Random: random(node, out); break;
        case Op::Sum: sum(node, wanted, out); break;
        case Op::Choose: choose(node, wanted, out); break;
        case Op::Cast: cast(node, wanted, out); break;
        case Op::Call: call(node, wanted, out); break;
        default: binary(node, wanted, out);
        }
    }

private:
    struct SumState {
        std::uint64_t identity;
        std::int64_t index;
    };

    void element(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        const Expression::Subscripted& target = node.subscripted;
        evaluate(*node.operands[0], wanted, out);
        for (int k = 0; k < m_cases; ++k) {
            if (!wanted[k])
                continue;
            const auto index = static_cast<std::int64_t>(out[k]);
            if (index < 0 || index >= target.elements)
                throw InputError(
                    formatted("it reads {0}[{1}], but {0} has {2} elements", node.name, index, target.elements));
            const std::size_t component = target.componentSlot ? m_variables.columns.at(*target.componentSlot)[k] : 0;
            if (component >= target.leaves.size())
                throw InputError(formatted("the elements of {} have no component {}", node.name, component));
            out[k] = loadLeaf(target.leaves[component], m_variables.elements->element(target.buffer, index)).bits;
        }
    }

    void random(const ExpressionNode& node, std::uint64_t* out) const {
        std::uint64_t stream = scramble(scramble(m_variables.randomSeed) + node.bits);
        for (const SumState& state : m_sums)
            stream = scramble(stream + state.index);
        for (int k = 0; k < m_cases; ++k) {
            const double uniform =
                static_cast<double>(scramble(stream ^ scramble(m_variables.randomCounters[k])) >> 11) * 0x1p-53;
            out[k] = Number::of(std::min(uniform, 1 - 0x1p-24)).bits; // Below 1 as a float too.
        }
    }

    void sum(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        Bits counts;
        Bits terms;
        Flags going;
        evaluate(*node.operands[0], wanted, counts.data());
        std::int64_t longest = 0;
        for (int k = 0; k < m_cases; ++k)
            longest = std::max(longest, wanted[k] ? static_cast<std::int64_t>(counts[k]) : 0);
        const std::int64_t maxTerms = m_variables.maxSumTerms;
        m_terms += std::min(longest, maxTerms + 1);
        if (m_terms > maxTerms)
            throw InputError(formatted("its sums have more than {} terms", maxTerms));
        std::fill_n(out, m_cases, 0);
        m_sums.push_back({node.bits, 0});
        for (std::int64_t index = 0; index < longest; ++index) {
            ExpressionMeter::count(node.operands[1]->weight * m_cases);
            m_sums.back().index = index;
            for (int k = 0; k < m_cases; ++k)
                going[k] = wanted[k] && index < static_cast<std::int64_t>(counts[k]);
            evaluate(*node.operands[1], going.data(), terms.data());
            for (int k = 0; k < m_cases; ++k) {
                if (going[k] && node.kind == Kind::Real)
                    out[k] = Number::of(std::bit_cast<double>(out[k]) + std::bit_cast<double>(terms[k])).bits;
                else if (going[k])
                    out[k] += terms[k];
            }
        }
        m_sums.pop_back();
    }

    void choose(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        Bits tests;
        Bits values;
        Flags taken;
        evaluate(*node.operands[0], wanted, tests.data());
        std::fill_n(out, m_cases, 0);
        for (const bool side : {true, false}) {
            for (int k = 0; k < m_cases; ++k)
                taken[k] = wanted[k] && (tests[k] != 0) == side;
            if (std::count(taken.begin(), taken.begin() + m_cases, 0) == m_cases)
                continue;
            evaluate(*node.operands[side ? 1 : 2], taken.data(), values.data());
            for (int k = 0; k < m_cases; ++k)
                out[k] = taken[k] ? values[k] : out[k];
        }
    }

    void cast(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        const Kind from = node.operands[0]->kind;
        evaluate(*node.operands[0], wanted, out);
        const std::span values(out, m_cases);
        if (node.target == Scalar::F64) {
            for (std::uint64_t& value : values)
                value = Number::of(Number{from, value}.real()).bits;
        } else if (node.target == Scalar::Bool) {
            for (std::uint64_t& value : values)
                value = Number{from, value}.real() != 0;
        } else {
            convertAsStored({.scalar = node.target}, from, values);
        }
    }

    void call(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        std::vector<std::uint64_t> arguments(3 * m_cases);
        for (std::size_t place = 0; place < node.operands.size(); ++place)
            evaluate(*node.operands[place], wanted, &arguments[place * m_cases]);
        for (int k = 0; k < m_cases; ++k) {
            const auto argument = [&](int place) { return std::bit_cast<double>(arguments[place * m_cases + k]); };
            out[k] = wanted[k] ? Number::of(node.function->compute(argument(0), argument(1), argument(2))).bits : 0;
        }
    }

    void binary(const ExpressionNode& node, const std::uint8_t* wanted, std::uint64_t* out) {
        Bits right;
        evaluate(*node.operands[0], wanted, out);
        if (divideByConstant(node, {out, static_cast<std::size_t>(m_cases)}))
            return;
        evaluate(*node.operands[1], wanted, right.data());
        switch (node.operands[0]->kind) {
        case Kind::Signed: combine<std::int64_t>(node.op, wanted, out, right); break;
        case Kind::Unsigned: combine<std::uint64_t>(node.op, wanted, out, right); break;
        case Kind::Real: combine<double>(node.op, wanted, out, right); break;
        }
    }

    template <class T> void combine(Op op, const std::uint8_t* wanted, std::uint64_t* left, const Bits& right) const {
        using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
        const auto each = [&]<class Operand>(Operand, auto operation) {
            for (int k = 0; k < m_cases; ++k) {
                const auto result = operation(std::bit_cast<Operand>(left[k]), std::bit_cast<Operand>(right[k]));
                if constexpr (sizeof result == 8)
                    left[k] = std::bit_cast<std::uint64_t>(result);
                else
                    left[k] = result;
            }
        };
        if constexpr (std::is_integral_v<T>) {
            for (int k = 0; k < m_cases && op >= Op::Divide && op <= Op::ShiftRight; ++k) {
                if (wanted[k] && op <= Op::Remainder && right[k] == 0)
                    throw InputError("it divides by zero");
                if (wanted[k] && op >= Op::ShiftLeft && right[k] > 63)
                    throw InputError(formatted("it shifts by {} bits; 0 to 63 are possible", static_cast<T>(right[k])));
            }
            // The processor traps on a divisor of 0, which unwanted cases may hold, and on INT64_MIN / -1.
            const auto traps = [](T divisor) { return divisor == 0 || (std::is_signed_v<T> && divisor == T(-1)); };
            switch (op) {
            case Op::Divide: return each(T{}, [&](T a, T b) { return traps(b) ? T(-Wrapping(a)) : a / b; });
            case Op::Remainder: return each(T{}, [&](T a, T b) { return traps(b) ? 0 : a % b; });
            case Op::ShiftLeft: return each(T{}, [](T a, T b) { return a << (b & 63); });
            case Op::ShiftRight: return each(T{}, [](T a, T b) { return a >> (b & 63); });
            case Op::And: return each(T{}, std::bit_and());
            case Op::Or: return each(T{}, std::bit_or());
            case Op::Xor: return each(T{}, std::bit_xor());
            default: break;
            }
        }
        switch (op) {
        case Op::Add: return each(Wrapping{}, std::plus());
        case Op::Subtract: return each(Wrapping{}, std::minus());
        case Op::Multiply: return each(Wrapping{}, std::multiplies());
        case Op::Divide: return each(0.0, std::divides());
        case Op::Less: return each(T{}, std::less());
        case Op::LessOrEqual: return each(T{}, std::less_equal());
        case Op::Equal: return each(T{}, std::equal_to());
        case Op::NotEqual: return each(T{}, std::not_equal_to());
        case Op::Minimum: return each(T{}, [](T a, T b) { return b < a || std::isnan(a) ? b : a; });
        default: return each(T{}, [](T a, T b) { return b > a || std::isnan(a) ? b : a; });
        }
    }

    const Variables& m_variables;
    int m_cases;
    std::vector<SumState> m_sums;
    std::int64_t m_terms = 0;
};

template <class Visit> void walk(const ExpressionNode& node, const Visit& visit) {
    visit(node);
    for (const auto& operand : node.operands)
        walk(*operand, visit);
}

} // namespace

Expression::Expression(Number constant)
    : m_root(std::make_shared<ExpressionNode>(ExpressionNode{.kind = constant.kind, .bits = constant.bits})) {}

Expression Expression::variable(int slot) {
    return Expression(
        std::make_shared<ExpressionNode>(ExpressionNode{.op = Op::Variable, .bits = static_cast<unsigned>(slot)}));
}

Number::Kind Expression::kind() const { return m_root->kind; }

std::optional<Number> Expression::constant() const {
    ExpressionMeter::count(m_root->weight);
    bool varies = false;
    walk(*m_root, [&](const ExpressionNode& node) {
        varies |= node.op == Op::Variable || node.op == Op::Element || node.op == Op::Random;
    });
    return varies ? std::nullopt
                  : std::optional(evaluate({.maxSumTerms = 1 << 18})); // Quick: the window asks at each keystroke.
}

bool Expression::usesVariable(int slot) const {
    bool uses = false;
    walk(*m_root, [&](const ExpressionNode& node) {
        uses |= node.op == Op::Variable && node.bits == static_cast<unsigned>(slot);
    });
    return uses;
}

std::vector<int> Expression::buffersRead() const {
    std::vector<int> buffers;
    walk(*m_root, [&](const ExpressionNode& node) {
        if (node.op == Op::Element)
            buffers.push_back(node.subscripted.buffer);
    });
    return buffers;
}

Number Expression::evaluate(const Variables& variables) const {
    Number result{kind(), m_root->bits};
    if (m_root->op != Op::Constant)
        evaluate(variables, {&result.bits, 1});
    return result;
}

void Expression::evaluate(const Variables& variables, std::span<std::uint64_t> bits, const std::uint8_t* wanted) const {
    Flags all;
    all.fill(1);
    Evaluator(variables, static_cast<int>(bits.size())).evaluate(*m_root, wanted ? wanted : all.data(), bits.data());
}

} // namespace kp
