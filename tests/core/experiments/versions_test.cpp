#include "experiments/versions/roofline.h"
#include "experiments/versions/version_sizes.h"
#include "experiments/versions/version_table.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* rivalCopies = R"(__global__ void strided(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, at = i % 256 * (n / 256) + i / 256;
    out[at] = in[at];
}
__global__ void plain(const float* in, float* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = in[i]; }
__global__ void wrong(const float* in, float* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = -in[i]; }
__global__ void racy(const float* in, float* out, int n) { out[threadIdx.x] = in[blockIdx.x]; }
__global__ void other(float* out) {})";

class Versions : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (const std::string why = whyMissing({.device = GetParam()}); !why.empty())
            GTEST_SKIP() << why;
    }

    void write(const char* name, std::string_view source, const std::string& launches) const {
        folder.write(name, playground(source, "values.n = 1048576\n"
                                              "buffers.in = { type = 'float', shape = 'n', init = 'i' }\n"
                                              "buffers.out = { type = 'float', shape = 'n', init = 0 }\n"
                                              "launch = [" +
                                                  launches + "]"));
    }
    static std::string launchOf(const std::string& kernel, const std::string& buffers = "'in', 'out'") {
        return "{ kernel = '" + kernel + "', grid = 'n / 256', block = 256, args = [" + buffers + ", 'n'] },";
    }
    KpadResult compare(const std::string& arguments) const {
        return runKpad(folder, "versions " + arguments + " --device " + GetParam());
    }
    static std::vector<std::string> column(const json& table, const char* key) {
        std::vector<std::string> cells;
        for (const json& version : table["versions"])
            cells.push_back(version[key]);
        return cells;
    }

    ScratchFolder folder;
};

TEST_P(Versions, KernelsWithOneSignatureRunOnTheSameInputs) {
    write("copies.cu", rivalCopies, launchOf("strided"));
    const KpadResult result = compare("copies.cu --json");
    EXPECT_EQ(result.status, 1);
    const json table = json::parse(result.output);
    const bool isGpu = GetParam() == std::string("gpu");
    EXPECT_THAT(column(table, "name"), ElementsAre("strided", "plain", "wrong", "racy"));
    EXPECT_THAT(column(table, "result"), ElementsAre("baseline", "agrees", "differs", isGpu ? "differs" : "fails"));
    EXPECT_EQ(table["versions"][1]["measured"], isGpu);
    EXPECT_EQ(table["versions"][0]["global_sectors"], 8 * table["versions"][1]["global_sectors"].get<double>());
    EXPECT_TRUE(isGpu || table["versions"][1]["speed_up"] > 1.5) << table;
}

TEST_P(Versions, LaunchesAreRivalsOnlyWhereTheyShareSomeBuffersAndNotAll) {
    const std::string two = std::string(rivalCopies).substr(0, std::string(rivalCopies).find("__global__ void wrong"));
    write("rivals.cu", two, launchOf("strided") + launchOf("plain", "'in', 'out + 0'"));
    write("steps.cu", two, launchOf("strided") + launchOf("plain", "'out', 'in'"));
    const json table = json::parse(compare("rivals.cu steps.cu --json").output);
    EXPECT_THAT(column(table, "name"), ElementsAre("rivals.cu: strided", "rivals.cu: plain", "steps.cu"));
    EXPECT_THAT(column(table, "result"), ElementsAre("baseline", "agrees", "agrees"));
}

TEST_P(Versions, OneThatDoesNotCompileLeavesTheOthersTheirRows) {
    write("broken.cu", "__global__ void plain(const float* in, float* out, int n) { out[0] = nothing; }",
          launchOf("plain"));
    write("=a|b.cu", "__global__ void plain(const float* in, float* out, int n) {}", launchOf("plain"));
    EXPECT_THAT(compare("broken.cu '=a|b.cu'").output,
                testing::AllOf(HasSubstr("fails: identifier"), HasSubstr("baseline")));
    EXPECT_THAT(compare("'=a|b.cu' --as csv").output, HasSubstr("\n\"'=a|b.cu\",0."));
    EXPECT_THAT(compare("'=a|b.cu' --as markdown").output, HasSubstr("\n| =a\\|b.cu | "));
}

TEST_P(Versions, OneOfAnotherSizeHasNoSpeedUp) {
    const std::string source = "__global__ void plain(const float* in, float* out, int n) {}";
    write("large.cu", source, launchOf("plain"));
    std::string smaller = folder.read("large.cu");
    folder.write("small.cu", smaller.replace(smaller.find("1048576"), 7, "1024"));
    const json table = json::parse(compare("large.cu small.cu --json").output);
    EXPECT_EQ(table["versions"][0]["speed_up"], 1);
    EXPECT_FALSE(table["versions"][1].contains("speed_up"));
    EXPECT_THAT(compare("large.cu small.cu").output, HasSubstr("other size"));
}

INSTANTIATE_TEST_SUITE_P(Devices, Versions, testing::Values("sim", "gpu"), [](const auto& each) { return each.param; });

Version estimatedVersion(const std::string& source) {
    const PlaygroundRun run(playground(source, R"(buffers.x = { type = "float", shape = 33554432, init = 1 }
launch = [{ kernel = "k", grid = 16384, block = 256, args = ["x"] }])"),
                            {}, [](RunRequest& request) { request.purpose = EstimateRequest{}; });
    return {.source = source, .figures = figuresOf(run.report.estimate.value())};
}

TEST(VersionChanges, FollowALineThatHasMovedAndBeenEdited) {
    const std::string head = "__global__ void k(float* x) {\nint i = blockIdx.x * 256 + threadIdx.x;\n";
    const std::array versions{estimatedVersion(head + "x[8 * i] *= 3;\n}\n"),
                              estimatedVersion("// Now coalesced.\n" + head + "x[i] *= 3;\n}\n")};
    const std::vector<LineChange> changes = changesSince(versions[0], versions[1]);
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0].line, 4);
    EXPECT_EQ(changes[0].text, "sectors ÷ 8");

    const Roofline roofline = rooflineOf(versions);
    ASSERT_EQ(roofline.points.size(), 2);
    EXPECT_NEAR(roofline.points[1].operationsPerByte, 1.0 / 8, 0.01);
    EXPECT_LT(roofline.points[0].operationsPerSecond,
              roofline.points[0].operationsPerByte * roofline.memoryBytesPerSecond);
}

TEST(VersionSizes, AreTheValuesThatShapeTheInputs) {
    const auto setupWith = [](const char* side, const char* threads) {
        return kp::Setup{.values = {{"side", side}, {"n", "side * side"}, {"threads", threads}},
                         .buffers = {{.name = "in", .shape = {"n"}, .init = {.expression = "i"}},
                                     {.name = "partial", .shape = {"n / threads"}}}};
    };
    kp::Setup pinned = setupWith("100", "64");
    takeSizes(pinned, setupWith("4096", "256"));
    EXPECT_TRUE(pinned == setupWith("4096", "64"));
}

} // namespace
} // namespace kp
