#include "perf/profile_words.h"
#include "platform/files.h"
#include "support/course_files.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"
#include "syntax/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using testing::HasSubstr;
using Counts = std::array<std::int64_t, 4>; ///< Global requests, sectors, shared requests, wavefronts.

const Target unchecked{.checks = false};

class Profiled : public PlaygroundRun {
public:
    explicit Profiled(std::string_view file, const std::vector<NamedExpr>& values = {},
                      const Target& target = unchecked)
        : PlaygroundRun(file, target,
                        [&](RunRequest& request) {
                            request.purpose = ProfileRequest{};
                            for (const NamedExpr& value : values)
                                findNamed(request.setup.values, value.name)->value = value.value;
                        }),
          m_file(file) {}

    /// The first line of code that holds the text.
    const LineProfile& at(std::string_view text) const {
        const std::vector<std::string_view> source = splitLines(m_file);
        for (const LineProfile& line : report.lines()) {
            if (source.at(line.line - 1).find(text) != std::string::npos)
                return line;
        }
        throw std::invalid_argument("no line of the profile has " + std::string(text));
    }

    Counts total() const {
        Counts sum{};
        for (const LineProfile& line : report.lines())
            sum = {sum[0] + line.globalRequests, sum[1] + line.globalSectors, sum[2] + line.sharedRequests,
                   sum[3] + line.sharedWavefronts};
        return sum;
    }

private:
    std::string m_file;
};

Counts countsOf(const LineProfile& line) {
    return {line.globalRequests, line.globalSectors, line.sharedRequests, line.sharedWavefronts};
}

std::string solved(const std::string& name) { return withSourceInCourse(name, CourseSolutions(name).model); }

/// The three rungs of the reduction ladder.
std::array<std::string, 3> rungs() {
    const std::string name = "04_reduction_ladder";
    return {starterOfCourse(name), withSourceInCourse(name, CourseSolutions(name).wrong.at(0).source), solved(name)};
}

std::string edited(std::string text, const std::string& before, const std::string& after) {
    return text.replace(text.rfind(before), before.size(), after);
}

// The numbers of this test and the next are Nsight Compute's, on an H200.
TEST(Profile, CountsEachKindOfAccessAsAGpuDoes) {
    const std::pair<const char*, Counts> measured[] = {
        {" doubles(", {1, 8, 2, 4}},      {"doublesInPairs", {1, 8, 2, 3}}, {"doublesInFours", {1, 8, 2, 4}},
        {"halfOfDoubles", {1, 4, 2, 3}},  {" quads(", {1, 16, 2, 8}},       {"oneQuad", {1, 16, 2, 6}},
        {"quarterOfQuads", {1, 4, 2, 5}}, {"fewQuadStores", {2, 20, 3, 9}}, {" bytes(", {1, 1, 2, 2}},
        {"increments", {1, 4, 3, 3}},     {"additions", {1, 4, 3, 10}},     {"globalAtomics", {1, 8, 0, 0}},
        {"crowdedAtomics", {1, 8, 0, 0}}, {"joinedPair", {1, 4, 2, 2}},     {"joinedThree", {1, 4, 2, 5}},
        {"notJoined", {1, 4, 3, 3}},      {"eitherSpace", {2, 8, 2, 2}},    {"rowTable", {2, 8, 0, 0}},
        {"t < 16 ? a : b", {1, 4, 1, 2}}};
    std::vector<Target> targets{unchecked, unchecked, unchecked};
    targets[1].tuning.decodePasses = false;
    targets[2].tuning.instructionSet = InstructionSet::Portable;
    for (const Target& target : targets) {
        const Profiled run(readFile(KERNELPAD_SOURCE_DIR "/tests/playgrounds/memory_rules.cu", 1 << 20), {}, target);
        ASSERT_EQ(run.findingsText(), "");
        for (const auto& [text, counts] : measured)
            EXPECT_EQ(countsOf(run.at(text)), counts) << text;
    }
}

TEST(Profile, CountsWholeKernelsAsAGpuDoes) {
    EXPECT_EQ(Profiled(starterOfCourse("05_transpose_tiled")).total(), (Counts{4096, 16384, 4096, 67584}));
    EXPECT_EQ(Profiled(solved("07_tiled_multiply")).total(), (Counts{3744, 14976, 38016, 44928}));
    EXPECT_EQ(Profiled(solved("06_histogram")).total(), (Counts{288, 1152, 320, 675}));
    EXPECT_EQ(Profiled(solved("06_scan")).total()[3], 3216);
    std::int64_t ofLadder = 0;
    for (const std::string& rung : rungs())
        ofLadder += Profiled(rung).total()[3];
    EXPECT_EQ(ofLadder, 6000 + 5680 + 1800);
}

TEST(Profile, AddsUpLoopsAndGivesAFunctionItsOwnLines) {
    const Profiled run(playground("__device__ float at(const float* p, int i) {\n    return p[i];\n}\n"
                                  "__global__ void copy(const float* in, float* out) {\n"
                                  "    out[threadIdx.x] = at(in, 2 * threadIdx.x);\n}\n",
                                  R"(buffers.in = { type = "float", shape = 80, init = "i" }
buffers.out = { type = "float", shape = 40 }
launch = [{ kernel = "copy", grid = 1, block = 40, args = ["in", "out"] }]
loop.count = 5)"));
    EXPECT_EQ(countsOf(run.at("return p[i]")), (Counts{10, 50, 0, 0}));
    EXPECT_EQ(countsOf(run.at("out[threadIdx.x]")), (Counts{10, 25, 0, 0}));
    EXPECT_DOUBLE_EQ(activeLanes(run.at("out[threadIdx.x]")), 20);
}

TEST(Profile, CountsOnlyTheKernelsOfAWholeProgram) {
    const Profiled run(playground(R"(__global__ void fill(int* cells) { cells[8 * threadIdx.x] = 1; }
int main() {
    int* spread;
    cudaMalloc(&spread, 1024);
    for (int turn = 0; turn < 3; ++turn) fill<<<1, 32>>>(spread);
    cudaFree(spread);
    printf("done\n");
}
)",
                                  "program = true"),
                       {}, {});
    EXPECT_EQ(run.report.output, "done\n");
    ASSERT_EQ(run.report.lines().size(), 1);
    EXPECT_EQ(countsOf(run.report.lines()[0]), (Counts{3, 96, 0, 0}));
    EXPECT_EQ(titleOf(run.report.lines()[0].examples.at(0)), "Writes spread");
}

class ProfileOn : public OnTarget {};

TEST_P(ProfileOn, LeavesTheRunItsFindingsAndBuffers) {
    const std::string wrong = edited(starterOfCourse("05_transpose_direct"), "= value;", "= value + 1;");
    const PlaygroundRun plain(wrong, GetParam());
    const Profiled run(wrong, {}, GetParam());
    EXPECT_THAT(run.findingsText(), HasSubstr("mismatch"));
    EXPECT_EQ(run.findingsText(), plain.findingsText());
    EXPECT_EQ(run.bytes("out"), plain.bytes("out"));
    EXPECT_TRUE(plain.report.lines().empty());
    EXPECT_EQ(run.at("= value").globalSectors, 256 * 256);
}

INSTANTIATE_TEST_SUITE_P(, ProfileOn, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(Profile, KpadGivesAPasteTheLinesOfThePost) {
    const ScratchFolder folder;
    folder.write("post.txt", "Why is this so slow?\n\nIt takes ages.\n\n```cuda\n" +
                                 starterOfCourse("05_transpose_direct") + "```\n");
    const auto report = nlohmann::json::parse(runKpad(folder, "run post.txt --device sim --profile --json").output);
    std::map<int, int> sectors;
    for (const auto& line : report.at("lines"))
        sectors[line.at("line")] = line.at("global_sectors");
    EXPECT_EQ(sectors[13], 65536);
    EXPECT_THAT(runKpad(folder, "run post.txt --device sim --profile").diagnostics,
                HasSubstr("post.txt:13: Writes out: 32 sectors where 4 would do"));
}

TEST(Profile, ExplainsWhatStridesAndOffsetsCost) {
    const std::string pick = playground(R"(__global__ void pick(const float* in, float* out, int stride, int offset) {
    float value = in[threadIdx.x * stride + offset];
    out[threadIdx.x] = value;
}
)",
                                        R"(values = { stride = 1, offset = 0 }
buffers.in = { type = "float", shape = 256, init = "i" }
buffers.out = { type = "float", shape = 32 }
launch = [{ kernel = "pick", grid = 1, block = 32, args = ["in", "out", "stride", "offset"] }])");
    const auto sentenceAt = [&](const char* stride, const char* offset) {
        return explainCost(Profiled(pick, {{"stride", stride}, {"offset", offset}}).at("= in[").examples.at(0));
    };
    EXPECT_EQ(sentenceAt("1", "0"), "4 sectors, as few as can be: neighbouring threads read neighbouring addresses");
    EXPECT_EQ(sentenceAt("2", "0"), "8 sectors where 4 would do: neighbouring threads are 8 bytes apart");
    EXPECT_EQ(sentenceAt("8", "0"), "32 sectors where 4 would do: neighbouring threads are 32 bytes apart");
    EXPECT_EQ(sentenceAt("1", "1"), "5 sectors where 4 would do: the first address lies 4 bytes into a sector");
}

TEST(Course, TheTransposesLoseTheirWasteStepByStep) {
    const Profiled direct(starterOfCourse("05_transpose_direct"));
    EXPECT_EQ(sectorExcess(direct.at("= in[")), 1);
    EXPECT_EQ(sectorExcess(direct.at("= value")), 8);
    const Profiled tiled(starterOfCourse("05_transpose_tiled"));
    EXPECT_EQ(sectorExcess(tiled.at("= tile[tx]")), 1);
    EXPECT_EQ(explainCost(tiled.at("= tile[tx]").examples.at(0)),
              "32 wavefronts where 1 would do: neighbouring threads are 128 bytes apart, so bank 0 is asked for 32 "
              "different words");
    const std::string padded = solved("05_transpose_tiled");
    EXPECT_EQ(wavefrontExcess(Profiled(padded).at("= tile[tx]")), 1);
    EXPECT_EQ(wavefrontExcess(Profiled(edited(padded, "TILE + 1", "TILE + 2")).at("= tile[tx]")), 2);
}

TEST(Course, DivergenceEndsWhenWholeWarpsAgree) {
    const Profiled split(starterOfCourse("02_divergence"));
    const Profiled whole(solved("02_divergence"));
    for (const char* body : {"* 1.03125f", "- 0.125f"}) {
        EXPECT_EQ(activeLanes(split.at(body)), 16);
        EXPECT_EQ(activeLanes(whole.at(body)), 32);
        EXPECT_EQ(split.at(body).instructions, 2 * whole.at(body).instructions);
    }
    EXPECT_EQ(split.at("if (i % 2").divergentBranches, 8);
    EXPECT_EQ(whole.at("if (i % 2").divergentBranches, 0);
    EXPECT_EQ(whole.at("if (i % 2").branches, 8);
}

TEST(Course, EachRungOfTheLadderHasItsFault) {
    const Profiled idle(rungs()[0]);
    const Profiled packed(rungs()[1]);
    const Profiled folded(rungs()[2]);
    EXPECT_LT(activeLanes(idle.at("part[t + gap]")), 8);
    EXPECT_EQ(wavefrontExcess(idle.at("part[t + gap]")), 1);
    EXPECT_GT(activeLanes(packed.at("part[at + gap]")), 20);
    EXPECT_GT(wavefrontExcess(packed.at("part[at + gap]")), 3);
    EXPECT_GT(activeLanes(folded.at("part[t + half]")), 20);
    EXPECT_EQ(wavefrontExcess(folded.at("part[t + half]")), 1);
    EXPECT_EQ(Profiled(solved("04_shuffles")).total()[2], 0);
}

TEST(Course, LargerTilesFetchLessAndFewerBinsHaveNoConflict) {
    const auto fetched = [](const char* tile) {
        const Profiled run(solved("07_tiled_multiply"), {{"tile", tile}});
        return run.at("a[row").globalSectors + run.at("b[(start").globalSectors;
    };
    EXPECT_EQ(fetched("8"), 2 * fetched("16"));
    EXPECT_EQ(fetched("16"), 2 * fetched("32"));
    EXPECT_GT(wavefrontExcess(Profiled(solved("06_histogram")).at("&own[bin]")), 2);
    EXPECT_EQ(wavefrontExcess(Profiled(solved("06_histogram"), {{"bins", "32"}}).at("&own[bin]")), 1);
}

} // namespace
} // namespace kp
