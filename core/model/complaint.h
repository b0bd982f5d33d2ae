#pragma once

#include <string>

namespace kp {

/// What a compiler's message says, for code that answers it. Only core/compile knows the compilers' words.
struct Complaint {
    enum class Kind {
        Other,
        UndefinedName,
        MissingFile,
        RedefinedMacro,
        MisreadFunction, ///< A function was taken for a variable, as happens where its first parameter's type is
                         ///< unknown.
        ExpectedSemicolon,
        ExpectedTemplateArguments,
        ExpectedOtherToken,
        NoMatchingFunction,
        NoSuchMember,
        NotCallable,
        MalformedNumber,
        TypesRunTogether, ///< As after a struct without its semicolon.
        JumpOverInitialisation,
        NoVectorOperator, ///< Such as + for a float3.
    };

    Kind kind = Kind::Other;
    std::string subject; ///< The first name or file that it quotes, if any.

    /// Empty for any other complaint.
    std::string_view undefinedName() const { return kind == Kind::UndefinedName ? std::string_view(subject) : ""; }
    bool expectsToken() const {
        return kind == Kind::ExpectedSemicolon || kind == Kind::ExpectedTemplateArguments ||
               kind == Kind::ExpectedOtherToken;
    }
};

} // namespace kp
