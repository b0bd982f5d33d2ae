#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Simulating : public OnTarget {
protected:
    /// Runs `k(int* out, int n)` with 100 zeros and n = 100.
    static PlaygroundRun run(const std::string& source, const std::string& launch = "grid = 1, block = 64") {
        return PlaygroundRun(playground(source, "timeout = 20\nbuffers.out = { type = 'int', shape = 100, init = 0 "
                                                "}\nlaunch = [{ kernel = 'k', args = ['out', 100], " +
                                                    launch + " }]"),
                             GetParam());
    }

    static PlaygroundRun runBody(const std::string& body, const std::string& launch = "grid = 1, block = 64") {
        return run("__global__ void k(int* out, int n) { int t = threadIdx.x;\n" + body + "\n}", launch);
    }
};

TEST_P(Simulating, RefusesEveryAccessOutsideAnArray) {
    const std::pair<std::string, std::string> faults[] = {
        {"out[t + 37] = 1;", "thread (63,0,0) of block (0,0,0) writes out[100], but out has 100 elements"},
        {"if (t == 0) out[0] = out[t - n / 100];", "reads out[-1]"},
        {"out[n * 21474836] = 1;", "writes out[2147483600], but out has 100 elements; 63 more threads do the same"},
        {"out[t] = out[99u - n];", "reads out[4294967295]"},
        {"__shared__ int a[64], b[64]; a[t] = b[t] = n; __syncthreads(); out[t] = a[t + n] + b[t];",
         "reads a[100], but a has 64 elements"},
        {"extern __shared__ int none[]; none[t] = 1;", "none has 0 elements"},
        {"int few[4] = {1, 2, 3, 4}; out[t] = few[t + n];", "has 4 elements"},
        {"*(int*)(n - 100ll) = 1;", "through a null pointer"},
        {"*(int*)(n * 0x1234567890abcll) = 1;", "belongs to no array"},
        {"*(double*)(out + n / 100) = 1;", "8 bytes at out[1], whose address is no multiple of 8"},
        {"atomicAdd(out + n, 1);", "updates out[100]"},
        {"printf(\"%s\", (char*)(n * 8ll));", "through a null pointer"},
        {"int* volatile p = (int*)malloc(8); free(p); out[t] = *p;", "memory that was freed"},
        {"((void (*)())(n * 16ll))();", "leads to no function"},
    };
    for (const auto& [body, message] : faults) {
        const PlaygroundRun refused = runBody(body);
        ASSERT_EQ(refused.report.findings.size(), 1) << body << "\n" << refused.findingsText();
        EXPECT_THAT(refused.findingsText(), HasSubstr(message));
        EXPECT_EQ(refused.report.findings[0].line, 2) << body;
    }
}

TEST_P(Simulating, LanesReconvergeAfterBranchesAndLoops) {
    const PlaygroundRun result = runBody(R"(
        int sum = 0;
        for (int i = 0; i < t; ++i) {
            if (i % 3 == t % 3) continue;
            if (i > n / 5) break;
            sum += atomicAdd(out + 99, 0) * 0 + 1;
        }
        out[t] = __popc(__activemask()) + (sum < 0);)",
                                         "grid = 1, block = 32");
    EXPECT_EQ(result.findingsText(), "");
    const std::vector<double> counts = result.numbers("out");
    EXPECT_THAT(std::span(counts).first(32), Each(32));
}

TEST_P(Simulating, ALaneThatSpinsLetsTheHolderRun) {
    const PlaygroundRun result = runBody(R"(
        while (atomicCAS(out, 0, 1) != 0) {}
        __threadfence();
        *(volatile int*)(out + 1) += 1;
        __threadfence();
        atomicExch(out, 0);)",
                                         "grid = 5, block = 70");
    EXPECT_EQ(result.findingsText(), "");
    EXPECT_EQ(result.numbers("out")[1], 350);
}

TEST_P(Simulating, ABlockCanWaitForLaterOnes) {
    const PlaygroundRun result = runBody(R"(
        if (t == 0) {
            atomicAdd(out, 1);
            while (atomicAdd(out, 0) < gridDim.x) {}
        }
        __syncthreads();
        if (t == 63) out[1 + blockIdx.x] = atomicAdd(out, 0);)",
                                         "grid = 99, block = 64");
    EXPECT_EQ(result.findingsText(), "");
    EXPECT_THAT(result.numbers("out"), Each(99));
}

TEST_P(Simulating, APolledVectorIsNeverSeenInPart) {
    const PlaygroundRun result = runBody(R"(
        int a = 0, b = 0, c = 0, d = 0;
        for (int turn = 1; blockIdx.x == 1 && t == 0 && turn <= 200000; ++turn) {
            asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %1};" :: "l"(out + 4), "r"(turn));
            asm volatile("st.relaxed.gpu.v4.u32 [%0], {%1, %1, %1, %1};" :: "l"(out), "r"(turn));
        }
        while (blockIdx.x == 0 && a < 200000) {
            asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(out + 4));
            if (a != b) atomicAdd(out + 8, 1);
            asm volatile("ld.relaxed.gpu.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(out));
            if (a != d) atomicAdd(out + 9, 1);
        })",
                                         "grid = 2, block = 32");
    EXPECT_EQ(result.findingsText(), "");
    const std::vector<double> out = result.numbers("out");
    EXPECT_THAT(std::span(out).first(10), ElementsAre(2e5, 2e5, 2e5, 2e5, 2e5, 2e5, 0, 0, 0, 0));
}

TEST_P(Simulating, ShufflesMeetAcrossBranches) {
    const PlaygroundRun result = runBody(R"(
        if (t % 2) out[t] = __shfl_xor_sync(~0u, t, 1);
        else out[t] = -__shfl_xor_sync(~0u, 10 * t, 1);)",
                                         "grid = 1, block = 4");
    const std::vector<double> values = result.numbers("out");
    EXPECT_THAT(std::span(values).first(4), ElementsAre(-1, 0, -3, 20));
}

TEST_P(Simulating, EachCallHasItsOwnLocals) {
    const PlaygroundRun result = run(R"(
        __device__ __noinline__ int walk(const int* outer, int depth) {
            int own[2] = {depth, outer[0] + outer[1]};
            return depth == 0 ? own[1] : walk(own, depth - 1) + own[depth % 2] * 0 + (own[0] - depth);
        }
        __global__ void k(int* out, int) { int start[2] = {0, 0}; out[threadIdx.x] = walk(start, threadIdx.x); })",
                                     "grid = 1, block = 5");
    EXPECT_EQ(result.findingsText(), "");
    const std::vector<double> values = result.numbers("out");
    EXPECT_THAT(std::span(values).first(5), ElementsAre(0, 1, 3, 6, 10));
}

TEST_P(Simulating, EndlessRecursionAndLoopsAreFindings) {
    EXPECT_THAT(run("__device__ __noinline__ int f(int* p) { return *p ? 0 : f(p) * 3 + p[1]; }\n__global__ void "
                    "k(int* out, int) { out[2] = f(out); }",
                    "grid = 1, block = 1")
                    .findingsText(),
                HasSubstr("run out of stack"));
    const PlaygroundRun endless(playground("__global__ void k(volatile int* p) {\nwhile (*p == 0) {}\n}",
                                           "timeout = 0.3\nbuffers.p = { type = 'int', shape = 1, init = 0 }\nlaunch = "
                                           "[{ kernel = 'k', grid = 9, block = 40, args = ['p'] }]"),
                                GetParam());
    EXPECT_THAT(endless.findingsText(), HasSubstr("error timeout at line 2"));
}

TEST_P(Simulating, NamesAnInstructionThatItLacksOnlyIfItIsReached) {
    const std::string missing = "asm volatile(\"barrier.cluster.arrive;\");";
    EXPECT_THAT(
        runBody(missing).findingsText(),
        HasSubstr("error unsupported at line 2: the simulator does not have the instruction barrier.cluster.arrive"));
    EXPECT_EQ(runBody("if (n < 0) " + missing).findingsText(), "");
}

TEST_P(Simulating, PrintsInTheOrderOfBlocks) {
    std::string expected;
    for (int block = 0; block < 200; ++block)
        expected += std::to_string(block) + " ";
    EXPECT_EQ(runBody("printf(\"%d \", blockIdx.x);", "grid = 200, block = 1").report.output, expected);
}

std::vector<Target> simulators() {
    std::vector<Target> targets = simulatorTunings();
    targets.push_back({"sim"});
    return targets;
}

INSTANTIATE_TEST_SUITE_P(, Simulating, testing::ValuesIn(simulators()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
