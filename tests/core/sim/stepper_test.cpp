#include "platform/files.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = StepCommand::Kind;
using State = LaneGroup::State;

const std::string summing = playground(R"(__device__ float square(float v) {
    float product = v * v;
    return product;
}
__global__ void sum(const float* in, float* out, int n) {
    __shared__ float tile[64];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    float2 pair = {1, 2};
    tile[t] = square(in[i]);
    __syncthreads();
    for (int s = 32; s > 0; s /= 2) {
        if (t < s)
            tile[t] += tile[t + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] += tile[0] + pair.x;
})",
                                       R"(buffers.in = { type = "float", shape = 128, init = "i % 4" }
buffers.out = { type = "float", shape = 2, init = 0 }
launch = [{ kernel = "sum", grid = 2, block = 64, args = ["in", "out", 128] }]
loop.count = 2)");

/// Gives the commands one after another, and keeps the stop that each leads to. Then it lets the run end.
struct Walk {
    Walk(std::string_view file, std::vector<StepCommand> commands)
        : run(file, {}, [&](RunRequest& request) { request.purpose = commands.front(); },
              {.onPause = [&](const Report& report) {
                  stops.push_back(*report.stop());
                  return Resume{.step = stops.size() < commands.size() ? commands[stops.size()] : StepCommand()};
              }}) {}

    std::vector<int> lines() const {
        std::vector<int> all(stops.size());
        std::ranges::transform(stops, all.begin(), &StepperStop::line);
        return all;
    }
    std::string value(const char* name, int lane) const {
        const VariableRow* row = findNamed(stops.back().variables, name);
        return row ? row->values.at(lane) : "no such variable";
    }

    std::vector<StepperStop> stops;
    PlaygroundRun run;
};

StepCommand to(int line, std::string condition = {}) { return {.breakpoints = {{line, std::move(condition)}}}; }

TEST(Stepper, StepsOverIntoAndOut) {
    EXPECT_THAT(Walk(summing, {{Kind::Over}, {Kind::Over}, {Kind::Over}, {Kind::Over}, {Kind::Over}}).lines(),
                ElementsAre(7, 8, 9, 10, 11));
    const Walk walk(summing, {to(9), {Kind::Into}, {Kind::Out}});
    EXPECT_THAT(walk.lines(), ElementsAre(9, 2, 10));
    EXPECT_EQ(walk.stops[1].function, "square");
    EXPECT_EQ(findNamed(walk.stops[1].variables, "v")->values[3], "3");
}

TEST(Stepper, ShowsTheVariablesInScopeForEachLane) {
    const Walk walk(summing, {to(13, "s == 4 && blockIdx.x == 1")});
    EXPECT_EQ(walk.stops.at(0).activeLanes, 0xF);
    EXPECT_EQ(walk.value("i", 2), "66");
    EXPECT_EQ(walk.value("s", 20), "4");
    EXPECT_EQ(walk.value("pair.y", 0), "2");
    EXPECT_EQ(walk.value("n", 31), "128");
    EXPECT_EQ(walk.value("out", 0), "out");
    EXPECT_EQ(Walk(summing, {to(7)}).value("i", 0), "no such variable");
    EXPECT_EQ(Walk(summing, {to(16)}).value("s", 0), "no such variable");
}

TEST(Stepper, ALaneThatHasReturnedEarlyHasNoLaterVariables) {
    const Walk walk(
        playground("__global__ void k(int* p) {\nif (threadIdx.x > 0) return;\nint i = p[0];\np[0] = i + 1;\n}",
                   R"(buffers.p = { type = "int", shape = 1, init = 7 }
launch = [{ kernel = "k", grid = 1, block = 2, args = ["p"] }])"),
        {to(4)});
    EXPECT_EQ(walk.value("i", 0), "7");
    EXPECT_EQ(walk.value("i", 1), "");
}

TEST(Stepper, TellsWhereTheOtherLanesAndWarpsStand) {
    const std::vector<LaneGroup> groups = Walk(summing, {to(13, "s == 4")}).stops.at(0).groups;
    ASSERT_EQ(groups.size(), 3);
    EXPECT_EQ(groups[1].lanes, ~0xFU);
    EXPECT_EQ(groups[1].line, 14);
    EXPECT_EQ(groups[2].warp, 1);
    EXPECT_EQ(Walk(summing, {to(9)}).stops.at(0).groups.back().state, State::NotStarted);
    const Walk walk(summing, {to(7), {Kind::ToBarrier}, {.kind = Kind::ShowWarp, .warp = 1}});
    EXPECT_THAT(walk.stops.at(1).groups, Each(testing::Field(&LaneGroup::state, State::AtBarrier)));
    EXPECT_EQ(walk.value("t", 0), "32");
}

TEST(Stepper, StepsBackToWhatWasThere) {
    const Walk walk(summing, {to(13, "s == 8"), {Kind::Back}, {Kind::Back}, {Kind::Back}, {Kind::Back}});
    EXPECT_THAT(walk.lines(), ElementsAre(13, 12, 11, 14, 13));
    EXPECT_EQ(walk.value("s", 0), "16");
    EXPECT_FALSE(Walk(summing, {{Kind::Into}}).stops.at(0).canStepBack);
}

TEST(Stepper, LeavesTheResultsAsWithoutIt) {
    const Walk walk(summing, {to(17),
                              {Kind::Over},
                              {Kind::Back},
                              {.kind = Kind::ToBlock, .block = {1, 0, 0}},
                              {.kind = Kind::ToBlock},
                              to(17),
                              to(17),
                              to(17)});
    EXPECT_EQ(walk.stops.at(3).block[0], 1);
    EXPECT_EQ(walk.stops.back().launch.iteration, 1);
    EXPECT_EQ(walk.run.findingsText(), "");
    EXPECT_THAT(walk.run.numbers("out"), ElementsAre(450, 450));
}

TEST(Stepper, SaysWhyAConditionIsWrong) {
    EXPECT_THAT(Walk(summing, {to(9, "nothing > 1")}).stops.at(0).reason, HasSubstr("nothing"));
}

TEST(Stepper, GoesThroughRecursionAndIntoAProgramsKernel) {
    const Walk walk(playground(R"(__device__ int down(int n) {
    if (n == 0)
        return 0;
    return 1 + down(n - 1);
}
__global__ void k(int* p) { *p = down(3 + threadIdx.x); }
int main() { int* d; cudaMalloc(&d, 4); k<<<1, 1>>>(d); })",
                               "program = true"),
                    {to(4, "n == 1"), {Kind::Back}, {Kind::Back}});
    EXPECT_THAT(walk.lines(), ElementsAre(4, 2, 4));
    EXPECT_EQ(walk.value("n", 0), "2");
    EXPECT_EQ(walk.run.report.program.status, 0);
}

TEST(Stepper, ComesBackToTheSameValuesInEveryKindOfKernel) {
    std::vector<StepCommand> commands(14, {Kind::Into});
    commands.insert(commands.end(), {{Kind::Back}, {Kind::Into}, {Kind::ToBarrier}, {Kind::Over}, {Kind::Out}});
    for (const auto& entry : std::filesystem::directory_iterator(KERNELPAD_SOURCE_DIR "/tests/cases/conformance")) {
        if (entry.path().extension() != ".cu")
            continue;
        SCOPED_TRACE(entry.path().filename().string());
        const Walk walk(readFile(entry.path(), 1 << 20), commands);
        EXPECT_EQ(walk.run.findingsText(), "");
        ASSERT_FALSE(walk.stops.empty());
        if (walk.stops.size() > 15 && walk.stops[13].canStepBack) {
            EXPECT_EQ(walk.stops[15].line, walk.stops[13].line);
            EXPECT_TRUE(std::ranges::equal(walk.stops[15].variables, walk.stops[13].variables, {}, &VariableRow::values,
                                           &VariableRow::values));
        }
    }
}

const std::string smoothing = playground(R"(__global__ void smooth(const float* u, float* next) {
    int x = threadIdx.x, y = threadIdx.y;
    if (x > 0)
        next[y * 4 + x] = u[y * 4 + x - 1] + u[y * 4];
})",
                                         R"(buffers.u = { type = "float", shape = [2, 4], init = "i" }
buffers.v = { type = "float", shape = [2, 4], init = "i" }
launch = [{ kernel = "smooth", grid = 1, block = [4, 2], args = ["u", "v"] }]
loop = { count = 3, swap = ["u", "v"] })");

PlaygroundRun traced(std::string_view file, const TraceRequest& trace) {
    return PlaygroundRun(file, {}, [&](RunRequest& request) { request.purpose = trace; });
}

TEST(Trace, FollowsACellsMemoryThroughSwaps) {
    const CellHistory history = std::get<CellHistory>(traced(smoothing, {"u", "1,3"}).report.product);
    EXPECT_EQ(history.value, "16");
    ASSERT_EQ(history.writes.size(), 2);
    const CellWrite& last = history.writes.back();
    EXPECT_EQ(last.deed.launch.iteration, 2);
    EXPECT_EQ(last.deed.thread, (Dim3{3, 1, 0}));
    EXPECT_EQ(last.cell + ' ' + last.before + ' ' + last.after, "v[1][3] 10 16");
    ASSERT_EQ(last.reads.size(), 2);
    EXPECT_EQ(last.reads[0].cell + ' ' + last.reads[0].value, "u[1][2] 12");
    EXPECT_EQ(std::get<CellHistory>(traced(smoothing, {"u", "7", 1}).report.product).value, "10");
    EXPECT_TRUE(std::get<CellHistory>(traced(smoothing, {"u", "1,0"}).report.product).writes.empty());
    EXPECT_THAT(traced(smoothing, {"u", "2,0"}).findingsText(), HasSubstr("no cell u[2,0]"));
}

TEST(Trace, LeadsTheStepperToTheVeryWrite) {
    const std::string counting = playground(R"(__global__ void count(int* total) {
    for (int turn = 0; turn < 300; ++turn)
        if (threadIdx.x == 33)
            atomicAdd(total, turn);
})",
                                            R"(buffers.total = { type = "int", shape = 1, init = 0 }
launch = [{ for = { j = 2 }, kernel = "count", grid = 1, block = 64, args = ["total"] }])");
    const CellHistory history = std::get<CellHistory>(traced(counting, {"total", "0"}).report.product);
    EXPECT_EQ(history.earlierWrites, 400);
    const Walk walk(counting, {{.kind = Kind::ToDeed, .deed = history.writes.at(150).deed}});
    EXPECT_EQ(walk.stops.at(0).lane, 1);
    EXPECT_EQ(walk.stops.at(0).warp, 1);
    EXPECT_EQ(walk.value("turn", 1), "250");
}

TEST(Trace, MapsWritersAndReads) {
    const PlaygroundRun run = traced(smoothing, {.buffer = "v", .iterations = 1});
    EXPECT_THAT(run.numbers("v: reads"), ElementsAre(4, 1, 1, 0, 4, 1, 1, 0));
    EXPECT_THAT(traced(smoothing, {"u"}).numbers("u: thread"), ElementsAre(-1, 1, 2, 3, -1, 5, 6, 7));
}

} // namespace
} // namespace kp
