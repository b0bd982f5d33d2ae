#pragma once

#include "paste/scan.h"

namespace kp::paste {

/// A stretch of a post.
struct Piece {
    enum class Kind {
        Code,      ///< What may stand at file scope.
        Statement, ///< C++ from inside a function that was not posted, or the dots that stand for some.
        Prose,     ///< Also logs, commands, Python and Java.
    };

    Kind kind = Kind::Prose;
    std::size_t first = 0; ///< These two are places among the tokens.
    std::size_t end = 0;
    Declaration declaration; ///< Of code.
    int openBraces = 0;      ///< Of a function whose end is missing.
    int listing = 0; ///< The number of its stretch of code. Prose ends one, and so does defining something again.

    bool isFunction() const { return kind == Kind::Code && !declaration.body.empty(); }
    bool isKernel() const { return isFunction() && declaration.isKernel(); }
    bool isForDevice() const { return isKernel() || (isFunction() && declaration.says("__device__")); }
    bool isMain() const { return isFunction() && name() == "main"; }
    std::string_view name() const { return declaration.names.empty() ? "" : declaration.names[0]; }
    /// What two pieces share where they cannot stand in one program; empty for what may be repeated.
    std::string identity() const;
};

/// Parts code from prose by the shape of declarations. Every token is in one piece.
std::vector<Piece> piecesOf(const Scan& scan);

/// Whether the rest of the line, inside a function, is a remark that is no comment.
bool isRemark(const Scan& scan, std::size_t first);

/// Whether these dots stand for statements that were left out.
bool isOmission(const Scan& scan, std::size_t at);

} // namespace kp::paste
