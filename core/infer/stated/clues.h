#pragma once

#include <climits>
#include <string>

namespace kp {

/// What a paste holds beside its kernels.
struct Clues {
    std::string text;     ///< All of it, decoded: prose, Python and Java too.
    std::string hostCode; ///< Its C++ that is no device code, repaired. It may be cut off, dotted or mere statements.
    int firstLine = 0;    ///< Launches from Python outside these lines belong to other versions of the kernel.
    int endLine = INT_MAX;
};

} // namespace kp
