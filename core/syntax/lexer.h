#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace kp {

struct Token {
    enum class Kind { Name, Number, String, Character, Punctuation };

    Kind kind;
    std::string_view text; ///< A view into the source.
    int line;              ///< From 1.
};

/// The tokens of CUDA C++ text, without comments. It never fails: what it does not know is punctuation, and an
/// unclosed quote ends with its line.
std::vector<Token> lex(std::string_view source);

/// The source from the first of the tokens to the last.
std::string_view textOf(std::span<const Token> tokens);

bool isIdentifier(std::string_view text);

} // namespace kp
