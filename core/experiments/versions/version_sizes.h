#pragma once

#include "model/report.h"
#include "model/setup.h"

// Times can be held against each other only at one size of the problem.
namespace kp {

/// The cells of the largest input, or of the largest buffer where none is an input. `buffers` are the set-up's.
std::int64_t sizeOfProblem(const Setup& setup, std::span<const BufferLayout> buffers);

/// Gives `setup` those values of `model` on which the shapes of the model's inputs depend, as far as it has such
/// values. Others stay, since they may be what tells two versions apart.
void takeSizes(Setup& setup, const Setup& model);

} // namespace kp
