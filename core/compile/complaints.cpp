#include "compile/complaints.h"

#include <utility>

namespace kp {

namespace {

Complaint::Kind kindOfMessage(std::string_view message) {
    using enum Complaint::Kind;
    const auto has = [&](std::string_view words) { return message.find(words) != std::string_view::npos; };
    if (message.starts_with("identifier \"") && has("\" is undefined"))
        return UndefinedName;
    if (message.ends_with("does not apply here") || message.starts_with("incomplete type"))
        return MisreadFunction;
    if (has("no operator") && (has("float2") || has("float3") || has("float4")))
        return NoVectorOperator;
    // The first that fits holds.
    constexpr std::pair<std::string_view, Complaint::Kind> phrases[] = {
        {"open source file", MissingFile},
        {"redefinition of macro", RedefinedMacro},
        {"expected a \";\"", ExpectedSemicolon},
        {"expected a \"<\"", ExpectedTemplateArguments},
        {"expected a", ExpectedOtherToken},
        {"no instance of", NoMatchingFunction},
        {"has no member", NoSuchMember},
        {"apparent call", NotCallable},
        {"literal", MalformedNumber},
        {"extra text", MalformedNumber},
        {"invalid combination of type", TypesRunTogether},
        {"transfer of control bypasses", JumpOverInitialisation},
    };
    for (const auto& [words, kind] : phrases) {
        if (has(words))
            return kind;
    }
    return Other;
}

} // namespace

Complaint classifyDiagnostic(std::string_view message) {
    const std::size_t open = message.find('"');
    const std::string_view rest = open == std::string_view::npos ? "" : message.substr(open + 1);
    return {kindOfMessage(message), std::string(rest.substr(0, rest.find('"')))};
}

} // namespace kp
