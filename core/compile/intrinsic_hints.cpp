#include "compile/intrinsic_hints.h"

#include "platform/format.h"
#include "syntax/outline.h"

#include <algorithm>

namespace kp {

namespace {

using Tokens = std::span<const Token>;

bool says(const Finding& finding, std::string_view words) { return finding.message.find(words) != std::string::npos; }

std::string_view textAt(Tokens tokens, std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; }

std::string hintAtComponent(const Finding& finding, Tokens tokens, std::size_t at) {
    const std::string_view name = tokens[at].text;
    const bool isBuiltIn = name == "threadIdx" || name == "blockIdx" || name == "blockDim" || name == "gridDim";
    const bool isAboutItsType = says(finding, "uint3") || says(finding, "dim3") || says(finding, "must have");
    const std::string_view member = textAt(tokens, at + 1) == "." ? textAt(tokens, at + 2) : "";
    const bool hasComponent = member == "x" || member == "y" || member == "z";
    // Host code often has variables of its own with two of these names.
    const bool isDeclaredByUser = std::ranges::adjacent_find(tokens, [&](const Token& type, const Token& variable) {
                                      return type.text == "dim3" && variable.text == name;
                                  }) != tokens.end();
    if (!isBuiltIn || !isAboutItsType || hasComponent || isDeclaredByUser)
        return {};
    return formatted("{0} is three numbers, x, y and z: write {0}.x", name);
}

/// With its mask. 0 for what takes none.
std::size_t fewestArgumentsOf(std::string_view name) {
    if (!name.starts_with("__") || !name.ends_with("_sync"))
        return 0;
    return name.starts_with("__shfl") || name == "__match_all_sync" ? 3 : 2;
}

std::string hintAtMask(Tokens tokens, std::size_t at) {
    if (textAt(tokens, at + 1) != "(")
        return {};
    const Tokens arguments = tokens.subspan(at + 2, closingBracket(tokens, at + 1) - at - 2);
    if (arguments.empty() || splitAtCommas(arguments).size() + 1 != fewestArgumentsOf(tokens[at].text))
        return {};
    return formatted("the mask of the lanes that take part comes first; for a whole warp, write {}(0xffffffff, {})",
                     tokens[at].text, textOf(arguments));
}

std::string hintAtSubscript(const Finding& finding, Tokens tokens, std::size_t at) {
    if (textAt(tokens, at + 1) != "[" || !says(finding, "has no effect"))
        return {};
    const std::vector<Tokens> indices = splitAtCommas(tokens.subspan(at + 2, closingBracket(tokens, at + 1) - at - 2));
    if (indices.size() != 2)
        return {};
    return formatted("C++ drops what stands before the comma, so this is {0}[{2}]: write {0}[{1} * columns + {2}]",
                     tokens[at].text, textOf(indices[0]), textOf(indices[1]));
}

} // namespace

std::string hintAtMisuse(const Finding& finding, Tokens tokens) {
    const auto line = std::ranges::equal_range(tokens, ownLineOf(finding.line), {}, &Token::line);
    const bool isAboutCall =
        finding.complaint.kind == Complaint::Kind::NoMatchingFunction || says(finding, "too few arguments");
    for (const Token& token : line) {
        const std::size_t at = &token - tokens.data();
        for (const std::string& hint : {hintAtComponent(finding, tokens, at), isAboutCall ? hintAtMask(tokens, at) : "",
                                        hintAtSubscript(finding, tokens, at)}) {
            if (!hint.empty())
                return hint;
        }
    }
    return {};
}

} // namespace kp
