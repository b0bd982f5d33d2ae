#include "compile/listing.h"
#include "device/profiles.h"
#include "experiments/sweep.h"
#include "experiments/timing.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Tuning : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (const std::string why = whyMissing({.device = GetParam()}); !why.empty())
            GTEST_SKIP() << why;
        folder.write("scale.cu", playground(R"(__global__ void scale(const float* in, float* out, float factor) {
    static_assert(TILE != 3, "not three");
    int i = blockIdx.x * TILE + threadIdx.x;
    out[i] = in[i] * factor;
})",
                                            R"toml(values = { n = 256, tile = 64, factor = 2 }
defines = { TILE = "tile" }
buffers.in = { type = "float", shape = "n", init = "i" }
buffers.out = { type = "float", shape = "n" }
launch = [{ kernel = "scale", grid = "(n + tile - 1) / tile", block = "tile", args = ["in", "out", "factor"] }])toml"));
    }

    bool isGpu() const { return GetParam()[0] == 'g'; }
    KpadResult kpad(const std::string& arguments) const {
        return runKpad(folder, arguments + " scale.cu --device " + GetParam());
    }

    static std::vector<std::string> each(const json& sweep, const char* key) {
        std::vector<std::string> texts;
        for (const json& variant : sweep["variants"])
            texts.push_back(variant[key]);
        return texts;
    }

    ScratchFolder folder;
};

TEST_P(Tuning, ASweepSaysWhyAVariantIsOut) {
    const KpadResult result = kpad("sweep --json --over 'tile=3,100,min(32,n),64,2048'");
    EXPECT_EQ(result.status, 1);
    const json sweep = json::parse(result.output);
    ASSERT_THAT(each(sweep, "status"), ElementsAre("skipped", "failed", "passed", "passed", "skipped"));
    EXPECT_THAT(each(sweep, "message"),
                ElementsAre(HasSubstr("not three"), HasSubstr("in[256]"), "agrees with tile = 64", testing::_,
                            HasSubstr("this device allows 1,024")));
    EXPECT_EQ(sweep["timed"], isGpu());
    EXPECT_EQ(sweep["variants"][2].contains("timing"), isGpu());
    EXPECT_TRUE(sweep["best"].is_object());
}

TEST_P(Tuning, ASweepComparesResultsForInputsOfOneSize) {
    const json sweep = json::parse(kpad("sweep --json --over n=128,256 --over factor=2,3").output);
    EXPECT_THAT(each(sweep, "status"), ElementsAre("passed", "differs", "passed", "differs"));
    EXPECT_EQ(sweep["variants"][1]["message"],
              "out differs from that of n = 128, factor = 2 in 127 cells, by up to 127");
    EXPECT_EQ(sweep["agree"], false);

    const KpadResult clean = kpad("sweep --over tile=64,2048");
    EXPECT_EQ(clean.status, 0);
    EXPECT_THAT(clean.diagnostics,
                HasSubstr(isGpu() ? "is tile = 64" : "By an estimate for the H100, the fastest to pass is tile = 64"));
}

TEST_P(Tuning, WrongListsAreRefused) {
    for (const auto& [over, reason] : {std::pair{"tiel=1", "did you mean tile"},
                                       {"tile=8,,16", "empty place"},
                                       {"tile=8 --over tile=16", "two lists"}}) {
        const KpadResult result = kpad(std::string("sweep --over ") + over);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.diagnostics, HasSubstr(reason));
    }
}

TEST_P(Tuning, OnlyAGpuIsTimed) {
    const KpadResult result = kpad("time --json");
    ASSERT_EQ(result.status, isGpu() ? 0 : 2);
    if (!isGpu()) {
        EXPECT_THAT(result.diagnostics, HasSubstr("needs a GPU"));
        return;
    }
    const json timing = json::parse(result.output)["timing"];
    EXPECT_EQ(timing["bytes"], 2048);
    EXPECT_GT(timing["median_ms"], 0);
    EXPECT_LT(timing["gb_per_s"], timing["peak_gb_per_s"]);
}

TEST_P(Tuning, EachTimedRunBeginsAsTheFirstDid) {
    const PlaygroundRun run(playground(R"(__device__ int calls;
__global__ void add(float* x, float* y) { y[threadIdx.x] += x[threadIdx.x] + calls; }
__global__ void count() { ++calls; })",
                                       R"(buffers.x = { type = "float", shape = 2, init = "1" }
buffers.y = { type = "float", shape = 2, init = "10" }
launch = [{ kernel = "add", grid = 1, block = 2, args = ["x", "y"] }, { kernel = "count", grid = 1, block = 1 }]
loop = { count = 3, swap = ["x", "y"] })"),
                            {.device = GetParam(), .checks = false},
                            [](RunRequest& request) { request.purpose = TimingRequest{3}; });
    ASSERT_TRUE(run.report.timing()) << run.findingsText();
    EXPECT_EQ(run.report.timing()->milliseconds.size(), 3);
    EXPECT_THAT(run.numbers("x"), ElementsAre(26, 26));
    // Three times, x is read, and y is read and written.
    EXPECT_EQ(run.report.timing()->bytesMoved, 3 * 3 * 8);
}

TEST_P(Tuning, AProgramIsTimedByItsDistinctLaunches) {
    const PlaygroundRun run(playground(R"(__device__ int calls;
__global__ void count() { ++calls; }
__global__ void check() { if (calls != 4) __trap(); }
int main() {
    for (int turn = 0; turn < 4; ++turn)
        count<<<1, 1>>>();
    check<<<2, 1>>>();
})",
                                       "program = true"),
                            {.device = GetParam(), .checks = false},
                            [](RunRequest& request) { request.purpose = TimingRequest{3}; });
    ASSERT_TRUE(run.report.timing()) << run.findingsText();
    const Timing& timing = *run.report.timing();
    ASSERT_THAT(timing.launchMilliseconds, ElementsAre(testing::SizeIs(3), testing::SizeIs(3)));
    EXPECT_GT(timing.launchMilliseconds[1][2], 0);
    EXPECT_NEAR(timing.launchMilliseconds[0][2] + timing.launchMilliseconds[1][2], timing.milliseconds.at(2), 1e-9);
    EXPECT_THAT(describeLaunchTimes(run.report),
                testing::UnorderedElementsAre(testing::ContainsRegex("^count, grid 1, block 1: .*\\(4 × "),
                                              testing::StartsWith("check, grid 2, block 1: ")));
}

TEST_P(Tuning, CodeStandsUnderItsLines) {
    const std::string ptx = kpad("code").output;
    EXPECT_THAT(ptx, testing::ContainsRegex("// 4: out\\[i\\] = in\\[i\\] \\* factor;\n(    [^\n]*\n)*    mul\\.f32"));
    EXPECT_THAT(ptx, testing::Not(HasSubstr(".loc")));
    const KpadResult sass = kpad("code --sass");
    if (sass.status == 3)
        EXPECT_THAT(sass.diagnostics, HasSubstr("kpad doctor --fetch nvdisasm"));
    else
        EXPECT_THAT(sass.output, testing::ContainsRegex("// 4: [^\n]*\n([0-9a-f]{4}  [^\n]*\n)*[0-9a-f]{4}  FMUL"));
}

INSTANTIATE_TEST_SUITE_P(On, Tuning, testing::Values("sim", "gpu"),
                         [](const auto& device) { return std::string(device.param); });

TEST(Timing, IsSummedUp) {
    const TimingWords words = describeTiming({{9, 1, 2, 4, 3}, 3'000'000'000}, *findSimulatorProfile("sim:h100"));
    EXPECT_THAT(words.time, testing::StartsWith("3.00 ms"));
    EXPECT_EQ(words.bandwidth, "1,000 GB/s, 30% of the memory's peak of 3,352 GB/s");
    EXPECT_THAT(words.notes.front(), HasSubstr("Half took 2.00 ms to 4.00 ms, and all 1.00 ms to 9.00 ms"));
}

TEST(Timing, TheBestVariantIsTheFastestThatPassed) {
    using Status = SweepVariant::Status;
    const Sweep sweep{.variants = {{.status = Status::Passed, .timing = Timing{{1, 5, 5}}},
                                   {.status = Status::Differs, .timing = Timing{{1}}},
                                   {.status = Status::Passed, .timing = Timing{{4, 4, 9}}}}};
    EXPECT_EQ(sweep.best(), &sweep.variants[2]);
}

TEST(Sass, InstructionsGetTheInnermostLineOfTheSource) {
    const Listing listing = parseSass(R"(
_Z1kPf:
.text._Z1kPf:
	//## File "/a/atomic.hpp", line 84 inlined at "/b/playground.cu", line 2
	//## File "/b/playground.cu", line 2 inlined at "/b/playground.cu", line 5
	//## File "/b/playground.cu", line 5
        /*0000*/              @!P0 FADD R0, R2, R2 ;
	//## File "/b/playground.cu", line 6
        /*0010*/                   EXIT ;
.L_x_0:
        /*0020*/                   BRA `(.L_x_0);
        /*0030*/                   NOP;
.L_x_1:
)");
    ASSERT_EQ(listing.size(), 3);
    EXPECT_EQ(listing[1].text, "0000  @!P0 FADD R0, R2, R2;");
    EXPECT_EQ(listing[1].sourceLine, 2);
    EXPECT_EQ(listing[2].sourceLine, 6);
}

} // namespace
} // namespace kp
