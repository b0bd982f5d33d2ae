#include "infer/draft/symbol_values.h"

#include "infer/draft/setup_names.h"
#include "infer/formulas.h"
#include "infer/name_meanings.h"
#include "model/guesses.h"
#include "syntax/characters.h"

#include <algorithm>

namespace kp::infer {

SymbolValues::SymbolValues(const LaunchFacts& known, LaunchDraft& draft)
    : m_known(known), m_draft(draft), m_setup(draft.setup) {
    for (const Symbol& symbol : known.facts.symbols)
        bindStated(symbol);
    bindDependents();
}

const Symbol* SymbolValues::openSymbol(const std::string& name) const {
    return has(name) ? nullptr : findNamed(m_known.facts.symbols, name);
}

const StatedValue* SymbolValues::argumentFor(const Symbol& symbol) const {
    return symbol.kind == Symbol::Kind::Argument ? m_known.statedArgument(symbol.name) : nullptr;
}

void SymbolValues::bindStated(const Symbol& symbol) {
    const StatedValue* argument = argumentFor(symbol);
    const bool passesNumber = argument && argument->kind == StatedValue::Kind::Number;
    const bool passesOpenVariable =
        argument && argument->kind == StatedValue::Kind::Unknown && isIdentifier(argument->text);
    // A sentence or an assignment elsewhere in the post may give a number to the variable, or to the parameter's name.
    const std::string name = passesOpenVariable ? argument->text : symbol.name;
    const std::map<std::string, Expr>& numbers = m_known.stated.numbers;
    const bool isGivenByName =
        numbers.contains(name) && (!argument || passesOpenVariable) && symbol.kind != Symbol::Kind::TemplateArgument;
    // A define that was only guessed so that the source compiles is open. An earlier launch may have settled it.
    NamedExpr* define = symbol.kind == Symbol::Kind::Define ? findNamed(m_setup.defines, name) : nullptr;
    const bool isSettledDefine = define && (isIdentifier(define->value) || !guessAt(m_setup, "defines." + name));

    if (const std::optional<Expr> text = passesNumber ? resolved(argument->text) : std::nullopt) {
        bind(symbol.name, *text);
    } else if (isSettledDefine) {
        bind(symbol.name, define->value);
    } else if (isGivenByName) {
        const Expr& stated = numbers.at(name);
        bind(symbol.name, isIdentifier(stated) ? stated : addValue(name, stated, ""));
        if (define) {
            define->value = of(symbol.name);
            forgetGuess(m_setup, "defines." + name);
        }
    } else if (hasPart(name, {"warpsize"}) || (hasPart(name, {"warp"}) && hasPart(name, {"size"}))) {
        guess(symbol.name, std::to_string(warpSize), "the size of a warp");
    } else if (passesOpenVariable) {
        m_variables[symbol.name] = name;
    }
}

/// Binds the arguments that the paste works out from a variable whose value has been guessed, here or for an earlier
/// launch, and the sizes that the kernel demands to be equal to another.
void SymbolValues::bindDependents() {
    for (const Symbol& symbol : m_known.facts.symbols) {
        const StatedValue* argument = argumentFor(symbol);
        if (const auto text = argument && !has(symbol.name) ? resolved(infer::numberOf(*argument)) : std::nullopt)
            bind(symbol.name, *text);
    }
    for (const auto& [one, other] : m_known.facts.equalSizes) {
        const Symbol* open = openSymbol(has(one) ? other : one);
        if (open && open->kind == Symbol::Kind::Argument && has(one) != has(other))
            bind(open->name, of(has(one) ? one : other));
    }
}

/// Without `why` it is no guess.
std::string SymbolValues::addValue(const std::string& wanted, const Expr& value, const std::string& why) {
    const NamedExpr* same = findNamed(m_setup.values, wanted);
    if (same && same->value == value)
        return wanted;
    std::string name = unusedName(m_setup, isNameOfFills(wanted) ? wanted + "Value" : wanted);
    m_setup.values.push_back({name, value});
    if (!why.empty())
        markAsGuess(m_setup, "values." + name, why);
    return name;
}

void SymbolValues::guess(const std::string& name, const Expr& value, const std::string& why) {
    const Symbol::Kind kind = findNamed(m_known.facts.symbols, name)->kind;
    if (kind == Symbol::Kind::TemplateArgument) {
        bind(name, std::to_string(numberOf(value)));
    } else if (kind == Symbol::Kind::Define) {
        // The macro becomes a value, which the block and the shapes can name too.
        bind(name, addValue(lowerCase(name), value, why));
        findNamed(m_setup.defines, name)->value = of(name);
        forgetGuess(m_setup, "defines." + name);
    } else if (m_variables.contains(name)) {
        bind(name, addValue(m_variables[name], value, why));
        m_draft.numbersByVariable[m_variables[name]] = of(name);
    } else {
        bind(name, addValue(name, value, why));
    }
    bindDependents();
}

Expr SymbolValues::textOf(const Polynomial& value) const {
    return withNamesReplaced(value.text(), [&](const std::string& name) -> Expr {
        if (has(name))
            return of(name);
        return isLaunchSymbol(name) || openSymbol(name) ? "1" : ""; // Any other name is a function's, as min.
    });
}

std::int64_t SymbolValues::numberOf(const Expr& text) const {
    constexpr std::int64_t largest = std::int64_t{1} << 48; // It leaves room for the small factors that callers add.
    return std::clamp(evaluateWhole(text, m_setup.values).value_or(1), -largest, largest);
}

/// For a variable to which the host code gives no value; empty where nothing else has either.
Expr SymbolValues::valueOfVariable(const std::string& variable) const {
    if (const auto guessed = m_draft.numbersByVariable.find(variable); guessed != m_draft.numbersByVariable.end())
        return guessed->second;
    const auto passed = std::ranges::find(m_variables, variable, [](const auto& entry) { return entry.second; });
    const std::string symbol = passed != m_variables.end() ? passed->first : variable;
    const std::map<std::string, Expr>& numbers = m_known.stated.numbers;
    return has(symbol) ? of(symbol) : numbers.contains(symbol) ? numbers.at(symbol) : "";
}

std::optional<Expr> SymbolValues::resolved(const Expr& stated) const {
    const Expr text = withNamesReplaced(
        stated, [&](const std::string& name) { return name.starts_with('$') ? valueOfVariable(name.substr(1)) : ""; });
    return evaluateFormula(text, m_setup.values) ? std::optional(text) : std::nullopt;
}

std::vector<Expr> SymbolValues::resolved(const std::vector<Expr>& stated) const {
    std::vector<Expr> texts;
    texts.reserve(stated.size());
    for (const Expr& text : stated)
        texts.push_back(resolved(text).value_or(""));
    return std::ranges::count(texts, "") > 0 ? std::vector<Expr>{} : texts;
}

} // namespace kp::infer
