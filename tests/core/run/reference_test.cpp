#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Target> checkedDevices() {
    std::vector<Target> targets = bothDevices();
    std::erase_if(targets, [](const Target& target) { return !target.checks; });
    return targets;
}

std::string replacedIn(std::string text, const std::string& before, const std::string& after) {
    return text.replace(text.find(before), before.size(), after);
}

const std::string runningSums = playground(R"(#include <cmath>
#include <numeric>
#include <vector>
using namespace std;

__host__ __device__ inline float term(float x) { return sqrtf(x); }

__global__ void scan(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float total = 0;
    for (int k = i; k >= 0 && i < n; --k) total += term(in[k]);
    if (i < n) out[i] = total;
}

extern "C" void sums(const float* __restrict__ in, float out[], size_t n) {
    vector<float> terms(in, in + n);
    for (float& x : terms) x = term(std::abs(x));
    partial_sum(terms.begin(), terms.end(), out);
}
)",
                                           R"toml(values = { n = 1000 }
buffers.in = { type = "float", shape = "n", init = "random()" }
buffers.out = { type = "float", shape = "n" }
launch = [{ kernel = "scan", grid = 8, block = 128, args = ["in", "out", "n"] }]
reference = { function = "sums", args = ["in", "out", "n"] })toml");

class References : public OnTarget {
protected:
    static std::string findingsOf(const std::string& file) { return PlaygroundRun(file, GetParam()).findingsText(); }

    /// A kernel of 64 threads and a reference, both on `T* p`, which has 64 cells.
    static std::string pairOn(const std::string& type, const std::string& keys, const std::string& ofThread,
                              const std::string& ofReference) {
        return playground("using T = " + type + ";\n__global__ void k(T* p) { int i = threadIdx.x; " + ofThread +
                              " }\nvoid r(T* p) { for (int i = 0; i < 64; ++i) { " + ofReference + " } }\n",
                          "buffers.p = { type = \"" + type + "\", shape = 64" + keys + R"( }
launch = [{ kernel = "k", grid = 1, block = 64, args = ["p"] }]
reference = { function = "r", args = ["p"] })");
    }
};

TEST_P(References, GiveWhatIsExpected) {
    const PlaygroundRun right(runningSums, GetParam());
    EXPECT_EQ(right.findingsText(), "");
    EXPECT_FALSE(right.report.buffers.at(0).hasExpectation);
    EXPECT_EQ(right.report.buffers.at(1).comparedCells, 1000);
    EXPECT_EQ(right.report.launches.size(), 1);

    const PlaygroundRun wrong(replacedIn(runningSums, "out[i] = total", "out[i] = total + (i == 700)"), GetParam());
    ASSERT_EQ(wrong.report.findings.size(), 1);
    EXPECT_EQ(wrong.report.findings[0].kind, FindingKind::Mismatch);
    EXPECT_EQ(wrong.report.findings[0].index, 700);
    EXPECT_EQ(wrong.report.findings[0].count, 1);
    EXPECT_THAT(findingsOf(replacedIn(runningSums, "if (i < n) out", "if (i < n - 1) out")),
                HasSubstr("out[999] was never written"));
}

TEST_P(References, ExpectOnlyWhatTheyWriteOfABufferWithoutAFill) {
    EXPECT_EQ(findingsOf(pairOn("int", "", "p[i] = i % 2 ? i : -1;", "if (i % 2) p[i] = i;")), "");
    // Every value of a byte is a result, also where it lies beside one that was passed over.
    for (const char* mark : {"0xC3", "0x3C"}) {
        const PlaygroundRun bytes(
            pairOn("unsigned char", "", "p[i] = 7;", std::string("if (i % 4 == 1) p[i] = ") + mark + ";"), GetParam());
        EXPECT_EQ(bytes.report.buffers.at(0).comparedCells, 16);
        EXPECT_EQ(bytes.report.buffers.at(0).mismatches, 16);
    }
}

TEST_P(References, ExpectAllOfAFilledBufferThatTheyWrite) {
    EXPECT_THAT(findingsOf(pairOn("int", ", init = 5", "p[i] = 1;", "if (i > 0) p[i] = 1;")),
                HasSubstr("p[0] is 1, but 5 is expected"));
    EXPECT_EQ(findingsOf(pairOn("int", R"(, init = 5, expect_where = "x > 0")", "p[i] = 1;", "if (i > 0) p[i] = 1;")),
              "");
    EXPECT_THAT(findingsOf(pairOn("int", ", init = 0", "p[i] = i == 9;", "p[i] = 0;")),
                HasSubstr("p[9] is 1, but 0 is expected"));
    EXPECT_THAT(findingsOf(pairOn("int", ", init = 0", "p[i] = 1;", "(void)p[i];")), HasSubstr("r writes no buffer"));
}

TEST_P(References, AreBlamedForTheirOwnFaults) {
    const PlaygroundRun overrun(pairOn("float", "", "p[i] = 0;", "p[i + 1] = 0;"), GetParam());
    ASSERT_EQ(overrun.report.findings.size(), 1);
    EXPECT_EQ(overrun.report.findings[0].kind, FindingKind::OutOfBounds);
    EXPECT_EQ(overrun.report.findings[0].line, 3);
    EXPECT_THAT(overrun.findingsText(), HasSubstr("in the reference, the host writes element 64 of p"));
    EXPECT_THAT(findingsOf(pairOn("float", "", "p[i] = 0;", "p[i] += 1;")),
                HasSubstr("in the reference, the host reads a part of p"));
    const PlaygroundRun endless(pairOn("float", "", "p[i] = 0;", "for (volatile int k = 0; k == 0;) {}"), GetParam(),
                                [](RunRequest& request) { request.timeoutSeconds = 0.3; });
    EXPECT_EQ(endless.report.findings.at(0).kind, FindingKind::Timeout);
    EXPECT_THAT(findingsOf(replacedIn(runningSums, "function = \"sums\"", "function = \"sum\"")),
                HasSubstr("did you mean sums?"));
    EXPECT_THAT(findingsOf(replacedIn(runningSums, "size_t n)", "size_t n, int more)")),
                HasSubstr("sums has 4 parameters"));
}

TEST_P(References, TakeStructsRowsAndTemplates) {
    const std::string file = playground(R"(struct Point { float2 at; int tag; };
struct Scale { const Point* points; float by; };
__global__ void k(Scale s, float** rows, int* count) {
    rows[threadIdx.y][threadIdx.x] = s.by * s.points[threadIdx.y].at.y + min(threadIdx.x, 2u) * STEP;
    atomicAdd(count, 1);
}
namespace cpu {
template <typename T, int N> static int fill(const Scale& s, T** rows, int& count, int width = 5) {
    for (int y = 0; y < N; ++y)
        for (int x = 0; x < width; ++x, ++count) rows[y][x] = s.by * s.points[y].at.y + min(x, 2) * STEP;
    return 0;
}
}
)",
                                        R"toml(defines = { STEP = 3 }
buffers.points = { type = "Point", shape = 3, init = { at = "i + c" } }
buffers.rows = { type = "float", shape = [3, 5], pitch = 8 }
buffers.count = { type = "int", shape = 1, init = 0 }
launch = [{ kernel = "k", grid = 1, block = [5, 3], args = [{ points = "points", by = 2 }, "rows", "count"] }]
reference = { function = "cpu::fill<float, 3>", args = [{ points = "points", by = 2 }, "rows", "count", 5] })toml");
    const PlaygroundRun run(file, GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.buffers.at(1).comparedCells, 15);
    EXPECT_EQ(run.report.buffers.at(2).comparedCells, 1);
}

TEST_P(References, MayBeAKernel) {
    const std::string file = playground(R"(__device__ int calls;
__global__ void fast(int* scratch, int* out) { out[threadIdx.x] = 2 * scratch[threadIdx.x] + calls; scratch[threadIdx.x] = 0; }
__global__ void plain(int* scratch, int* out) { for (int i = 0; i < 32; ++i) out[i] = scratch[i] + scratch[i]; calls = 1; }
)",
                                        R"(buffers.scratch = { type = "int", shape = 32, init = "i" }
buffers.out = { type = "int", shape = 32 }
launch = [{ kernel = "fast", grid = 1, block = 32, args = ["scratch", "out"] }]
reference = { kernel = "plain", grid = 1, block = 1, args = ["scratch", "out"] })");
    const PlaygroundRun run(file, GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.coverage.launches, 1);
    EXPECT_THAT(findingsOf(replacedIn(file, "2 * scratch", "3 * scratch")),
                HasSubstr("out[1] is 3, but 2 is expected"));
    EXPECT_THAT(findingsOf(replacedIn(file, "i < 32", "i < 33")), HasSubstr("in the reference, thread (0,0,0)"));
}

INSTANTIATE_TEST_SUITE_P(, References, testing::ValuesIn(checkedDevices()), testing::PrintToStringParamName());

/// `mode` chooses a mistake, so that one build serves all tests.
const std::string twoPasses = playground(R"(#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
template <int By> __global__ void times(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = By * in[i];
}
extern "C" void solve(const int* in, int* out, int n, int mode) {
    int* scratch;
    cudaMalloc(&scratch, (n + 8) * sizeof(int));
    times<2><<<(n + 31) / 32, mode == 1 ? 2000 : 32>>>(in, scratch, n);
    times<3><<<(n + 63) / 64, 64>>>(scratch, out, n + (mode == 2));
    cudaDeviceSynchronize();
    printf("%d,", n);
    if (mode == 3) cudaFree(out);
    if (mode == 4) exit(7);
    if (mode == 5) out[0] = 1;
    cudaFree(scratch);
}
)",
                                         R"(values = { n = 100, mode = 0 }
buffers.u = { type = "int", shape = "n", expect = "36 * 5 * i" }
buffers.v = { type = "int", shape = "n" }
buffers.first = { type = "int", shape = "n", init = "i" }
launch = [{ function = "solve", args = ["u", "v", "n", "mode"] },
          { kernel = "times<5>", grid = 1, block = "n", args = ["first", "u", "n"], phase = "before" }]
loop = { count = 2, swap = ["u", "v"] })");

class HostFunctionLaunches : public OnTarget {
protected:
    static PlaygroundRun runIn(int mode) {
        return PlaygroundRun(twoPasses, GetParam(), [mode](RunRequest& request) {
            findNamed(request.setup.values, "mode")->value = std::to_string(mode);
        });
    }
};

TEST_P(HostFunctionLaunches, RunAmongKernelsAndInTheLoop) {
    const PlaygroundRun run = runIn(0);
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.numbers("u").at(7), 36 * 5 * 7);
    EXPECT_EQ(run.report.output, "100,100,");
    EXPECT_EQ(run.report.loop.iterations, 2);
    EXPECT_EQ(run.report.coverage.launches, 5);
    const auto named = [](const char* name) { return testing::Field(&LaunchSummary::kernel, name); };
    EXPECT_THAT(run.report.launches, ElementsAre(named("times<5>"), named("times<2>"), named("times<3>")));
}

TEST_P(HostFunctionLaunches, CanBeTimed) {
    const PlaygroundRun run(twoPasses, GetParam(),
                            [](RunRequest& request) { request.purpose = TimingRequest{.mostRuns = 2}; });
    EXPECT_EQ(run.findingsText(), "");
    ASSERT_NE(run.report.timing(), nullptr);
    EXPECT_GT(run.report.timing()->milliseconds.at(1), 0);
    EXPECT_EQ(run.numbers("u").at(7), 36 * 5 * 7);
}

TEST_P(HostFunctionLaunches, HaveTheirMistakesFound) {
    if (!GetParam().checks)
        GTEST_SKIP() << "the checks are off";
    EXPECT_EQ(runIn(1).report.findings.at(0).kind, FindingKind::LaunchConfig);
    const Finding overrun = runIn(2).report.findings.back();
    EXPECT_EQ(overrun.kind, FindingKind::OutOfBounds);
    EXPECT_EQ(overrun.buffer, "v");
    EXPECT_EQ(overrun.line, 6);
    EXPECT_THAT(runIn(3).findingsText(), HasSubstr("v is a buffer of the set-up"));
    EXPECT_THAT(runIn(4).findingsText(), HasSubstr("called exit(7)"));
    const Finding onHost = runIn(5).report.findings.at(0);
    EXPECT_EQ(onHost.kind, FindingKind::InvalidPointer);
    EXPECT_EQ(onHost.line, 17);
}

TEST_P(HostFunctionLaunches, AreCheckedAgainstAReference) {
    const std::string file = replacedIn(
        replacedIn(runningSums, R"(kernel = "scan", grid = 8, block = 128)", R"(function = "solve")"), "extern",
        "void solve(const float* in, float* out, int n) { scan<<<n / 100, 100>>>(in, out, n); }\nextern");
    EXPECT_EQ(PlaygroundRun(file, GetParam()).findingsText(), "");
    const PlaygroundRun roundedDown(file, GetParam(),
                                    [](RunRequest& request) { request.setup.values[0].value = "1001"; });
    EXPECT_THAT(roundedDown.findingsText(), HasSubstr("out[1000] was never written"));
}

TEST_P(HostFunctionLaunches, AreInferredForAPastedSolve) {
    const ScratchFolder folder;
    const std::string kernel = R"(__global__ void twice(const float* from, float* to, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) to[i] = 2 * from[i];
}
)";
    folder.write("a.cu", kernel + R"(extern "C" void solve(const float* input, float* output, int N) {
    float* spare;
    cudaMalloc(&spare, N * sizeof(float));
    twice<<<(N + 255) / 256, 256>>>(input, spare, N);
    cudaMemcpy(output, spare, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(spare);
}
)");
    const std::string made = runKpad(folder, "paste a.cu").output;
    EXPECT_THAT(made, HasSubstr("//| function = \"solve\"\n//| args = [\"input\", \"output\", \"N\"]"));
    EXPECT_THAT(made, testing::Not(HasSubstr("spare = {")));
    const PlaygroundRun run(made, GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.numbers("output").back(), 2 * run.numbers("input").back());

    // This one takes the host's pointers.
    folder.write("b.cu", kernel + R"(void solve(float* data, int N) {
    float* onDevice;
    cudaMalloc(&onDevice, N * sizeof(float));
    cudaMemcpy(onDevice, data, N * sizeof(float), cudaMemcpyHostToDevice);
    twice<<<(N + 255) / 256, 256>>>(onDevice, onDevice, N);
}
)");
    EXPECT_THAT(runKpad(folder, "paste b.cu").output, HasSubstr("kernel = \"twice\""));
}

INSTANTIATE_TEST_SUITE_P(, HostFunctionLaunches, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
