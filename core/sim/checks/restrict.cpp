#include "sim/checks/restrict.h"

#include "syntax/outline.h"

#include <algorithm>
#include <set>

namespace kp::sim {

namespace {

using Words = std::set<std::string_view>;

bool hasAnyOf(std::span<const Token> tokens, const Words& words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return words.contains(token.text); });
}

/// Adds the macros and aliases that stand for one of the words.
void addSpellings(std::span<const Declaration> outline, Words& words) {
    for (const Declaration& declaration : outline) {
        const bool isAlias =
            declaration.kind == Declaration::Kind::Type && (declaration.says("typedef") || declaration.says("using"));
        if ((isAlias || declaration.kind == Declaration::Kind::Directive) && hasAnyOf(declaration.tokens, words))
            words.insert(declaration.names.begin(), declaration.names.end());
    }
}

} // namespace

std::vector<bool> restrictedParameters(const Kernel& kernel, std::span<const SourceFile> files) {
    std::vector<bool> isRestricted(kernel.parameters.size());
    if (kernel.line == 0 || fileNumberOf(kernel.line) >= std::ssize(files))
        return isRestricted;
    Words words{"__restrict__", "__restrict"};
    for (const SourceFile& file : files)
        addSpellings(outlineOf(lex(file.text)), words);

    const std::vector<Token> tokens = lex(files[fileNumberOf(kernel.line)].text);
    const int line = ownLineOf(kernel.line);
    for (const Declaration& declaration : outlineOf(tokens)) {
        if (declaration.body.empty() || line < declaration.tokens.front().line || line > declaration.body.front().line)
            continue;
        const auto parameters = splitAtCommas(declaration.parameters, true);
        const auto isOwn = [](std::span<const Token> written, const Parameter& parameter) {
            return parameter.name.empty() || hasAnyOf(written, {parameter.name});
        };
        if (!std::ranges::equal(parameters, kernel.parameters, isOwn))
            continue;
        for (std::size_t place = 0; place < parameters.size(); ++place)
            isRestricted[place] = hasAnyOf(parameters[place], words);
    }
    return isRestricted;
}

} // namespace kp::sim
