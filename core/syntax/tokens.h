#pragma once

#include "syntax/lexer.h"

namespace kp {

using Tokens = std::span<const Token>;

/// Whether one of the tokens is this word.
bool mentions(Tokens tokens, std::string_view word);

/// The place of the first token that is this word, or the number of tokens.
std::size_t placeOfWord(Tokens tokens, std::string_view word);

/// How many tokens the directive has whose # is the first of them. All must be views into one text.
std::size_t directiveLength(Tokens tokens);

/// How the token changes the depth of template arguments: 1 for <, and -2 for >>, which closes two lists.
int angleStep(std::string_view token);

/// How tightly one of C's binary operators binds, from 1 for || to 10 for *. It is 0 for any other token.
int precedenceOf(std::string_view token);

} // namespace kp
