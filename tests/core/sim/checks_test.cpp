#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// `body` starts in line 2. `out` holds 256 zeros, and `raw` 256 numbers that nothing has set.
PlaygroundRun runBody(const std::string& body, const std::string& launch = "grid = 2, block = 128",
                      const Target& target = {}, const std::string& more = "") {
    return PlaygroundRun(
        playground(
            "__global__ void k(int* out, int* raw, int n) { int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n" +
                body + "\n}",
            "buffers.out = { type = 'int', shape = 256, init = 0 }\nbuffers.raw = { type = 'int', shape = 256 }\n"
            "launch = [{ kernel = 'k', args = ['out', 'raw', 256], " +
                launch + " }]\n" + more),
        target);
}

TEST(Checks, CorrectIdiomsDrawNothing) {
    const std::string idioms[] = {
        "((char*)out)[i] = t;",
        "__shared__ char c[128]; c[t] = t; __syncthreads(); out[i] = ((int*)c)[t / 4];",
        "__shared__ int s[128]; s[t] = t; __syncwarp(); out[i] = s[t ^ 1];",
        "__shared__ int s[128]; s[t] = t; if (t % 32 < 16) { __syncwarp(0xffff); out[i] = s[t ^ 1]; }",
        "int old = *out, seen; do { seen = old; old = atomicCAS(out, seen, seen + 2); } while (old != seen);",
        "if (atomicAdd(out, 1) == n - 1) *out = 0;",
        R"(raw[i] = t; __threadfence(); __syncthreads();
           if (t == 0 && atomicAdd(out, 1) == 1) { __threadfence(); out[1] = raw[5] + raw[200]; })",
        R"(if (i == 200) { out[1] = 7; __threadfence(); *(volatile int*)out = 1; }
           if (i == 0) { while (*(volatile int*)out == 0) {} __threadfence(); out[2] = out[1]; })",
        "int v; if (t % 2) v = t; if (t % 2) out[i] = v;",
        "int v = t; if (t < 8) for (int step = 4; step; step /= 2) v += __shfl_down_sync(0xff, v, step); out[i] = v;",
        "int* p = (int*)malloc(8); p[0] = t; out[i] = p[0]; free(p);",
        "atomicExch(raw + i, 1); out[i] = raw[i];",
        "int part[8]; part[t % 8] = t; out[i] = part[t % 8];",
    };
    for (const std::string& body : idioms)
        EXPECT_EQ(runBody(body).findingsText(), "") << body;
}

TEST(Checks, MistakesAreNamed) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"((char*)out)[i / 2] = t;", "error race at line 2"},
        {"out[i] = 1;\nif (t == 0) out[255 - i] += 1;", "between blocks"},
        {"__shared__ int s[128]; s[t] = t;\n__syncwarp(); out[i] = s[t ^ 32];", "between the warps of a block"},
        {"__shared__ int s[128]; s[t] = t;\nout[i] = s[(t + 1) % 128];", "put a __syncthreads()"},
        {"out[t % 2] += 1;", "use an atomic"},
        {"__shared__ int s[128]; s[t] = t;\nout[i] = s[t ^ 1];", "in line 2, and nothing orders the two"},
        {"__shared__ int sum; if (t == 0) sum = 0; __syncthreads(); atomicAdd(&sum, 1);\nout[i] = sum;", "error race"},
        {"while (atomicCAS(out, 0, 1)) {}\nout[1] += 1; atomicExch(out, 0);", "error race at line 3"},
        {"int bins[4];\nfor (int k = 0; k < n; ++k) bins[k % 4] += k;\nout[i] = bins[t % 4];",
         "line 3: thread (0,0,0) of block (0,0,0) uses bins[0]"},
        {"int few[4] = {}, more[4]; more[t % 4] = few[t % 4];\nout[i] = more[1];", "uses more[1]"},
        {"atomicAdd(raw + i, 1);", "updates raw[0], which nothing has written"},
        {"int total;\nfor (int k = 0; k < t; ++k) total += k;\nout[i] = t ? total : 0;",
         "uninitialized-read at line 3: thread (1,0,0) of block (0,0,0) uses total"},
        {"out[i] = 0; if (t < 20) out[i] = __shfl_down_sync(~0u, t, 1);", "shuffles from lane 20"},
        {"if (t < 16) __syncwarp();\n__syncthreads();", "error warp-sync at line 2"},
        {"out[i] = n % (t - 3ll);", "thread (3,0,0) of block (0,0,0) divides a whole number by zero"},
        {"if (i == 0) printf(\"%zu\", sizeof n);", "warning printf-format"},
        {"if (i % 2) raw[i] = 1;", "128 of the 256 elements of raw were never written, first raw[0]"},
    };
    for (const auto& [body, message] : mistakes)
        EXPECT_THAT(runBody(body).findingsText(), HasSubstr(message)) << body;
}

TEST(Checks, ARacyKernelGivesOneResultAndOneFinding) {
    const auto race = [] {
        return runBody("printf(t || blockIdx.x ? \"\" : \"once \"); out[t % 4] += 1 + atomicAdd(out + 9, 1) % 3;",
                       "grid = 300, block = 64", {}, "loop.count = 3");
    };
    const PlaygroundRun first = race();
    EXPECT_EQ(first.numbers("out")[9], 3 * 300 * 64);
    EXPECT_EQ(first.report.output, "once once once ");
    EXPECT_EQ(first.report.findings.size(), 1) << first.findingsText();
    for (int again = 0; again < 5; ++again) {
        const PlaygroundRun next = race();
        EXPECT_EQ(next.findingsText(), first.findingsText());
        EXPECT_EQ(next.numbers("out"), first.numbers("out"));
    }
}

class CheckingOn : public OnTarget {};

TEST_P(CheckingOn, AFaultNamesItsThreadsAndLeavesTheDeviceAlive) {
    const PlaygroundRun run = runBody("out[i] = 7;", "grid = 3, block = 100", GetParam());
    EXPECT_THAT(run.findingsText(),
                HasSubstr("line 2: thread (56,0,0) of block (2,0,0) writes out[256], but out has 256 elements; 43 more "
                          "threads do the same | 300 threads run for 256 elements"));
    ASSERT_EQ(run.report.findings.size(), 1);
    EXPECT_THAT(run.report.findings[0].affected.rows, ElementsAre(0xF8000000));
    EXPECT_EQ(run.numbers("out")[255], 7);
}

TEST_P(CheckingOn, FollowsPointersThroughChoicesAndLoops) {
    const auto findings = [&](const std::string& body) {
        return runBody(body, "grid = 1, block = 32", GetParam()).findingsText();
    };
    EXPECT_THAT(findings("int* p = t % 2 ? raw : out; p[t == 5 ? n : t] = 1;"),
                HasSubstr("thread (5,0,0) of block (0,0,0) writes raw[256]"));
    EXPECT_THAT(findings("int sum = 0; for (int k = 0; k < n; ++k) sum += out[k * 3 + t / 31]; raw[t] = sum;"),
                HasSubstr("thread (0,0,0) of block (0,0,0) reads out[258]"));
    EXPECT_THAT(findings("const int* p = out + n - 3 + t / 31; raw[t] = p[0] + p[1] + p[2];"),
                HasSubstr("thread (31,0,0) of block (0,0,0) reads out[256]"));
    EXPECT_THAT(findings("raw[t] = out[out[t] + t - 1];"), HasSubstr("reads out[-1]"));
}

TEST_P(CheckingOn, TheTimeLimitIsBlamedOnItsLaunchAndLine) {
    // On a GPU the loop ends by itself within a minute.
    const PlaygroundRun run(playground("__global__ void k(volatile int* out, int turns) {\nfor (int turn = 0; turn < "
                                       "turns && out[0] == 0; ++turn) {}\n}",
                                       R"(
timeout = 2
loop.count = 100
buffers.out = { type = 'int', shape = 1, init = 0 }
launch = [{ kernel = 'k', grid = 4, block = 256, args = ['out', 'iteration == 57 ? 100000000 : 1'] }])"),
                            GetParam());
    ASSERT_THAT(run.findingsText(), AllOf(HasSubstr("error timeout at line 2"), Not(HasSubstr("device-error"))));
    EXPECT_EQ(run.report.findings[0].iteration, 57);
    EXPECT_FALSE(run.report.deviceLost);
}

INSTANTIATE_TEST_SUITE_P(, CheckingOn, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
