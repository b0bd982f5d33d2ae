#include "formats/playground_file.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::ElementsAre;

std::string wholeProgram(std::string_view source) { return playground(source, "program = true"); }

constexpr std::string_view heating = R"(
struct Plate { float* cells; int width, height; };
__constant__ float weights[3];
__global__ void heat(Plate plate, const short* steps, int width, int height) {
    int i = threadIdx.y * width + threadIdx.x;
    plate.cells[i] += weights[1] * steps[i];
}
int main() {
    Plate plate{nullptr, 3, 2};
    short steps[] = {3, 1, 4, 1, 5, 9}, *d_steps;
    float w[] = {0, 0.5f, 1};
    cudaMalloc((void**)&plate.cells, 6 * sizeof(float));
    cudaMalloc((void**)&d_steps, sizeof steps);
    cudaMemset(plate.cells, 0, 6 * sizeof(float));
    cudaMemcpy(d_steps, steps, sizeof steps, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(weights, w, sizeof w);
    for (int turn = 0; turn < 4; ++turn)
        heat<<<1, dim3(3, 2)>>>(plate, d_steps, 3, 2);
    cudaFree(plate.cells);
    cudaFree(d_steps);
    return 7;
})";

void makeLive(RunRequest& request) { request.isLive = true; }

class WholeProgram : public OnTarget {};

TEST_P(WholeProgram, LeavesItsBuffersUnderTheirNamesThoughItFreesThem) {
    const PlaygroundRun run(wholeProgram(heating), GetParam());
    ASSERT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.program.status, 7);
    EXPECT_THAT(run.numbers("plate.cells"), ElementsAre(6, 2, 8, 2, 10, 18));
    EXPECT_THAT(run.reader("d_steps").layout.shape, ElementsAre(2, 3));
    ASSERT_EQ(run.report.launches.size(), 1);
    EXPECT_EQ(run.report.program.recorded[0].times, 4);
    EXPECT_EQ(run.report.program.recorded[0].line, 18);
}

TEST_P(WholeProgram, AnExtractedSetupMakesTheFirstLaunchWithoutMain) {
    const PlaygroundRun run(wholeProgram(heating), GetParam(), makeLive);
    const PlaygroundRun alone(joinPlayground(heating, writeSetup(run.report.program.recorded.at(0).setup)), GetParam());
    ASSERT_EQ(alone.findingsText(), "");
    EXPECT_FALSE(alone.report.program.status);
    EXPECT_THAT(alone.numbers("plate_cells"), ElementsAre(1.5, 0.5, 2, 0.5, 2.5, 4.5));
}

TEST_P(WholeProgram, ARefusedLaunchIsExtractedWithItsPinnedAndManagedMemory) {
    constexpr std::string_view source = R"(__global__ void add(int* sums, const int* terms) { sums[0] += terms[0]; }
int main() {
    int *sums, *terms;
    cudaMallocManaged(&sums, 8);
    cudaMallocHost(&terms, 8);
    sums[0] = 10, sums[1] = 20, terms[0] = 1, terms[1] = 2;
    add<<<1, 2048>>>(sums + 1, terms + 1);
    printf("%d", sums[1] + terms[1]);
})";
    const PlaygroundRun run(wholeProgram(source), GetParam(), makeLive);
    EXPECT_EQ(run.report.output, "22");
    kp::Setup setup = run.report.program.recorded.at(0).setup;
    setup.launches.at(0).block = {"1"};
    const PlaygroundRun alone(joinPlayground(source, writeSetup(setup)), GetParam());
    ASSERT_EQ(alone.findingsText(), "");
    EXPECT_THAT(alone.numbers("sums"), ElementsAre(10, 22));
}

TEST_P(WholeProgram, PausesBetweenTheTurnsOfItsLoopAndCanBeEndedThere) {
    const auto stepTwice = [](const Report& paused) {
        return Resume{.iterations = 1, .endsRun = paused.loop.iterations == 3};
    };
    const PlaygroundRun run(wholeProgram(heating), GetParam(), makeLive, {.onPause = stepTwice});
    EXPECT_TRUE(run.report.stopped);
    EXPECT_THAT(run.report.loop.frames, ElementsAre(1, 2, 3));
    EXPECT_EQ(run.numbers("plate.cells")[0], 4.5);
}

TEST_P(WholeProgram, MemoryThatIsFreedInALoopIsGivenBack) {
    const PlaygroundRun run(wholeProgram(R"(__global__ void mark(int* p, int turn) { p[0] = turn; }
int main() {
    size_t before, after, total;
    cudaMemGetInfo(&before, &total);
    for (int turn = 0; turn < 300; ++turn) {
        int* p;
        cudaMalloc(&p, 4 + 4 * turn);
        mark<<<1, 1>>>(p, turn);
        cudaFree(p);
    }
    cudaMemGetInfo(&after, &total);
    return before != after;
})"),
                            GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.program.status, 0);
    ASSERT_EQ(run.report.buffers.size(), 1);
    EXPECT_EQ(run.numbers("p")[0], 299);
}

INSTANTIATE_TEST_SUITE_P(Devices, WholeProgram, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
