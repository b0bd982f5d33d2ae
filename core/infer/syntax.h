#pragma once

#include "syntax/lexer.h"

#include <functional>
#include <string>

// A forgiving parser of C++ and of what resembles it. A statement that it cannot read is passed over.
namespace kp::infer {

struct Node {
    enum class Kind {
        Unknown,
        Name, ///< Without its namespaces; `type` holds any template arguments.
        Number,
        String, ///< Without its quotes.
        SizeOf, ///< Of `text`.
        Unary,
        Binary,
        Assign, ///< Also ++ and --; `type` is "after" where those follow their operand.
        Choice,
        Call, ///< The function, then its arguments.
        Index,
        Slice, ///< Python's start:stop:step.
        Member,
        Cast,   ///< To `type`.
        List,   ///< In any brackets, or joined by commas.
        New,    ///< An array of `type`, with its extents.
        Launch, ///< The kernel, the list in the chevrons, the list of arguments.
        Sequence,
        Block,
        If,
        Loop, ///< Its start, condition, step and body.
        Return,
        Jump,     ///< break or continue.
        Declare,  ///< `text` of `type`: its value, then its extents.
        Function, ///< Its list of parameters and its body. `type` holds all that stands before the name.
    };

    Kind kind = Kind::Unknown;
    std::string text; ///< A name, a number or an operator.
    std::vector<Node> parts;
    std::string type;
    int line = 0;

    bool is(Kind wanted, std::string_view word) const { return kind == wanted && text == word; }
};

std::vector<Node> parseStatements(std::span<const Token> tokens);

/// Calls `visit` for the node and everything in it.
void forEachNode(const Node& node, const std::function<void(const Node&)>& visit);

/// The tokens without directives and with macros expanded. A macro that `isKept` and that is one number, or in
/// brackets, becomes the declaration of a constant instead.
std::vector<Token> expandMacros(std::span<const Token> tokens,
                                const std::function<bool(std::string_view)>& isKept = {});

} // namespace kp::infer
