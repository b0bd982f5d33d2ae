#include "support/playground_run.h"
#include "support/scratch_folder.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Running : public OnTarget {};

constexpr std::string_view halve =
    "__global__ void halve(const double* from, double* to, int* turns) { *to = *from / 2; ++*turns; }";

std::string halving(const std::string& loop, const std::string& start = "1") {
    return playground(halve, "buffers.u = { type = 'double', shape = 1, init = '" + start + R"(' }
buffers.v = { type = 'double', shape = 1, init = 0 }
buffers.turns = { type = 'int', shape = 1, init = 0 }
launch = [{ kernel = 'halve', grid = 1, block = 1, args = ['u', 'v', 'turns'] }]
[loop]
swap = ['u', 'v']
watch = 'u'
)" + loop);
}

TEST_P(Running, EndsOnTheExactIterationWhateverTheBatches) {
    for (const int last : {1, 2, 37, 300, 901}) {
        const PlaygroundRun run(halving("count = 1000\nuntil = 'pow(2, 0.5 - " + std::to_string(last) + ")'"),
                                GetParam());
        EXPECT_EQ(run.findingsText(), "");
        EXPECT_TRUE(run.report.loop.converged);
        EXPECT_EQ(run.report.loop.iterations, last);
        EXPECT_THAT(run.numbers("turns"), ElementsAre(last));
        EXPECT_THAT(run.numbers("u"), ElementsAre(std::ldexp(1, -last)));
    }
}

TEST_P(Running, SaysWhyALoopDidNotConverge) {
    EXPECT_THAT(PlaygroundRun(halving("count = 10\nuntil = 1e-6"), GetParam()).findingsText(),
                HasSubstr("needs about 10 more iterations"));
    const PlaygroundRun spoilt(halving("count = 10", "0.0 / 0"), GetParam());
    EXPECT_THAT(spoilt.findingsText(), HasSubstr("became NaN in iteration 0"));
    EXPECT_EQ(spoilt.report.loop.iterations, 1);
}

TEST_P(Running, AMismatchAfterUntilPointsToIt) {
    const auto hintAfter = [](const std::string& end) {
        const PlaygroundRun run(playground("__global__ void creep(float* u) { *u += 0.01f * (1 - *u); }",
                                           "buffers.u = { type = 'float', shape = 1, init = 0, expect = 1 }\n"
                                           "launch = [{ kernel = 'creep', grid = 1, block = 1, args = ['u'] }]\n"
                                           "loop = { watch = 'u', " +
                                               end + " }"),
                                GetParam());
        return run.report.findings.empty() ? "no finding" : run.report.findings[0].hint;
    };
    EXPECT_THAT(hintAfter("count = 2000, until = 1e-3"), HasSubstr("Lower `until`"));
    EXPECT_THAT(hintAfter("count = 2000, until = 1e-9"), "no finding");
    EXPECT_THAT(hintAfter("count = 230"), Not(HasSubstr("until")));
}

TEST_P(Running, KeepsPhasesRepeatsAndOutputInOrder) {
    const PlaygroundRun run(playground(R"(__global__ void say(int a, int b) { printf("%d%d ", a, b); })", R"(
loop.count = 2
launch = [
  { kernel = 'say', grid = 1, block = 1, args = [9, 9], phase = 'after' },
  { kernel = 'say', grid = 1, block = 1, args = ['iteration', 'j'], for = { j = 'iteration + 1' } },
  { kernel = 'say', grid = 1, block = 1, args = [7, 7], phase = 'before' },
])"),
                            GetParam());
    EXPECT_EQ(run.report.output, "77 00 10 11 99 ");
    EXPECT_EQ(run.report.times.gpuMilliseconds.has_value(), GetParam().isGpu());
}

TEST_P(Running, ChecksALaunchThatChangesEachTime) {
    const PlaygroundRun run(playground("__global__ void k(int* n) { atomicAdd(n, 1); }", R"(
buffers.n = { type = 'int', shape = 1, init = 0 }
loop.count = 9
launch = [{ kernel = 'k', grid = '3 - iteration', block = 1, args = ['n'] }])"),
                            GetParam());
    ASSERT_THAT(run.findingsText(), HasSubstr("launch-config"));
    EXPECT_EQ(run.report.findings[0].iteration, 3);
    EXPECT_THAT(run.numbers("n"), ElementsAre(6));
}

TEST_P(Running, TexturesStayWithTheirNameThroughSwaps) {
    // Rows of three floats are too narrow for hardware to read in place.
    const PlaygroundRun run(playground(R"(
texture<float, 2> old;
__global__ void shift(cudaTextureObject_t flat, float* next) {
    int x = threadIdx.x, y = threadIdx.y;
    next[y * 3 + x] = tex2D(old, x + 1.5f, y + 0.5f) + 100 * (tex1Dfetch<float>(flat, 0) > 0);
})",
                                       R"(
buffers.u = { type = 'float', shape = [2, 3], init = 'i' }
buffers.v = { type = 'float', shape = [2, 3] }
textures = { old = { buffer = 'u', dims = 2, address = 'border' }, flat = { buffer = 'u' } }
launch = [{ kernel = 'shift', grid = 1, block = [3, 2], args = ['flat', 'v'] }]
loop = { count = 2, swap = ['u', 'v'] })"),
                            GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_THAT(run.numbers("u"), ElementsAre(102, 100, 100, 105, 100, 100));
}

TEST_P(Running, FillsStructsAndFollowsTheirPointers) {
    const PlaygroundRun run(playground(R"(
struct Row { const short* cells; unsigned length : 5; float2 scale; };
__global__ void total(const Row* rows, float* out) {
    const Row& row = rows[threadIdx.x];
    out[threadIdx.x] = row.cells[row.length] * row.scale.y;
})",
                                       R"(
buffers.rows = { type = 'Row', shape = 2, init = { cells = 'cells + 3 * i', length = 'i + 1', scale = '10 * c' } }
buffers.cells = { type = 'short', shape = 6, data = [0, 1, 2, 3, 4, '-5'] }
buffers.out = { type = 'float', shape = 2 }
launch = [{ kernel = 'total', grid = 1, block = 2, args = ['rows', 'out'] }])"),
                            GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_THAT(run.numbers("out"), ElementsAre(10, -50));
}

TEST_P(Running, StopsWhenAsked) {
    std::stop_source stopper;
    const PlaygroundRun run(halving("count = 1e15"), GetParam(), {},
                            {stopper.get_token(), [&](const Progress&) { stopper.request_stop(); }});
    EXPECT_TRUE(run.report.stopped);
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_NEAR(run.numbers("turns")[0], run.report.loop.iterations, 1);
}

TEST_P(Running, EndsALoopAtTheTimeLimit) {
    const PlaygroundRun run(halving("count = 1e15"), GetParam(),
                            [](RunRequest& request) { request.timeoutSeconds = 0.5; });
    EXPECT_THAT(run.findingsText(), HasSubstr("the run passed its time limit of 0.5 s"));
}

INSTANTIATE_TEST_SUITE_P(, Running, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

PlaygroundRun fill(const std::string& buffers, const std::string& folder = "") {
    return PlaygroundRun(
        playground("__global__ void idle() {}",
                   "launch = [{ kernel = 'idle', grid = 1, block = 1, args = [] }]\n[buffers]\n" + buffers),
        {}, [&](RunRequest& request) { request.folder = folder; });
}

TEST(Contents, RandomNumbersNeverChange) {
    const PlaygroundRun run = fill("a = { type = 'int', shape = 3, init = '1000 * random()' }\nb = { type = 'int2', "
                                   "shape = 2, init = '1000 * random()' }");
    EXPECT_THAT(run.numbers("a"), ElementsAre(807, 269, 473));
    EXPECT_THAT(run.numbers("b"), ElementsAre(746, 676, 965, 919));
}

TEST(Contents, NamesTheFirstMismatch) {
    const PlaygroundRun run =
        fill("a = { type = 'float', shape = [3, 4], init = 'x', expect = 'x + (i > 5)', expect_where = 'y < 2' }");
    EXPECT_EQ(run.findingsText(), "error mismatch at line 0: a[1][2] is 2, but 3 is expected; 2 of 8 cells differ\n");
}

TEST(Contents, ComesFromFilesBesideThePlaygroundOnly) {
    const ScratchFolder folder;
    folder.write("table.csv", "1;2,5;3\n4;5;6\n");
    EXPECT_THAT(fill("a = { type = 'float', shape = [2, 3], file = 'table.csv' }", folder.path()).numbers("a"),
                ElementsAre(1, 2.5, 3, 4, 5, 6));
    EXPECT_THAT(fill("a = { type = 'float', shape = [3, 2], file = 'table.csv' }", folder.path()).findingsText(),
                HasSubstr("it holds 2 × 3 numbers, but the buffer holds 3 × 2"));
    EXPECT_THAT(fill("a = { type = 'float', shape = 6, file = '../table.csv' }", folder.path()).findingsText(),
                HasSubstr("outside the playground's folder"));
    EXPECT_THAT(fill("a = { type = 'float', shape = 6, file = 'lost.csv' }", folder.path()).findingsText(),
                HasSubstr("lost.csv"));
}

TEST(Findings, NameACellWithItsOwnDimensions) {
    const auto findingsOf = [](const std::string& body) {
        return PlaygroundRun(playground("__device__ int table[2][3];\n__global__ void k(int* u) {\n" + body + "\n}",
                                        "buffers.u = { type = 'int', shape = [4, 6], pitch = 8, init = 0 }\n"
                                        "launch = [{ kernel = 'k', grid = 1, block = 64, args = ['u'] }]"))
            .findingsText();
    };
    using testing::HasSubstr;
    EXPECT_THAT(findingsOf("__shared__ int tile[4][16]; tile[1][0] = threadIdx.x;"), HasSubstr("writes tile[1][0],"));
    EXPECT_THAT(findingsOf("table[1][2] = threadIdx.x;"), HasSubstr("writes table[1][2],"));
    EXPECT_THAT(findingsOf("u[2 * 8 + 5] = threadIdx.x;"), HasSubstr("writes u[2][5],"));
    EXPECT_THAT(findingsOf("u[32] = 1;"), HasSubstr("writes u[32], but"));
}

} // namespace
} // namespace kp
