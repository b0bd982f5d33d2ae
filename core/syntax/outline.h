#pragma once

#include "syntax/lexer.h"

#include <string>

namespace kp {

/// One thing that stands at file scope, or directly in a namespace or an extern "C" block.
struct Declaration {
    enum class Kind {
        Directive,
        Function, ///< With its body, or a prototype.
        Type,     ///< A struct, class, union, enum, typedef or alias.
        Scope,    ///< The opening or the closing of a namespace or an extern "C" block; a using directive.
        Other,    ///< Variables, and what is not understood.
    };

    Kind kind = Kind::Other;
    std::span<const Token> tokens;
    std::vector<std::string_view> names; ///< What it declares or defines.
    std::span<const Token> parameters;   ///< Of a function, without the brackets.
    std::span<const Token> body;         ///< Of a function, with the braces; empty for a prototype.

    /// Whether the word stands before the body, as a qualifier does.
    bool says(std::string_view word) const;
    bool isKernel() const { return kind == Kind::Function && says("__global__"); }
};

/// Splits tokens by their brackets alone, so it takes any text. What is cut off ends with the tokens.
std::vector<Declaration> outlineOf(std::span<const Token> tokens);

/// The place of the bracket that closes the one at `open`, or the number of tokens.
std::size_t closingBracket(std::span<const Token> tokens, std::size_t open);

/// Splits at the commas outside brackets. With `inAngles`, < and > are brackets too, as in a list of parameters.
std::vector<std::span<const Token>> splitAtCommas(std::span<const Token> tokens, bool inAngles = false);

} // namespace kp
