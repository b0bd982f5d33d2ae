#pragma once

#include "infer/draft/missing_names.h"
#include "infer/stated/card_names.h"
#include "model/program.h"
#include "model/setup.h"

#include <functional>

// Makes a set-up for kernels that come without one, in three steps that each have a folder:
//   stated/  what the text around the kernels says: host code in C++, Java or Python, and sentences;
//   kernel/  how a kernel indexes its arrays, and so what each of its numbers is for;
//   draft/   a launch that keeps what is stated and guesses the rest, tried on the simulator.
namespace kp {

using Compiler = std::function<Program(const CompileRequest&)>;

struct InferredSetup {
    Setup setup;
    std::vector<Finding> findings; ///< Mistakes of the host code that a set-up cannot hold. Lines count in the text.
};

/// Completes a set-up for source that compiles with it. What the clues say is kept, and the rest is marked as guessed.
InferredSetup inferSetup(const std::string& source, Setup setup, const Clues& clues, const Compiler& compile);

/// The set-up with a loop that runs until it converges, where its kernel is a stencil.
std::optional<Setup> withStencilLoop(const std::string& source, const Setup& setup, const Program& program);

} // namespace kp
