#include "compile/compile.h"
#include "formats/playground_file.h"
#include "inspect/timeline.h"
#include "plan/live_values.h"
#include "run/devices.h"
#include "support/input_error.h"
#include "support/playground_run.h"
#include "worker/client.h"

#include <cstring>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Version = BufferRef::Version;

const std::string adding = playground(
    R"(__global__ void add(const float* from, float* to, float step) { to[threadIdx.x] = from[threadIdx.x] + step; })",
    R"(values = { n = 4, step = 1, start = 10 }
buffers.u = { type = "float", shape = "n", init = "start + i", expect = "start + i + 100", expect_where = "i > 0" }
buffers.v = { type = "float", shape = "n" }
launch = [{ kernel = "add", grid = 1, block = "n", args = ["u", "v", "step"] }]
loop = { count = 100, swap = ["u", "v"], watch = "u" })");

Setup setupOf(const std::string& file) { return parseSetup(*splitPlayground(file).setup).setup; }

std::vector<double> valuesOf(const std::vector<CurvePoint>& curve) {
    std::vector<double> values;
    std::ranges::transform(curve, std::back_inserter(values), &CurvePoint::value);
    return values;
}

class LiveRun : public OnTarget {
protected:
    Report start(const std::string& file = adding, std::optional<Handover> handover = {}) {
        const kp::Setup setup = setupOf(file);
        return client.run({.setup = setup,
                           .program = compile(compileRequestFor(splitPlayground(file).source, setup,
                                                                chooseDevice(GetParam().device), "")),
                           .device = GetParam().device,
                           .checks = GetParam().checks,
                           .isLive = true,
                           .handover = handover});
    }

    Cells cells(const BufferRef& buffer) { return client.cells(buffer, {.rowLength = 4, .rows = 1, .columns = 4}); }

    std::array<float, 4> numbers(const BufferRef& buffer) {
        std::array<float, 4> found{};
        std::memcpy(found.data(), cells(buffer).bytes.data(), sizeof found);
        return found;
    }

    std::vector<NamedExpr> valuesWith(const std::string& name, const Expr& text) {
        std::vector<NamedExpr> values = setupOf(adding).values;
        findNamed(values, name)->value = text;
        return values;
    }

    WorkerClient client{KPAD_PATH};
};

TEST_P(LiveRun, PausesOnTheExactIterationAndKeepsItsPast) {
    EXPECT_TRUE(start().paused);
    EXPECT_THAT(numbers({"u"}), ElementsAre(10, 11, 12, 13));
    EXPECT_THAT(valuesOf(client.resume({.iterations = 3}).loop.curves.measure), ElementsAre(1, 1, 1));
    const Report later = client.resume({.iterations = 40});
    EXPECT_EQ(later.loop.iterations, 43);
    EXPECT_EQ(later.loop.curves.measure.front().iterations, 4);
    EXPECT_THAT(valuesOf(later.loop.curves.error), ElementsAre(57));
    EXPECT_THAT(numbers({"u"}), ElementsAre(53, 54, 55, 56));

    const Report last = client.resume({});
    EXPECT_FALSE(last.paused);
    EXPECT_TRUE(last.findings.empty());
    EXPECT_THAT(last.loop.frames, ElementsAre(0, 3, 43, 100));
    EXPECT_THAT(numbers({"u", Version::Frame, 3}), ElementsAre(13, 14, 15, 16));
    EXPECT_THAT(numbers({"v", Version::Frame, 3}), ElementsAre(12, 13, 14, 15));
    EXPECT_THAT(numbers({"u", Version::Initial}), ElementsAre(10, 11, 12, 13));
    EXPECT_THAT(numbers({"u", Version::Expected}), ElementsAre(0, 111, 112, 113));
    EXPECT_THAT([&] { numbers({"u", Version::Frame, 4}); }, isRefusedWith("no frame"));
    EXPECT_THAT([&] { client.resume({}); }, isRefusedWith("no paused run"));
}

TEST_P(LiveRun, TakesUpValuesThatOnlyLaunchesUse) {
    start();
    client.resume({.iterations = 2, .values = valuesWith("step", "0.5")});
    client.resume({.iterations = 2, .values = valuesWith("step", "half typed (")});
    client.resume({.iterations = 2, .values = valuesWith("n", "2")});
    EXPECT_THAT(numbers({"u"}), ElementsAre(13, 14, 15, 16));
}

TEST_P(LiveRun, ANewRunEndsAPausedOneAndCanCompareWithIt) {
    EXPECT_FALSE(start().buffers.at(0).hasPreviousRun);
    client.resume({.iterations = 5});
    EXPECT_TRUE(start().buffers.at(0).hasPreviousRun);
    EXPECT_THAT(numbers({"u", Version::PreviousRun}), ElementsAre(15, 16, 17, 18));
    const Report ended = client.resume({.endsRun = true});
    EXPECT_TRUE(ended.stopped);
    EXPECT_THAT(numbers({"u"}), ElementsAre(10, 11, 12, 13));
}

TEST_P(LiveRun, TakesStrokesWithoutAnIterationAndPassesItsEndWhenToldTo) {
    const Report first = start(
        playground("__constant__ float rate[4];\n__global__ void k(float* u) { u[threadIdx.x] += rate[threadIdx.x]; }",
                   R"(buffers.u = { type = "float", shape = 4, init = 0 }
buffers.r = { type = "float", shape = 4, init = 0 }
symbols = { rate = "r" }
launch = [{ for = { twice = 2 }, kernel = "k", grid = 1, block = 4, args = ["u"] }]
loop = { count = 100, watch = "u", until = 0.5 })"));
    EXPECT_EQ(first.loop.curves.threadsOfIteration, 8);
    EXPECT_TRUE(client.resume({.iterations = 3, .passesUntil = true}).paused);
    const BufferLayout& rates = first.buffers.at(1).layout;
    const Stroke stroke{rates, {{1, 2}}, parseInk("0.125", rates.type, {})};
    const Stroke outside{rates, {{3, 2}}, stroke.ink};
    EXPECT_EQ(client.resume({.iterations = 0, .strokes = {stroke, outside}}).loop.iterations, 3);
    EXPECT_THAT(numbers({"r", Version::Frame, 0}), ElementsAre(0, 0, 0, 0));
    EXPECT_THAT(numbers({"r", Version::Frame, 3}), ElementsAre(0, 0.125, 0.125, 0));
    EXPECT_TRUE(client.resume({}).loop.converged);
    EXPECT_THAT(numbers({"u"}), ElementsAre(0, 0.25, 0.25, 0));
}

TEST_P(LiveRun, GoesOnFromTheBuffersOfTheRunBeforeOrSaysThatTheyAreGone) {
    EXPECT_THAT(start(adding, Handover{}).findings.at(0).message, HasSubstr("are gone"));
    start();
    client.resume({.iterations = 3});
    client.resume({.iterations = 2});
    start(adding, Handover{.frame = 3});
    EXPECT_THAT(numbers({"u"}), ElementsAre(13, 14, 15, 16));
    client.resume({.iterations = 7});
    start(adding, Handover{.isRepeated = true});
    EXPECT_THAT(numbers({"u"}), ElementsAre(13, 14, 15, 16));
    EXPECT_THAT(client.resume({}).coverage.gaps, testing::Contains(HasSubstr("an earlier run")));
}

TEST_P(LiveRun, ANanInTheWatchedBufferEndsALoopThatPlotsAMeasure) {
    start(playground("__global__ void k(float* u, int turn) { u[5] = turn == 7 ? nanf(\"\") : turn; }",
                     R"(buffers.u = { type = "float", shape = [2, 4], init = 0 }
launch = [{ kernel = "k", grid = 1, block = 1, args = ["u", "iteration"] }]
loop = { count = 100, watch = "u", measure = "u[0] + 1" })"));
    const Report report = client.resume({});
    EXPECT_EQ(report.loop.iterations, 8);
    ASSERT_EQ(report.findings.size(), 1);
    EXPECT_THAT(report.findings[0].message, HasSubstr("u[1][1]"));
}

TEST_P(LiveRun, SaysThatItHasStalledLongBeforeItsCount) {
    start(playground("__global__ void k(float* u) { u[0] = u[0] == 1 ? 1.0000001f : 1; }",
                     R"(buffers.u = { type = "float", shape = 4, init = 1 }
launch = [{ kernel = "k", grid = 1, block = 1, args = ["u"] }]
loop = { count = 1000000, watch = "u", until = 1e-9 })"));
    const Report report = client.resume({.iterations = 300});
    ASSERT_TRUE(report.paused);
    ASSERT_EQ(report.findings.size(), 1);
    EXPECT_THAT(report.findings[0].message, HasSubstr("rounding is the floor"));
}

// A GPU works ahead of such a loop, which must never show.
TEST_P(LiveRun, FlatOutEachPauseHasTheBuffersOfItsOwnIteration) {
    const auto counting = [](const std::string& ending) {
        return playground("__global__ void k(float* u, float step) {\n    u[u[0] < 30000 ? 0 : 1] += step;\n" + ending +
                              "\n}",
                          R"(values.step = 1
buffers.u = { type = "float", shape = 4, init = 0 }
launch = [{ kernel = "k", grid = 1, block = 1, args = ["u", "step"] }]
loop = { count = 100000, watch = "u", until = 0.5 })");
    };
    const auto runToEnd = [&](const std::string& file) {
        Report report = start(file);
        while (report.paused) {
            EXPECT_EQ(numbers({"u"}).at(0) + numbers({"u"}).at(1), report.loop.iterations);
            report = client.resume({.seconds = 0.003});
        }
        return report;
    };
    const Report converged = runToEnd(counting("u[1] = fminf(u[1], 777);"));
    EXPECT_EQ(converged.loop.iterations, 30778);
    EXPECT_THAT(numbers({"u"}), ElementsAre(30000, 777, 0, 0));
    if (GetParam().checks) {
        const Report faulty = runToEnd(counting("if (u[1] >= 500) u[int(u[1])] = 0;"));
        ASSERT_EQ(faulty.findings.size(), 1);
        EXPECT_EQ(faulty.findings[0].iteration, 30499);
        EXPECT_EQ(faulty.findings[0].count, 1);
    }

    start(counting(""));
    client.resume({.iterations = 4000});
    const std::int64_t done = client.resume({.seconds = 0.003}).loop.iterations;
    client.resume({.iterations = 2000, .values = std::vector<NamedExpr>{{"step", "2"}}});
    EXPECT_EQ(numbers({"u"}).at(0) + numbers({"u"}).at(1), done + 4000);
}

INSTANTIATE_TEST_SUITE_P(Devices, LiveRun, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(Curve, OfALongLoopIsThinnedAndEndsWithTheLastIteration) {
    const PlaygroundRun run(
        playground("__global__ void k(int* u) { ++*u; }", R"(buffers.u = { type = "int", shape = 1, init = 0 }
launch = [{ kernel = "k", grid = 1, block = 1, args = ["u"] }]
loop = { count = 65539, watch = "u" })"));
    EXPECT_EQ(run.report.loop.curves.measure.size(), 4 * 8192 + 1);
    EXPECT_EQ(run.report.loop.curves.measure.back().iterations, 65539);
}

TEST(Timeline, StaysInItsBudgetAndThinsTheOlderFrames) {
    const BufferReader buffer{
        .layout = {"u", *builtinType("char"), {100}, 100},
        .read = [](std::int64_t, std::span<std::byte> out) { std::ranges::fill(out, std::byte{}); }};
    Timeline timeline(50 * 100);
    for (int iterations = 0; iterations <= 2000; ++iterations)
        timeline.add(iterations, takeFrame({&buffer, 1}, 100));
    const std::vector<std::int64_t> kept = timeline.iterations();
    ASSERT_EQ(kept.size(), 50);
    EXPECT_EQ(kept.front(), 0);
    EXPECT_EQ(kept.back(), 2000);
    EXPECT_LT(2 * (kept[49] - kept[44]), kept[15] - kept[10]);
    for (std::size_t place = 1; place < kept.size(); ++place)
        EXPECT_LT(kept[place] - kept[place - 1], 150);
}

TEST(Sliders, AreSuggestedForWhatALoopCanTakeUp) {
    kp::Setup setup = setupOf(adding);
    EXPECT_THAT(liveValuesOf(setup), ElementsAre("step"));
    const auto sliders = [&] { return slidersOf(setup, checkSetup(setup, nullptr, chooseDevice("sim"))); };
    ASSERT_EQ(sliders().size(), 1);
    EXPECT_EQ(sliders()[0].high, 2);
    setup.sliders = {{"start", {"0.0", "n * 5"}}};
    ASSERT_EQ(sliders().size(), 1);
    EXPECT_EQ(sliders()[0].high, 20);
    EXPECT_FALSE(sliders()[0].isInteger);
    EXPECT_EQ(parseSetup(writeSetup(setup)).setup, setup);
    setup.sliders = {{"stpe", {"0", "1"}}};
    EXPECT_THAT(checkSetup(setup, nullptr, chooseDevice("sim")).findings.at(0).message, HasSubstr("did you mean step"));
}

} // namespace
} // namespace kp
