#pragma once

#include "platform/format.h"
#include "support/playground_run.h"

#include <algorithm>

namespace kp {

/// Runs `body` as a kernel of two blocks of 64 threads. All of `before` is line 1, and the body starts in line 2.
/// `out` holds 128 zeros, `raw` 128 numbers that nothing has set, and n is 128.
inline PlaygroundRun runKernelBody(std::string before, std::string_view body, const Target& target = {}) {
    std::ranges::replace(before, '\n', ' ');
    return PlaygroundRun(playground(formatted("{} __global__ void k(int* out, int* raw, int n) {{ "
                                              "[[maybe_unused]] int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n"
                                              "{}\n}}",
                                              before, body),
                                    "options = ['-w']\n"
                                    "buffers.out = { type = 'int', shape = 128, init = 0 }\n"
                                    "buffers.raw = { type = 'int', shape = 128 }\n"
                                    "launch = [{ kernel = 'k', args = ['out', 'raw', 128], grid = 2, block = 64 }]\n"),
                         target);
}

} // namespace kp
