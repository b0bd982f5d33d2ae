#include "infer/kernel/polynomial.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kp::infer {

namespace {

bool anyVaries(const Polynomial::Factors& factors) { return std::ranges::any_of(factors, isVaryingFactor); }

/// A coefficient such as 1/4, which a cast between pointers brings in, is written as a division so that sizes stay
/// whole.
Expr termText(Polynomial::Factors factors, double size) {
    const double divisor = std::round(1 / size);
    const bool isFraction = size < 1 && !factors.empty() && std::abs(divisor * size - 1) < 1e-9;
    if (!isFraction && (size != 1 || factors.empty()))
        factors.insert(factors.begin(), formatted("{}", size));
    return joined(factors, " * ") + (isFraction ? formatted(" / {}", divisor) : "");
}

} // namespace

Polynomial::Polynomial(double constant) { add({}, constant); }

Polynomial Polynomial::factor(std::string name) {
    Polynomial result;
    result.add({std::move(name)}, 1);
    return result;
}

void Polynomial::add(const Factors& factors, double coefficient) {
    double& sum = m_terms[factors];
    sum += coefficient;
    if (std::abs(sum) < 1e-12)
        m_terms.erase(factors);
}

std::optional<double> Polynomial::constant() const {
    return m_terms.size() == m_terms.count({}) ? std::optional(constantTerm()) : std::nullopt;
}

double Polynomial::constantTerm() const { return m_terms.contains({}) ? m_terms.at({}) : 0; }

std::string Polynomial::bareFactor() const {
    const bool isBare = m_terms.size() == 1 && m_terms.begin()->first.size() == 1 && m_terms.begin()->second == 1;
    return isBare ? m_terms.begin()->first[0] : "";
}

std::set<std::string> Polynomial::factors() const {
    std::set<std::string> all;
    for (const Factors& names : m_terms | std::views::keys)
        all.insert(names.begin(), names.end());
    return all;
}

std::set<std::string> Polynomial::symbols() const {
    std::set<std::string> all;
    for (const std::string& name : factors()) {
        for (const Token& token : lex(isVaryingFactor(name) ? std::string_view() : name)) {
            if (token.kind == Token::Kind::Name)
                all.emplace(token.text);
        }
    }
    return all;
}

bool Polynomial::varies() const { return std::ranges::any_of(m_terms | std::views::keys, anyVaries); }

Polynomial Polynomial::termsWhere(const std::function<bool(const Factors&, double)>& isWanted) const {
    Polynomial result = *this;
    std::erase_if(result.m_terms, [&](const auto& term) { return !isWanted(term.first, term.second); });
    return result;
}

Polynomial Polynomial::varyingPart() const {
    return termsWhere([](const Factors& names, double) { return anyVaries(names); });
}

Polynomial Polynomial::leadingPart() const {
    return termsWhere([](const Factors& names, double coefficient) { return !names.empty() && coefficient > 0; });
}

Polynomial Polynomial::coefficientOf(const std::string& name) const {
    return *termsWhere([&](const Factors& names, double) {
                return std::ranges::count(names, name) > 0;
            }).dividedBy(factor(name));
}

std::optional<Polynomial> Polynomial::dividedBy(const Polynomial& divisor) const {
    if (*this == divisor && !isZero())
        return Polynomial(1);
    if (divisor.m_terms.size() != 1)
        return std::nullopt;
    const auto& [wanted, scale] = *divisor.m_terms.begin();
    Polynomial result;
    for (const auto& [names, coefficient] : m_terms) {
        if (!std::ranges::includes(names, wanted))
            return std::nullopt;
        Factors rest;
        std::ranges::set_difference(names, wanted, std::back_inserter(rest));
        result.add(rest, coefficient / scale);
    }
    return result;
}

Expr Polynomial::text() const {
    Expr added;
    Expr subtracted;
    for (const auto& [names, coefficient] : m_terms | std::views::reverse) {
        if (coefficient > 0)
            added += (added.empty() ? "" : " + ") + termText(names, coefficient);
        else if (coefficient < 0)
            subtracted += " - " + termText(names, -coefficient);
    }
    if (added.empty())
        return subtracted.empty() ? "0" : "-" + subtracted.substr(std::size(" - ") - 1);
    return added + subtracted;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
    for (const auto& [names, coefficient] : b.m_terms)
        a.add(names, coefficient);
    return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
    Polynomial product;
    for (const auto& [left, leftCoefficient] : a.m_terms) {
        for (const auto& [right, rightCoefficient] : b.m_terms) {
            Polynomial::Factors names;
            std::ranges::merge(left, right, std::back_inserter(names));
            product.add(names, leftCoefficient * rightCoefficient);
        }
    }
    return product;
}

} // namespace kp::infer
