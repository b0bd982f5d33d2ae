#pragma once

#include "infer/kernel/kernel_facts.h"

namespace kp::infer {

/// What an expression of a kernel gives: a number, a pointer, a struct or a condition.
struct Value {
    Polynomial number;                  ///< Of a pointer, its offset in elements.
    std::string array;                  ///< What a pointer points into.
    double stride = 1;                  ///< The size of what it points to, in elements.
    std::vector<Polynomial> subscripts; ///< Those that an array of several dimensions has been given so far.
    std::vector<Value> fields;
    std::string name; ///< Set only inside `fields`.
    Limits whenTrue;  ///< Of a condition: what holds in each of its branches.
    Limits whenFalse;

    bool isPointer() const { return !array.empty(); }
    /// Its truth, where that is the same in every launch.
    std::optional<bool> knownTruth() const {
        const std::optional<double> known = isPointer() ? std::nullopt : number.constant();
        return known ? std::optional(*known != 0) : std::nullopt;
    }
};

/// C's operators on symbolic values. A result that is no polynomial in its operands, as that of `i / 32`, becomes a
/// new varying factor, whose meaning is noted in the facts.
class SymbolicArithmetic {
public:
    explicit SymbolicArithmetic(KernelFacts& facts) : m_facts(facts) {}

    Value binary(const std::string& mark, const Value& left, const Value& right);
    /// min() or max()
    Polynomial extreme(bool isLeast, const Polynomial& left, const Polynomial& right);
    /// The value after two branches have joined, each with the limits under which it was taken.
    Value either(const Value& first, const Limits& firstLimits, const Value& second, const Limits& secondLimits);
    /// Equal keys give the same factor, so that a guard on `i / 32` is seen to hold for an index `i / 32`. An empty key
    /// gives a new factor.
    Polynomial vary(Varying varying, const std::string& key = {});
    Value unknown() { return {vary({})}; }

private:
    Value compare(const std::string& mark, const Polynomial& left, const Polynomial& right);
    Polynomial arithmetic(const std::string& mark, const Polynomial& left, const Polynomial& right);
    Polynomial divide(const std::string& mark, const Polynomial& left, const Polynomial& right);

    KernelFacts& m_facts;
    std::map<std::string, std::string> m_factorsByKey;
};

} // namespace kp::infer
