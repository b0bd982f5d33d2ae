#pragma once

#include <cstdint>
#include <string>

namespace kp {

/// The source of a kernel `name(int* out, const int* in, int n)` that is made up from the seed. It has what compiled
/// code must get right: branches and loops that part a warp, uniform and stepping values of every width, NaNs,
/// barriers, shuffles, and accesses of every shape, a few of them out of bounds. It has no races.
///
/// A block has at most 128 threads. `in` has 1,024 elements, and `out` has 8 for each of the `n` threads.
std::string randomKernel(const std::string& name, std::uint32_t seed);

} // namespace kp
