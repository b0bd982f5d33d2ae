#pragma once

#include "infer/draft/launch_draft.h"

namespace kp::infer {

/// What each symbol of a kernel is in the set-up: a number, or the name of one of its values. A symbol is open until
/// the paste or a guess gives it one, and keeps that from then on.
class SymbolValues {
public:
    /// It starts with what the paste states.
    SymbolValues(const LaunchFacts& known, LaunchDraft& draft);

    bool has(const std::string& name) const { return m_bound.contains(name); }
    const Expr& of(const std::string& name) const { return m_bound.at(name); }
    /// Null where it has its value, or is no symbol of the kernel.
    const Symbol* openSymbol(const std::string& name) const;

    const std::vector<NamedExpr>& setupValues() const { return m_setup.values; }

    /// For what needs no value of its own in the set-up, such as blockDim.x.
    void bind(const std::string& name, Expr text) { m_bound[name] = std::move(text); }
    /// Gives an open symbol a new value of the set-up, which is marked as a guess.
    void guess(const std::string& name, const Expr& value, const std::string& why);

    /// In these, a symbol that is still open counts as 1.
    Expr textOf(const Polynomial& value) const;
    std::int64_t numberOf(const Polynomial& value) const { return numberOf(textOf(value)); }
    std::int64_t numberOf(const Expr& text) const;

    /// A formula of the paste in the set-up's own names; nothing where it uses a variable that has no value yet.
    std::optional<Expr> resolved(const Expr& stated) const;
    /// Empty unless all can be resolved.
    std::vector<Expr> resolved(const std::vector<Expr>& stated) const;

private:
    const StatedValue* argumentFor(const Symbol& symbol) const;
    void bindStated(const Symbol& symbol);
    void bindDependents();
    Expr valueOfVariable(const std::string& variable) const;
    std::string addValue(const std::string& wanted, const Expr& value, const std::string& why);

    const LaunchFacts& m_known;
    LaunchDraft& m_draft;
    Setup& m_setup;
    std::map<std::string, Expr> m_bound;
    std::map<std::string, std::string> m_variables; ///< By symbol, the variable without a value that is passed for it.
};

} // namespace kp::infer
