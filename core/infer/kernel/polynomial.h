#pragma once

#include "model/setup.h"

#include <functional>
#include <map>
#include <set>

namespace kp::infer {

/// Whether the factor differs between threads or iterations, as threadIdx.x does. Such names start with '@'.
inline bool isVaryingFactor(std::string_view factor) { return factor.starts_with('@'); }

/// A sum of products of factors, such as `@block0 * $block0 + @thread0 - 1`. A factor that does not vary is a name or
/// a bracketed expression such as "(n / 2)", and is the same throughout a launch.
///
/// No term has the coefficient 0 and like terms are gathered, so equal polynomials compare equal however they were
/// made.
class Polynomial {
public:
    using Factors = std::vector<std::string>; ///< Sorted.

    Polynomial(double constant = 0);
    static Polynomial factor(std::string name);

    const std::map<Factors, double>& terms() const { return m_terms; }
    bool isZero() const { return m_terms.empty(); }
    /// Its value, where it has no factors.
    std::optional<double> constant() const;
    double constantTerm() const;
    /// The name, where it is one factor and nothing else; else empty.
    std::string bareFactor() const;
    std::set<std::string> factors() const;
    /// The names in the factors that do not vary, those inside brackets too.
    std::set<std::string> symbols() const;
    bool varies() const;

    /// The terms that have a varying factor.
    Polynomial varyingPart() const;
    /// The terms that are added and are no plain number: n for n - radius - 1.
    Polynomial leadingPart() const;
    /// What the factor is multiplied by: `n + 1` for y in `y * n + y + x`.
    Polynomial coefficientOf(const std::string& name) const;
    /// Nothing unless the divisor is the polynomial itself, or one term whose factors every term has.
    std::optional<Polynomial> dividedBy(const Polynomial& divisor) const;

    /// As an expression of a set-up.
    Expr text() const;

    friend Polynomial operator+(Polynomial a, const Polynomial& b);
    friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + b * -1; }
    friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
    bool operator==(const Polynomial&) const = default;

private:
    void add(const Factors& factors, double coefficient);
    Polynomial termsWhere(const std::function<bool(const Factors&, double)>& isWanted) const;

    std::map<Factors, double> m_terms;
};

} // namespace kp::infer
