#include "compile/program/default_arguments.h"

#include "syntax/outline.h"
#include "syntax/text_edits.h"

#include <set>

namespace kp {

namespace {

bool hasDefaults(const Declaration& declaration) {
    return declaration.kind == Declaration::Kind::Function && !declaration.says("static") &&
           std::ranges::count(declaration.parameters, "=", &Token::text) > 0;
}

/// Its name and the types of its parameters, as far as their first words tell overloads apart.
std::string signatureOf(const Declaration& function) {
    std::string signature(function.names.front());
    for (const std::span<const Token> parameter : splitAtCommas(function.parameters, true))
        signature.append(" ").append(parameter.empty() ? "" : parameter.front().text);
    return signature;
}

} // namespace

std::string withoutRepeatedDefaults(std::string_view text, std::span<const SourceFile> earlier) {
    const std::vector<Token> tokens = lex(text);
    std::vector<Declaration> functions = outlineOf(tokens);
    std::erase_if(functions, [](const Declaration& declaration) { return !hasDefaults(declaration); });
    if (functions.empty())
        return std::string(text);

    std::set<std::string> declared;
    for (const SourceFile& file : earlier) {
        const std::vector<Token> others = lex(file.text);
        for (const Declaration& declaration : outlineOf(others)) {
            if (hasDefaults(declaration) && declaration.body.empty())
                declared.insert(signatureOf(declaration));
        }
    }
    TextEdits edits(text);
    for (const Declaration& function : functions) {
        if (!declared.contains(signatureOf(function)))
            continue;
        for (const std::span<const Token> parameter : splitAtCommas(function.parameters, true)) {
            if (const auto equals = std::ranges::find(parameter, "=", &Token::text); equals != parameter.end())
                edits.replace(textOf({equals, parameter.end()}), "");
        }
    }
    return edits.result();
}

} // namespace kp
