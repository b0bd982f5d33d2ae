#include "infer/formulas.h"

#include "expression/expression.h"
#include "model/finding.h"
#include "model/wording.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <map>

namespace kp::infer {

std::optional<Number> evaluateFormula(const Expr& text, const std::vector<NamedExpr>& values) {
    constexpr std::size_t mostValueNesting = 60; // It also ends a value that is defined by itself.
    std::map<std::string, Expression, std::less<>> known;
    std::size_t nesting = 0;
    Expression::Scope scope;
    scope.value = [&](std::string_view name) -> std::optional<Expression> {
        const NamedExpr* value = findNamed(values, name);
        if (!value || nesting == mostValueNesting)
            return std::nullopt;
        if (!known.contains(name)) {
            ++nesting;
            known.emplace(name, Expression::parse(value->value, scope));
            --nesting;
        }
        return known.find(name)->second;
    };
    try {
        return Expression::parse(text, scope).constant();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::optional<std::int64_t> evaluateWhole(const Expr& text, const std::vector<NamedExpr>& values) {
    const std::optional<Number> number = evaluateFormula(text, values);
    return number ? std::optional(number->integer()) : std::nullopt;
}

Expr withNamesReplaced(const Expr& text, const std::function<Expr(const std::string&)>& replacement) {
    const std::vector<Token> tokens = lex(text);
    TextEdits edits(text);
    for (const Token& token : tokens) {
        const Expr other = token.kind == Token::Kind::Name ? replacement(std::string(token.text)) : "";
        if (!other.empty())
            edits.replace(token.text, tokens.size() == 1 ? other : asOperand(other));
    }
    return edits.result();
}

Expr asOperand(const Expr& expression) {
    const std::vector<Token> tokens = lex(expression);
    const std::size_t open = !tokens.empty() && tokens[0].kind == Token::Kind::Name ? 1 : 0;
    const bool isWhole =
        tokens.size() <= 1 || (tokens[open].text == "(" && closingBracket(tokens, open) + 1 == tokens.size());
    return isWhole ? expression : "(" + expression + ")";
}

bool isNameOfFills(std::string_view name) { return isOneOf(name, {"i", "x", "y", "z", "c", "iteration"}); }

Expr productOf(const std::vector<Expr>& extents) {
    std::vector<Expr> operands(extents.size());
    std::ranges::transform(extents, operands.begin(), asOperand);
    return extents.size() == 1 ? extents[0] : joined(operands, " * ");
}

} // namespace kp::infer
