#pragma once

#include "syntax/lexer.h"

#include <optional>
#include <string>

// What an editor asks about the names of a source. None of it needs the source to compile. Offsets count bytes.
namespace kp {

/// The name that `offset` is in or just after. Empty in a comment or a string, and between other tokens.
std::string_view nameAt(std::string_view text, std::size_t offset);

struct Definition {
    std::size_t text = 0; ///< Which of the texts has it.
    std::size_t offset = 0;
    std::string heading; ///< On one line: a function's signature, or the line that declares anything else.
};

/// Where `name`, as it is used at `offset` of the first text, is declared: in the enclosing function, or else at file
/// scope or as a member in any of the texts. A function's body comes before its prototype.
std::optional<Definition> findDefinition(std::span<const std::string_view> texts, std::string_view name,
                                         std::size_t offset);

/// The names in the code that start with `prefix`, each once, without the one that is being typed at `offset`.
std::vector<std::string> namesStartingWith(std::string_view text, std::string_view prefix, std::size_t offset);

/// A call whose closing bracket has not come yet.
struct OpenCall {
    std::string name;       ///< "<<<" between the angle brackets of a launch.
    std::size_t offset = 0; ///< Of the name.
    int argument = 0;       ///< The one that is being written, from 0.
};

/// The innermost at the end of `text`.
std::optional<OpenCall> openCallAtEndOf(std::string_view text);

/// The part of a signature that is this parameter. It is empty, and at the end, where there are too few.
std::string_view parameterOf(std::string_view signature, int number);

} // namespace kp
