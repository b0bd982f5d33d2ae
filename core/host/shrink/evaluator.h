#pragma once

#include "host/shrink/sketch.h"

namespace kp::shrink {

/// A literal of the sources is known by its first token, as formulas hold copies of each other's parts.
struct ByFirstToken {
    bool operator()(const Formula* a, const Formula* b) const {
        const auto key = [](const Formula* literal) {
            return std::pair(literal->tokens[0].line, literal->tokens[0].text.data());
        };
        return key(a) < key(b);
    }
};

using Literals = std::set<const Formula*, ByFirstToken>;
/// Values in place of those that are written.
using Lowered = std::map<const Formula*, double, ByFirstToken>;

/// How large a number is, and which literals make it so.
struct Magnitude {
    enum class Certainty {
        Absent,  ///< It comes from an argument that the program was not given.
        Unknown, ///< The value is then 1.
        Rough,   ///< Something unknown, or a loop's index, went into it.
        Likely,  ///< The largest of several values, or that of a variable before it is changed.
        Exact,
    };

    double value = 1;
    Certainty certainty = Certainty::Unknown;
    bool isInteger = true;
    bool isFromArguments = false;
    Literals literals;

    static Magnitude exactly(double value) { return {.value = value, .certainty = Certainty::Exact}; }
    bool isKnown() const { return certainty > Certainty::Unknown; }
    bool isExact() const { return certainty == Certainty::Exact; }
    Magnitude atMost(Certainty limit) &&;
};

Magnitude operator*(const Magnitude& a, const Magnitude& b);
/// What is one or the other.
Magnitude either(const Magnitude& a, const Magnitude& b);

/// Works out the formulas of a sketch without running the program. Its effort is bounded: the rest is then unknown.
class Evaluator {
public:
    /// Ascending from the worst. `Whole` includes (n + b - 1) / b where b divides n.
    enum class Division { GivesZero, LeavesRest, Whole };

    /// What it has met on its way.
    struct Notes {
        Literals exponents; ///< As the 20 of `int shift = 20; n = 1 << shift`.
        Literals squares;   ///< Their root is taken.
        std::map<std::pair<const Formula*, Place>, Division> divisions;
    };

    /// `arguments` are the program's, from argv[1].
    /// Its steps are also added to `effort`, if there is one.
    Evaluator(const Sketch& sketch, std::span<const std::string> arguments, Lowered lowered = {},
              std::int64_t* effort = nullptr)
        : m_sketch(sketch), m_arguments(arguments), m_lowered(std::move(lowered)), m_effort(effort) {}

    Magnitude valueOf(const Formula& formula, Place place, std::string_view member = {});
    /// The product of x, y and z.
    Magnitude volumeOf(const Formula& extents, Place place);
    /// At least 1.
    Magnitude turnsOf(const Loop& loop);

    const Sketch& sketch() const { return m_sketch; }
    const Notes& notes() const { return m_notes; }

private:
    /// Where names are looked up. `given` holds the arguments of a macro or a function that is being worked out.
    struct Scope {
        Place place = nowhere;
        const std::map<std::string_view, Magnitude>* given = nullptr;
    };

    /// False once it has taken too many.
    bool takeSteps(std::size_t count);
    Magnitude evaluate(const Formula& formula, const Scope& scope, std::string_view member = {});
    Magnitude evaluateWhole(const Formula& formula, const Scope& scope);
    Magnitude binary(const Formula& formula, const Scope& scope);
    Magnitude choice(const Formula& formula, const Scope& scope, std::string_view member);
    Magnitude call(const Formula& formula, const Scope& scope);
    Magnitude argument(const Formula& index, const Scope& scope);
    void noteDivision(const Formula& formula, Place place, const Magnitude& a, const Magnitude& b);

    Magnitude name(std::string_view name, const Scope& scope, std::string_view member);
    Magnitude lookUp(std::string_view name, const Scope& scope, std::string_view member);
    Magnitude valueOf(const Definition& definition, const Scope& scope, std::string_view member);
    Magnitude field(std::string_view name, const Scope& scope);
    Magnitude parameter(const Function& function, std::string_view name, std::string_view member);
    Magnitude endsOf(const Loop& loop, const Loop::Condition& condition, bool wantsDistance);

    const Sketch& m_sketch;
    std::span<const std::string> m_arguments;
    Lowered m_lowered;
    Notes m_notes;
    std::map<std::tuple<std::string_view, std::string_view, Place>, Magnitude> m_known;
    std::set<const Function*> m_entered; ///< Those whose results are being worked out.
    std::int64_t* m_effort;
    std::int64_t m_stepsLeft = 1'000'000;
    int m_depth = 0;
};

} // namespace kp::shrink
