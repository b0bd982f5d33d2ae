#pragma once

#include "syntax/lexer.h"

#include <optional>

namespace kp::shrink {

using Tokens = std::span<const Token>;

/// A C++ expression, as far as it tells how large a number is. Casts and namespaces are left out.
struct Formula {
    enum class Kind {
        Unknown,
        Literal,   ///< A number, or numbers joined by * and << on one line: what a fix can lower.
        Constant,  ///< A number that is not written out, as sizeof(float).
        Name,      ///< `text`
        Member,    ///< operands[0].text
        Subscript, ///< operands[0][operands[1]]
        Call,      ///< text(operands…)
        List,      ///< {operands…}
        Binary,    ///< operands[0] text operands[1]
        Choice,    ///< operands[0] ? operands[1] : operands[2]
    };

    Kind kind = Kind::Unknown;
    std::string_view text; ///< Of a Literal, the name that it is given to, if any.
    std::vector<Formula> operands;
    double value = 0;
    bool isInteger = true;
    Tokens tokens; ///< Of a Literal.
};

/// It takes any tokens. What is too long or not understood is Unknown.
Formula formulaOf(Tokens tokens);

struct WrittenNumber {
    double value = 0;
    bool isInteger = true;
    std::string_view suffix; ///< As "ULL" or "f".
};

std::optional<WrittenNumber> readNumber(std::string_view text);

} // namespace kp::shrink
