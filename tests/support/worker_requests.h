#pragma once

#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/playground_file.h"
#include "plan/plan_check.h"
#include "worker/client.h"

#include <gmock/gmock.h>

// What the tests of local and of remote workers send them.
namespace kp::requests {

constexpr std::string_view squares = R"(__global__ void square(int* out) {
    out[threadIdx.x] = threadIdx.x * threadIdx.x;
    if (threadIdx.x == 0) printf("caf\xE9\n");
}
//| format = 1
//| buffers.out = { type = "int", shape = [2, 3] }
//| launch = [{ kernel = "square", grid = 1, block = 6, args = ["out"] }]
)";

constexpr std::string_view endless = R"(__global__ void count(unsigned long long* n) {
    while (atomicAdd(n, 1) != ~0ull) {}
}
//| format = 1
//| timeout = 0
//| buffers.n = { type = "unsigned long long", shape = 1, init = 0 }
//| launch = [{ kernel = "count", grid = 1, block = 1, args = ["n"] }]
)";

inline RunRequest requestFor(std::string_view playground) {
    const PlaygroundText text = splitPlayground(playground);
    const Setup setup = parseSetup(*text.setup).setup;
    return {setup, compile(compileRequestFor(text.source, setup, simulatorProfiles().front(), ""))};
}

inline auto losesItsWorker(bool onRequest, const std::string& words = "") {
    return testing::Throws<WorkerLost>(testing::AllOf(testing::Field(&WorkerLost::wasStopped, onRequest),
                                                      testing::Property(&WorkerLost::what, testing::HasSubstr(words))));
}

} // namespace kp::requests
