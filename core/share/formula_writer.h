#pragma once

#include "plan/plan.h"
#include "share/c_expression.h"

#include <map>
#include <set>

namespace kp {

/// The names in an exported main(), and the set-up's formulas in terms of them. A plan has folded the values into
/// numbers, so each formula is read again from its text.
class FormulaWriter {
public:
    struct Place {
        std::vector<std::string> variables; ///< Of a launch, by slot, as the set-up names them.
        int buffer = -1;                    ///< Of a fill or an expectation.
        const Assignment* leaf = nullptr;
    };

    /// `source` is what stands before main(), whose names must not be hidden.
    FormulaWriter(const Setup& setup, const Program& program, const Plan& plan, std::string_view source);

    /// A name like `wanted` that stands for nothing else. The same `role` and `wanted` give the same name.
    const std::string& name(const std::string& wanted, std::string_view role = {});
    /// "d_u", "h_u" …
    const std::string& nameOfBuffer(std::string_view prefix, int buffer);

    CText write(const Formula& formula, Scalar target, const Place& place);
    CText write(const Expr& text, Scalar target);
    /// See roundingErrorOf().
    std::optional<CText> writeRoundingError(const Formula& formula, Scalar precision, const Place& place);
    /// The extents of a buffer, with 1 for those that it lacks.
    CText columns(int buffer) { return extent(buffer, 1); }
    CText rows(int buffer) { return extent(buffer, 2); }
    CText pitch(int buffer);
    /// The product of all its extents but the last `skipped`.
    std::string count(int buffer, std::size_t skipped = 0);

    /// Of the values that the formulas so far have used, each after those that it needs.
    const std::vector<std::string>& declarations() const { return m_declarations; }

private:
    void noteTexts(const ValueSpec& spec, const std::string& field);
    void noteTexts(const std::vector<LaunchSpec>& launches, const std::string& field);
    void noteTexts(const LaunchSpec& launch, const std::string& field);
    CText extent(int buffer, std::size_t fromLast);
    Expression parse(std::string_view text, const Place& place);
    std::optional<Expression> lookUp(const std::string& word, const Place& place);
    Expression value(const NamedExpr& value, const Place& place);
    Expression::Subscripted subscripted(std::string_view buffer, std::string_view member, const Place& place) const;
    CPlace spellingsFor(const Place& place);

    const Setup& m_setup;
    const Program& m_program;
    const Plan& m_plan;
    std::map<std::string, Expr> m_texts; ///< By field.
    std::set<std::string, std::less<>> m_taken;
    std::map<std::string, std::string> m_names;
    std::map<std::string, Expression> m_declared;
    std::vector<std::string> m_declarations;
};

/// "element.position.x"
std::string withPath(const std::string& element, const Leaf& leaf);

} // namespace kp
