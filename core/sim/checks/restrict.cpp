#include "sim/checks/restrict.h"

#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>
#include <set>

namespace kp::sim {

namespace {

using Words = std::set<std::string_view>;

/// The keyword, and the macros and type aliases that stand for it.
Words spellingsOfRestrict(std::span<const SourceFile> files) {
    Words words{"__restrict__", "__restrict"};
    const auto isSpelling = [&](const Token& token) { return words.contains(token.text); };
    for (const SourceFile& file : files) {
        const std::vector<Token> tokens = lex(file.text);
        for (const Declaration& declaration : outlineOf(tokens)) {
            const bool isAlias = declaration.kind == Declaration::Kind::Type &&
                                 (declaration.says("typedef") || declaration.says("using"));
            const bool isMacro = declaration.kind == Declaration::Kind::Directive;
            if ((isAlias || isMacro) && std::ranges::any_of(declaration.tokens, isSpelling))
                words.insert(declaration.names.begin(), declaration.names.end());
        }
    }
    return words;
}

/// The tokens behind the __restrict__ of a parameter, among which is its name. None if it has no such word.
std::span<const Token> restrictedPartOf(std::span<const Token> parameter, const Words& spellings) {
    const auto word = std::ranges::find_if(parameter.rbegin(), parameter.rend(),
                                           [&](const Token& token) { return spellings.contains(token.text); });
    if (word == parameter.rend())
        return {};
    const std::span rest(word.base(), std::ranges::find(word.base(), parameter.end(), "=", &Token::text));
    // In `float* __restrict__* rows` it is the rows that are restricted, and not the parameter.
    const bool isOfInnerPointer = !rest.empty() && rest.front().text == "*";
    return isOfInnerPointer ? std::span<const Token>() : rest;
}

} // namespace

RestrictedParameters::RestrictedParameters(const Program& program)
    : m_restrictsKernelPointers(program.restrictsKernelPointers) {
    const auto lacksWord = [](const SourceFile& file) { return file.text.find("__restrict") == std::string::npos; };
    if (std::ranges::all_of(program.files, lacksWord))
        return;
    const Words spellings = spellingsOfRestrict(program.files);
    for (int file = 0; file < std::ssize(program.files); ++file) {
        const std::vector<Token> tokens = lex(program.files[file].text);
        // Any pair of brackets is read as a list of parameters, which also finds those of methods and lambdas.
        for (std::size_t open = 0, statementStart = 0; open < tokens.size(); ++open) {
            if (isOneOf(tokens[open].text, {";", "{", "}"}))
                statementStart = open + 1;
            const std::size_t close = tokens[open].text == "(" ? closingBracket(tokens, open) : tokens.size();
            if (close == tokens.size())
                continue;
            for (const std::span parameter : splitAtCommas({&tokens[open + 1], &tokens[close]}, true)) {
                for (const Token& word : restrictedPartOf(parameter, spellings))
                    m_declared.push_back({word.text, lineInFileNumber(file, tokens[statementStart].line),
                                          lineInFileNumber(file, tokens[close].line)});
            }
        }
    }
}

bool RestrictedParameters::contains(std::string_view parameter, int line) const {
    return std::ranges::any_of(m_declared, [&](const Declared& declared) {
        return declared.firstLine <= line && line <= declared.lastLine && declared.name == parameter;
    });
}

std::vector<bool> RestrictedParameters::ofKernel(const Kernel& kernel) const {
    std::vector<bool> isRestricted;
    isRestricted.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters)
        isRestricted.push_back((m_restrictsKernelPointers && !kernel.isLibrarys) ||
                               contains(parameter.name, kernel.line));
    return isRestricted;
}

} // namespace kp::sim
