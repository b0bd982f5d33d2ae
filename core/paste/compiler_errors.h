#pragma once

#include "model/finding.h"

namespace kp::paste {

/// The errors of NVRTC and nvcc that a repair can answer.
enum class ErrorKind {
    Other,
    UndefinedName,
    MisreadFunction, ///< A function was taken for a variable, as happens where its first parameter's type is unknown.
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
    NoPyCudaComplexHeader,
    NoCuPyComplexHeader,
};

struct ClassifiedError {
    ErrorKind kind = ErrorKind::Other;
    std::string_view name; ///< The undefined one, as a view into the message; else empty.
};

/// The only place in this folder that knows the compilers' words.
ClassifiedError classify(const Finding& error);

} // namespace kp::paste
