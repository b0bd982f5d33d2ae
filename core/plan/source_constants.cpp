#include "plan/source_constants.h"

#include "expression/expression.h"
#include "expression/expression_node.h"
#include "platform/format.h"
#include "syntax/constants.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace kp {

namespace {

/// Macros that use each other can multiply without end.
constexpr int deepestExpansion = 32;
constexpr std::size_t longestExpansion = 4000;
/// A generated header can hold thousands of macros that are no numbers.
constexpr std::size_t mostConstantsTried = 200;

} // namespace

SourceConstants::SourceConstants(const Setup& setup, std::span<const SourceFile> files)
    : m_setup(setup), m_constants(constantsOf(files)) {}

bool SourceConstants::isSetFromOutside(std::string_view name) const {
    return findNamed(m_setup.defines, name) || std::ranges::any_of(m_setup.options, [&](const std::string& option) {
               const std::string_view macro = std::string_view(option).substr(option.starts_with("-D") ? 2 : 0);
               return std::ranges::count(lex(macro), name, &Token::text) > 0;
           });
}

/// As text, since `#define B A * 3` with `#define A 1 + 2` is 7 to the compiler.
void SourceConstants::expand(std::string_view name, int depth, std::string& text) const {
    const NamedExpr* constant = findNamed(m_constants, name);
    if (!constant) {
        text.append(name) += ' ';
        return;
    }
    if (isSetFromOutside(name))
        throw InputError(formatted("the set-up gives {} to the compiler", name));
    if (constant->value.empty())
        throw InputError(formatted("{} is defined in several ways", name));
    if (depth > deepestExpansion || text.size() > longestExpansion)
        throw InputError("it is too long to work out");
    for (const Token& token : lex(constant->value))
        expand(token.text, depth + 1, text);
}

std::optional<Number> SourceConstants::valueOf(std::string_view name) const {
    if (!findNamed(m_constants, name) || findNamed(m_setup.defines, name) || findMathConstant(name))
        return std::nullopt;
    try {
        std::string text;
        expand(name, 0, text);
        return Expression::parse(text, {}).evaluate({});
    } catch (const InputError& error) {
        throw InputError(formatted("the source's {} cannot be used here: {}", name, error.what()));
    }
}

std::vector<std::pair<std::string, Number>> SourceConstants::known(std::size_t most) const {
    std::vector<std::pair<std::string, Number>> numbers;
    for (const NamedExpr& constant : std::span(m_constants).first(std::min(m_constants.size(), mostConstantsTried))) {
        try {
            const bool isWanted = numbers.size() < most && !findNamed(m_setup.values, constant.name);
            if (const std::optional<Number> number = isWanted ? valueOf(constant.name) : std::nullopt)
                numbers.emplace_back(constant.name, *number);
        } catch (const InputError&) {
            continue;
        }
    }
    return numbers;
}

SetupCheck checkBeforeCompiling(const Setup& setup, const DeviceInfo& device) {
    SetupCheck check = checkSetup(setup, nullptr, device);
    std::erase_if(check.findings, [](const Finding& finding) { return !finding.complaint.undefinedName().empty(); });
    return check;
}

} // namespace kp
