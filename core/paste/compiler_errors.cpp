#include "paste/compiler_errors.h"

#include "syntax/characters.h"

namespace kp::paste {

ClassifiedError classify(const Finding& error) {
    const std::string_view message = error.message;
    constexpr std::string_view lead = "identifier \"";
    if (const std::size_t end = message.find("\" is undefined"); message.starts_with(lead) && end != message.npos)
        return {ErrorKind::UndefinedName, message.substr(lead.size(), end - lead.size())};
    if (message.ends_with("does not apply here") || message.starts_with("incomplete type"))
        return {ErrorKind::MisreadFunction};
    const auto says = [&](std::string_view words) { return contains(message, words); };
    if (says("no operator") && (says("float2") || says("float3") || says("float4")))
        return {ErrorKind::NoVectorOperator};
    // The first that fits holds.
    constexpr std::pair<std::string_view, ErrorKind> phrases[] = {
        {"expected a \";\"", ErrorKind::ExpectedSemicolon},
        {"expected a \"<\"", ErrorKind::ExpectedTemplateArguments},
        {"expected a", ErrorKind::ExpectedOtherToken},
        {"no instance of", ErrorKind::NoMatchingFunction},
        {"has no member", ErrorKind::NoSuchMember},
        {"apparent call", ErrorKind::NotCallable},
        {"literal", ErrorKind::MalformedNumber},
        {"extra text", ErrorKind::MalformedNumber},
        {"invalid combination of type", ErrorKind::TypesRunTogether},
        {"transfer of control bypasses", ErrorKind::JumpOverInitialisation},
        {"pycuda-complex.hpp", ErrorKind::NoPyCudaComplexHeader},
        {"cupy/complex.cuh", ErrorKind::NoCuPyComplexHeader},
    };
    for (const auto& [words, kind] : phrases) {
        if (says(words))
            return {kind};
    }
    return {};
}

} // namespace kp::paste
