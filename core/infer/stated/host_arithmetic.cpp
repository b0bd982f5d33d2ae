#include "infer/stated/host_arithmetic.h"

#include "infer/formulas.h"
#include "model/type.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// Whether the expression has no operator outside brackets but these.
bool joinsOnlyBy(const Expr& text, Words marks) {
    int depth = 0;
    return std::ranges::all_of(lex(text), [&](const Token& token) {
        depth += (token.text == "(") - (token.text == ")");
        return depth > 0 || token.kind != Token::Kind::Punctuation || token.text == ")" || isOneOf(token.text, marks);
    });
}

} // namespace

Expr numberOf(const StatedValue& value) {
    if (value.kind == StatedValue::Kind::Unknown)
        return isIdentifier(value.text) ? "$" + value.text : "";
    return value.kind == StatedValue::Kind::Number ? value.text : "";
}

std::vector<Expr> extentsOf(const StatedValue& value) {
    std::vector<Expr> extents;
    for (const StatedValue& item : value.kind == StatedValue::Kind::Tuple ? value.items : std::vector{value})
        extents.push_back(numberOf(item));
    return std::ranges::count(extents, "") > 0 ? std::vector<Expr>{} : extents;
}

std::string withoutQualifiers(std::string_view type) {
    std::string bare;
    for (const Token& token : lex(type)) {
        if (!isOneOf(token.text, {"const", "constexpr", "static", "final", "private", "public", "struct"}))
            bare.append(bare.empty() || token.kind != Token::Kind::Name || bare.ends_with(':') ? "" : " ")
                .append(token.text);
    }
    return bare;
}

StatedValue combined(const std::string& mark, const StatedValue& left, const StatedValue& right) {
    const Expr second = numberOf(right);
    if (left.kind == StatedValue::Kind::Memory)
        return mark == "+" && !second.empty() ? StatedValue{.kind = left.kind,
                                                            .text = left.text + " + " + asOperand(second),
                                                            .memory = left.memory}
                                              : StatedValue{};
    const Expr first = numberOf(left);
    if (first.empty() || second.empty() || first.size() + second.size() > longestFormulaText)
        return {};
    if (mark == "@")
        return statedNumber(formatted("pow({}, {})", first, second));
    // Only the brackets that are needed are written, since the user will read the formula.
    const bool adds = mark == "+" || mark == "-";
    const bool multiplies = isOneOf(mark, {"*", "/", "%"});
    const bool firstIsTight =
        (adds && joinsOnlyBy(first, {"+", "-", "*", "/", "%"})) || (multiplies && joinsOnlyBy(first, {"*", "/", "%"}));
    const bool secondIsTight = adds && joinsOnlyBy(second, {"*", "/", "%"});
    return statedNumber(formatted("{} {} {}", firstIsTight ? first : asOperand(first), mark,
                                  secondIsTight ? second : asOperand(second)));
}

StatedValue converted(StatedValue value, std::string_view type, const std::vector<NamedExpr>& values) {
    if (contains(type, "dim3")) {
        for (StatedValue& item : value.items)
            item = converted(item, "int", values);
    }
    const std::optional<Type> target = builtinType(withoutQualifiers(type));
    if (!target || value.kind != StatedValue::Kind::Number)
        return value;
    // A variable without a value is taken for an integer.
    const auto anyInteger = [](const std::string& name) { return name.starts_with('$') ? "1" : ""; };
    const std::optional<Number> known = evaluateFormula(withNamesReplaced(value.text, anyInteger), values);
    const bool wantsReal = isFloating(target->scalar);
    if (known && (known->kind == Number::Kind::Real) == wantsReal)
        return value;
    const bool isLarge = known && known->real() > INT32_MAX;
    value.text = (wantsReal ? "(double)" : isLarge ? "(long)" : "(int)") + asOperand(value.text);
    return value;
}

} // namespace kp::infer
