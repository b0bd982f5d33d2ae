#include "infer/kernel/reach.h"

#include "infer/formulas.h"
#include "platform/format.h"

#include <algorithm>
#include <ranges>

namespace kp::infer {

namespace {

constexpr int mostReachSteps = 400;
constexpr std::size_t mostReaches = 16;

/// Whether nothing is added in it. Symbols are taken to be positive.
bool isNegative(const Polynomial& stride) { return stride.leadingPart().isZero() && stride.constantTerm() <= 0; }

/// What the limit's left side is multiplied by in the index, if the index holds all of it.
std::optional<Polynomial> multiplierOf(const Limit& limit, const Polynomial& index) {
    const std::set<std::string> factors = limit.varying.factors();
    if (isNegative(limit.varying) || isNegative(limit.bound))
        return std::nullopt;
    for (const std::string& name : factors) {
        const std::optional<Polynomial> ratio =
            isVaryingFactor(name) ? index.coefficientOf(name).dividedBy(limit.varying.coefficientOf(name))
                                  : std::nullopt;
        if (!ratio || ratio->varies() || isNegative(*ratio))
            continue;
        const std::set<std::string> left = (index - *ratio * limit.varying).factors();
        if (std::ranges::none_of(factors,
                                 [&](const std::string& own) { return isVaryingFactor(own) && left.contains(own); }))
            return ratio;
    }
    return std::nullopt;
}

/// A test of a flat index says less than those of its row and column, which also tell how long a row is.
bool isRefinedBy(const Limit& flat, const Limits& limits) {
    const auto spans = [&](int axis) { return !flat.varying.coefficientOf(blockFactor(axis)).isZero(); };
    return spans(0) && spans(1) && std::ranges::any_of(limits, [&](const Limit& finer) {
               return finer.varying.terms().size() < flat.varying.terms().size() &&
                      finer.varying.factors().contains(blockFactor(1)) && multiplierOf(finer, flat.varying);
           });
}

/// `i <= n` is taken for an off-by-one error. But in `i >= 1 && i <= n`, and in `i + 1 <= n`, it may well be meant, for
/// an array with a border of further cells.
bool mayMeanBorder(const Limit& upper, const Limits& limits) {
    const auto startsAboveZero = [&](const Limit& lower) {
        return lower.varying == upper.varying * -1 && lower.bound.constantTerm() < 1;
    };
    return upper.wasInclusive && !upper.bound.constant() &&
           (upper.bound.constantTerm() < 0 || std::ranges::any_of(limits, startsAboveZero));
}

/// Takes an index apart. Each step turns one varying part into a Dimension: one that a limit bounds if there is any,
/// and else a single factor, by what that stands for. What is left in the end is the offset.
class Reacher {
public:
    explicit Reacher(const KernelFacts& facts) : m_facts(facts) {}

    void follow(const Polynomial& index, const Limits& limits, Reach reach, std::vector<Reach>& found) {
        if (found.size() == mostReaches)
            return;
        if (!index.varies() || ++m_steps > mostReachSteps) {
            reach.offset = reach.offset + index - index.varyingPart();
            reach.isSure &= !index.varies();
            found.push_back(std::move(reach));
            return;
        }
        // The limit that accounts for most of the index, and of those the innermost.
        const Limit* best = nullptr;
        for (const Limit& limit : limits) {
            if ((!best || limit.varying.terms().size() >= best->varying.terms().size()) && multiplierOf(limit, index) &&
                !isRefinedBy(limit, limits))
                best = &limit;
        }
        if (best) {
            const Polynomial stride = *multiplierOf(*best, index);
            reach.dimensions.push_back({stride, best->bound, true});
            reach.isSure &= !mayMeanBorder(*best, limits);
            return follow(index - stride * best->varying, limits, std::move(reach), found);
        }
        followFactor(index, limits, std::move(reach), found);
    }

private:
    const Varying& meaningOf(const std::string& name) const { return m_facts.varying.at(name); }

    /// One that stands for an expression comes first, since a limit may fit once it is replaced.
    std::string nextFactor(const Polynomial& index) const {
        std::string next;
        for (const std::string& name : index.factors()) {
            if (isVaryingFactor(name) && (next.empty() || meaningOf(name).kind == Varying::Kind::Either))
                next = name;
        }
        return next;
    }

    void followFactor(const Polynomial& index, const Limits& limits, Reach reach, std::vector<Reach>& found) {
        const std::string name = nextFactor(index);
        const Varying& meaning = meaningOf(name);
        const Polynomial stride = index.coefficientOf(name);
        const Polynomial rest = index - stride * Polynomial::factor(name);
        reach.isSure &= !meaning.isRough && !stride.varies() && meaning.kind != Varying::Kind::Unknown;
        // What is subtracted cannot take the index further, and what is not understood is left out.
        if (stride.varies() || isNegative(stride) || meaning.kind == Varying::Kind::Unknown)
            return follow(rest, limits, std::move(reach), found);
        if (meaning.kind == Varying::Kind::Either) {
            for (const Varying::Option& option : meaning.options) {
                Limits more = limits;
                more.insert(more.end(), option.limits.begin(), option.limits.end());
                follow(rest + stride * option.value, more, reach, found);
            }
            return;
        }
        // Where its bound varies too, as in `k < i`, the factor is replaced by its largest value.
        if (meaning.kind != Varying::Kind::Quotient && meaning.second.varies())
            return follow(rest + stride * (meaning.second - 1), limits, std::move(reach), found);
        const Dimension dimension = digitOf(meaning, limits, reach.isSure);
        reach.dimensions.push_back({stride, dimension.count, dimension.isGuarded});
        follow(rest, limits, std::move(reach), found);
    }

    Dimension digitOf(const Varying& meaning, const Limits& limits, bool& isSure) {
        switch (meaning.kind) {
        case Varying::Kind::Thread: return {1, Polynomial::factor(blockSymbol(meaning.axis))};
        case Varying::Kind::Block: return {1, Polynomial::factor(gridSymbol(meaning.axis))};
        case Varying::Kind::Loaded: return {1, Polynomial::factor(rangeSymbol(meaning.origin))};
        case Varying::Kind::Quotient: return quotientOf(meaning, limits, isSure);
        case Varying::Kind::Counter:
            // The last step is taken to be a whole one.
            if (meaning.first.isZero() && !meaning.step.varies() && meaning.step != 1) {
                isSure &= meaning.second.constant() && meaning.step.constant();
                return {1, meaning.second - meaning.step + 1, true};
            }
            return {1, meaning.second, true};
        default: return {1, meaning.second, true};
        }
    }

    Dimension quotientOf(const Varying& meaning, const Limits& limits, bool& isSure) {
        std::vector<Reach> dividends;
        follow(meaning.first, limits, {}, dividends);
        const Polynomial end = dividends.front().end();
        isSure &= dividends.size() == 1 && dividends.front().isSure && !meaning.second.varies();
        if (meaning.second.varies())
            return {1, end};
        if (const std::optional<Polynomial> exact = end.dividedBy(meaning.second); exact && !meaning.second.constant())
            return {1, *exact};
        return {1, Polynomial::factor(
                       formatted("(({}) / {})", (end + meaning.second - 1).text(), asOperand(meaning.second.text())))};
    }

    const KernelFacts& m_facts;
    int m_steps = 0;
};

} // namespace

Polynomial Reach::end() const {
    Polynomial sum = offset + 1;
    for (const Dimension& dimension : dimensions)
        sum = sum + dimension.stride * (dimension.count - 1);
    return sum;
}

std::string rangeSymbol(const std::string& origin) { return "$range_" + origin; }

std::vector<Reach> reachesOf(const Polynomial& index, const Limits& limits, const KernelFacts& facts) {
    std::vector<Reach> found;
    Reacher(facts).follow(index, limits, {}, found);
    for (Reach& reach : found) {
        std::vector<Dimension> merged;
        for (const Dimension& dimension : reach.dimensions) {
            // In `x + dx`, two parts move along the same dimension.
            const auto same = std::ranges::find(merged, dimension.stride, &Dimension::stride);
            if (same == merged.end())
                merged.push_back(dimension);
            else
                *same = {dimension.stride, same->count + dimension.count - 1, same->isGuarded || dimension.isGuarded};
        }
        reach.dimensions = std::move(merged);
    }
    return found;
}

} // namespace kp::infer
