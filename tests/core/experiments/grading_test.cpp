#include "platform/format.h"
#include "support/kpad_process.h"
#include "syntax/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::string_view task = R"(// Write reverse(), which turns each tile of `in` round.
//| format = 1
//| device = "sim:t4"
//| values = { n = 256, tile = 32 }
//| defines = { TILE = "tile" }
//| buffers.in = { type = "int", shape = "n", init = "i" }
//| buffers.out = { type = "int", shape = "n", expect = "i / tile * tile + tile - 1 - i % tile" }
//| launch = [{ kernel = "reverse", grid = "n / tile", block = "tile", args = ["in", "out"] }]
)";

constexpr std::string_view solution = R"(__global__ void reverse(const int* in, int* out) {
    __shared__ int tile[TILE];
    tile[threadIdx.x] = in[blockIdx.x * TILE + threadIdx.x];
    __syncthreads();
    out[blockIdx.x * TILE + threadIdx.x] = tile[TILE - 1 - threadIdx.x];
}
)";

std::string solutionWith(std::string_view before, std::string_view after) {
    std::string text(solution);
    return text.replace(text.find(before), before.size(), after);
}

class Grading : public testing::Test {
protected:
    Grading() { folder.write("task.cu", task); }

    std::vector<Json> linesOf(const std::string& arguments, int status) const {
        const KpadResult result = runKpad(folder, "run --json " + arguments);
        EXPECT_EQ(result.status, status) << result.diagnostics;
        std::vector<Json> lines;
        for (const std::string_view line : splitLines(result.output))
            lines.push_back(Json::parse(line));
        return lines;
    }

    Json grade(std::string_view source, int status, const std::string& more = "") const {
        folder.write("a.cu", source);
        return linesOf("a.cu --setup task.cu " + more, status).at(0);
    }

    ScratchFolder folder;
};

TEST_F(Grading, GivesTheVerdictAndCostsAtEachSize) {
    const Json line = grade(solution, 0, "--over n=64,1024 --over tile=32,64");
    EXPECT_EQ(line["file"], "a.cu");
    EXPECT_EQ(line["verdict"], "passed");
    EXPECT_EQ(line["device"]["id"], "sim:t4");
    ASSERT_EQ(line["runs"].size(), 4);
    EXPECT_EQ(line["runs"][0]["values"], Json({{"n", "64"}, {"tile", "32"}}));
    EXPECT_EQ(line["runs"][0]["shared_bytes"], 32 * 4);
    EXPECT_EQ(line["runs"][0]["global_sectors"], 2 * 64 * 4 / 32);
    EXPECT_EQ(line["shared_bytes"], 64 * 4);
    EXPECT_EQ(line["global_sectors"], 2 * 1024 * 4 / 32);
}

TEST_F(Grading, ReportsTheFirstSizeThatFails) {
    const Json line = grade(solutionWith("TILE - 1", "31"), 1, "--over tile=32,64,16");
    EXPECT_EQ(line["verdict"], "failed");
    EXPECT_EQ(line["values"]["tile"], "64");
    EXPECT_EQ(line["findings"][0]["kind"], "out-of-bounds");
    EXPECT_EQ(line["findings"][0]["line"], 5);
    EXPECT_TRUE(line["global_sectors"].is_null());
    EXPECT_EQ(line["runs"][0]["verdict"], "passed");
}

TEST_F(Grading, IgnoresTheSubmissionsOwnSetUpAndMain) {
    const std::string host = "#include <iostream>\nint main() { std::cout << noSuchThing(); }\n";
    EXPECT_EQ(grade(formatted("{}{}//| format = 1\n//| program = true\n//| [[", solution, host), 0)["verdict"],
              "passed");
    const Json line = grade(solutionWith("- 1", "- ONE") + "//| format = 1\n//| defines = { ONE = 1 }\n", 1);
    EXPECT_EQ(line["verdict"], "rejected");
    EXPECT_THAT(line["findings"][0]["hint"].get<std::string>(), HasSubstr("own set-up defines ONE"));
}

TEST_F(Grading, RepairsNothing) {
    const Json line = grade(solutionWith("__global__", "global"), 1);
    EXPECT_EQ(line["verdict"], "rejected");
    EXPECT_TRUE(line["repairs"].empty());
}

TEST_F(Grading, NamesAClashWithTheTasksDefines) {
    for (const char* start :
         {"#define TILE 16\n", "#undef TILE\n#define TILE 32\n", "const int TILE = 32;\n", "enum { TILE = 32 };\n",
          "__device__ int twice(int TILE) { return 2; }\n", "template <int TILE> struct Box {};\n"}) {
        const Json line = grade(formatted("{}{}", start, solution), 1);
        EXPECT_EQ(line["verdict"], "rejected") << start;
        EXPECT_THAT(line["message"].get<std::string>(), HasSubstr("line 1: the task defines TILE as 32")) << start;
    }
    for (const char* start : {"#ifndef TILE\n#define TILE 16\n#endif\n", "#define TILE 32\n"})
        EXPECT_EQ(grade(formatted("{}{}", start, solution), 0)["verdict"], "passed") << start;
}

TEST_F(Grading, OneBadFileStopsNoOther) {
    folder.write("endless.cu", solutionWith("__syncthreads();", "while (*(volatile int*)in >= 0) {}"));
    folder.write("binary.cu", std::string("\x7f\0\0\1\0", 5));
    folder.write("empty.cu", "");
    folder.write("good.cu", solution);
    ASSERT_EQ(::mkfifo(folder.pathOf("pipe.cu").c_str(), 0600), 0);
    std::vector<std::string> verdicts;
    for (const Json& line :
         linesOf("--setup task.cu --timeout 2 endless.cu binary.cu missing.cu pipe.cu . empty.cu good.cu", 1))
        verdicts.push_back(line["verdict"]);
    EXPECT_THAT(verdicts, testing::ElementsAre("failed", "unreadable", "unreadable", "unreadable", "unreadable",
                                               "rejected", "passed"));
}

TEST_F(Grading, WithoutATaskEachFileRunsAsItWouldAlone) {
    folder.write("own.cu", formatted("{}{}", solution, task));
    folder.write("paste.txt", "global void fill(int* out) { out[threadIdx.x] = 1; }\n");
    const std::vector<Json> lines = linesOf("own.cu paste.txt --device sim", 0);
    EXPECT_EQ(lines.at(0)["buffers"][1]["compared"], 256);
    EXPECT_FALSE(lines.at(1)["repairs"].empty());
}

TEST_F(Grading, PrintsATableOrJunit) {
    folder.write("good.cu", solution);
    folder.write("a<b.cu", solutionWith("- 1 - threadIdx.x", "- 1"));
    const std::string files = "run --setup task.cu good.cu 'a<b.cu' --over n=32,2048";
    const KpadResult table = runKpad(folder, files);
    EXPECT_THAT(table.output, ContainsRegex("good.cu +passed +2/2 +128 +512\n"));
    EXPECT_THAT(table.output, ContainsRegex("a<b.cu +failed +0/2 +128 +- +n = 32: .*mismatch"));
    EXPECT_EQ(table.diagnostics, "2 files: 1 passed, 1 failed\n");

    const KpadResult junit = runKpad(folder, files + " --junit");
    EXPECT_EQ(junit.status, 1);
    EXPECT_THAT(junit.output, HasSubstr(R"(<testsuite name="a&lt;b.cu" tests="2" failures="2" errors="0">)"));
    EXPECT_THAT(junit.output, HasSubstr(R"(<testcase classname="good.cu" name="n = 2048")"));
    EXPECT_THAT(junit.output, testing::EndsWith("</testsuites>\n"));
}

TEST_F(Grading, AMistakeOfTheTaskIsNotChargedToTheSubmissions) {
    folder.write("a.cu", solution);
    for (const auto& [flags, words] : {std::pair{"--setup a.cu", "has no set-up"},
                                       {"--setup task.cu --over m=1", "no value called m"},
                                       {"--setup task.cu --over tile=32,2048 --set n=4096", "with tile = 2048, line 8"},
                                       {"--setup task.cu --save out=o.npy", "--save is for one file"},
                                       {"--setup task.cu --junit out.xml", "--junit > out.xml"}}) {
        const KpadResult result = runKpad(folder, formatted("run a.cu {}", flags));
        EXPECT_EQ(result.status, 2) << flags;
        EXPECT_THAT(result.diagnostics, HasSubstr(words));
        EXPECT_EQ(result.output, "");
    }
    const KpadResult result = runKpad(folder, "run a.cu a.cu --setup task.cu", "KERNELPAD_CUDA_HOME=/nowhere");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.diagnostics, HasSubstr("2 not-run"));
}

TEST_F(Grading, ATaskThatCannotTellRightFromWrongIsRefused) {
    folder.write("a.cu", solution);
    folder.write("short.csv", "1,2,3\n");
    const std::string_view expect = R"(expect = "i / tile * tile + tile - 1 - i % tile")";
    const std::array<std::string_view, 3> mistakes[] = {
        {expect, "init = 0", "it compares nothing"},
        {"expect =", "expected =", "did you mean expect?"},
        {"expect =", "tolerence = 1, expect =", "did you mean tolerance?"},
        {"expect =", R"(expect_where = "i > n", expect =)", "holds for no cell"},
        {expect, R"(init = "i", expect = "i")", "a kernel that does nothing would pass"},
        {expect, R"(expect = "in[i + 1]")", "it reads in[256]"},
        {R"(init = "i")", R"(file = "none.csv")", "none.csv, which is not beside the task"},
        {R"(init = "i")", R"(file = "short.csv")", "but the buffer holds 256"}};
    for (const auto& [before, after, words] : mistakes) {
        folder.write("task.cu", std::string(task).replace(task.find(before), before.size(), after));
        const KpadResult result = runKpad(folder, "run a.cu --setup task.cu");
        EXPECT_EQ(result.status, 2) << after;
        EXPECT_THAT(result.diagnostics, HasSubstr(std::string(words)));
        EXPECT_EQ(result.output, "");
    }
}

TEST_F(Grading, AnInputThatTheTaskTakesAsConstMustStayAsItIs) {
    std::string clobbering = solutionWith("const int* in", "int* in");
    const std::string keeping = clobbering;
    clobbering.insert(clobbering.rfind('}'), "in[blockIdx.x * TILE + threadIdx.x] = 0;\n");
    folder.write("task.cu", formatted("__global__ void reverse(const int* in, int* out) {{}}\n{}", task));
    EXPECT_THAT(grade(clobbering, 1)["message"].get<std::string>(),
                HasSubstr("in[1] was 1 and is now 0, but the task's kernel takes in as const; 255 cells changed"));
    EXPECT_EQ(grade(keeping, 0)["verdict"], "passed");
    folder.write("task.cu", formatted("__global__ void reverse(int* in, int* out) {{}}\n{}", task));
    EXPECT_EQ(grade(clobbering, 0)["verdict"], "passed");
}

TEST_F(Grading, HeadersThatOnlyMainNeedsDoNotCount) {
    const std::string head = "#include <cublas_v2.h>\n#include <thrust/device_vector.h>\n#include <opencv2/core.hpp>\n"
                             "#include \"timer.h\"\n#include \"../common/check.h\"\n";
    const std::string main = "int main() { thrust::device_vector<int> v(4); Timer timer; }\n";
    EXPECT_EQ(grade(formatted("{}{}{}", head, solution, main), 0)["verdict"], "passed");
    const Json needsOne = grade(formatted("{}{}{}", head, solutionWith("- 1", "- ONE"), main), 1);
    EXPECT_EQ(needsOne["verdict"], "rejected");
    EXPECT_THAT(needsOne["message"].get<std::string>(), HasSubstr("ONE"));
}

} // namespace
} // namespace kp
