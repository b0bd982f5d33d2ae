#pragma once

#include "model/program.h"
#include "model/setup.h"

#include <climits>
#include <functional>

namespace kp {

using Compiler = std::function<Program(const CompileRequest&)>;

/// What a paste holds beside its kernels.
struct Clues {
    std::string text;     ///< All of it, decoded: prose, Python and Java too.
    std::string hostCode; ///< Its C++ that is no device code, repaired. It may be cut off, dotted or mere statements.
    int firstLine = 0;    ///< Launches from Python outside these lines belong to other versions of the kernel.
    int endLine = INT_MAX;
};

struct InferredSetup {
    Setup setup;
    std::vector<Finding> findings; ///< Mistakes of the host code that a set-up cannot hold. Lines count in the text.
};

/// Adds a define or a texture for a name that the source uses and nothing declares. False where it cannot be one.
bool declareMissingName(std::string_view name, std::string_view source, const Clues& clues, Setup& setup);

/// Completes a set-up for source that compiles with it. What the clues say is kept, and the rest is marked as guessed.
InferredSetup inferSetup(const std::string& source, Setup setup, const Clues& clues, const Compiler& compile);

/// The simulator's profile for a card that the text names, as "sim:gt755m"; else empty.
std::string profileNamedIn(std::string_view text);

/// The set-up with a loop that runs until it converges, where its kernel is a stencil.
std::optional<Setup> withStencilLoop(const std::string& source, const Setup& setup, const Program& program);

} // namespace kp
