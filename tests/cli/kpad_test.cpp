#include "formats/data/image.h"
#include "formats/data/npy.h"
#include "platform/child_process.h"
#include "support/kpad_process.h"

#include <csignal>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/inotify.h>
#include <unistd.h>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view doubling = R"(__global__ void twice(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * i;
    if (i == 0) printf("n is %d\n", n);
}

//| format = 1
//| values = { size = 6, n = "size", threads = 32 }
//| buffers.out = { type = "int", shape = [2, "size / 2"], expect = "2 * i" }
//| [[launch]]
//| kernel = "twice"
//| grid = 1
//| block = "threads"
//| args = ["out", "n"]
)";

class Kpad : public testing::Test {
protected:
    Kpad() { folder.write("a.cu", doubling); }

    KpadResult kpad(const std::string& arguments) { return runKpad(folder, arguments); }

    Json json(const std::string& arguments, int status) {
        const KpadResult result = kpad(arguments + " --json");
        EXPECT_EQ(result.status, status) << result.output << result.diagnostics;
        return Json::parse(result.output);
    }

    /// Writes the playground with one change.
    void edit(std::string_view from, std::string_view to) {
        std::string text(doubling);
        folder.write("a.cu", text.replace(text.find(from), from.size(), to));
    }

    ScratchFolder folder;
};

TEST_F(Kpad, ACleanRunGivesTheDocumentedJson) {
    Json report = json("run a.cu --device sim", 0);
    EXPECT_EQ(report["device"]["name"], "Simulator (H100 limits)");
    EXPECT_EQ(report["device"]["kind"], "sim");
    EXPECT_EQ(report["findings"], Json::array());
    EXPECT_EQ(report["launches"], R"([{"kernel": "twice", "grid": [1, 1, 1], "block": [32, 1, 1], "shared": 0}])"_json);
    EXPECT_EQ(report["output"], "n is 6\n");
    EXPECT_EQ(report["iterations"], 1);
    EXPECT_GT(report["time_ms"]["compile"], 0);
    EXPECT_GE(report["time_ms"]["total"], report["time_ms"]["kernels"]);
    EXPECT_FALSE(report["time_ms"].contains("gpu"));
}

TEST_F(Kpad, StandardOutputHoldsOnlyWhatTheKernelsPrint) {
    const KpadResult result = kpad("run - --device sim <a.cu");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "n is 6\n");
    EXPECT_THAT(result.diagnostics, AllOf(HasSubstr("Simulated in"), HasSubstr("No problems"), Not(HasSubstr("\x1b"))));
}

TEST_F(Kpad, CheckRunsNothing) {
    Json report = json("check a.cu --set n=1000", 0);
    EXPECT_EQ(report["output"], "");
    EXPECT_EQ(report["launches"][0]["kernel"], "twice");
}

TEST_F(Kpad, SetOverridesValuesAndSaveWritesEachFormat) {
    json("run --set 'size=2*4' --set threads=8 --save out=o.npy --save out=o.csv --save out=o.png a.cu", 0);
    EXPECT_EQ(folder.read("o.csv"), "0,2,4,6\n8,10,12,14\n");
    EXPECT_THAT(readNpy(folder.read("o.npy")).shape, testing::ElementsAre(2, 4));
    EXPECT_EQ(readNpy(folder.read("o.npy")).at(7).integer(), 14);
    EXPECT_THAT(readImage(folder.read("o.png"), 3).shape, testing::ElementsAre(2, 4, 3));
}

TEST_F(Kpad, ReadsDataBesideThePlayground) {
    std::filesystem::create_directory(folder.pathOf("task"));
    folder.write("task/in.csv", "x;y\r\n1,5;2\r\n");
    folder.write("task/b.cu", R"(__global__ void k(float* v) { v[threadIdx.x] *= 2; }
//| format = 1
//| buffers.v = { type = "float", shape = 2, file = "in.csv" }
//| launch = [{ kernel = "k", grid = 1, block = 2, args = ["v"] }])");
    json("run task/b.cu --save v=v.csv", 0);
    EXPECT_EQ(folder.read("v.csv"), "3\n4\n");
}

TEST_F(Kpad, AFaultIsStatusOneAndNamesItsThread) {
    Json finding = json("run a.cu --device sim --set n=8", 1)["findings"][0];
    EXPECT_EQ(finding["kind"], "out-of-bounds");
    EXPECT_EQ(finding["severity"], "error");
    EXPECT_EQ(finding["line"], 3);
    EXPECT_EQ(finding["launch"], 0);
    EXPECT_EQ(finding["thread"], Json({6, 0, 0}));
    EXPECT_EQ(finding["buffer"], "out");
    EXPECT_EQ(finding["index"], 6);
}

TEST_F(Kpad, ACompileErrorReadsLikeACompilers) {
    edit("threadIdx", "threadId");
    const KpadResult result = kpad("run a.cu --save out=o.npy");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.diagnostics, HasSubstr(R"(a.cu:2:39: error: identifier "threadId" is undefined [compile]
    2 |     int i = blockIdx.x * blockDim.x + threadId.x;
      |                                       ^
  hint: did you mean threadIdx?
)"));
    EXPECT_FALSE(std::filesystem::exists(folder.pathOf("o.npy")));
}

TEST_F(Kpad, AFindingAboutTheSetupHasItsLineOfTheFile) {
    const KpadResult result = kpad("check a.cu --set threads=2048");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.diagnostics,
                AllOf(HasSubstr("a.cu:13: error:"), HasSubstr("13 | //| block = \"threads\""), HasSubstr("fix: ")));
    edit("grid = 1", "grid = (1");
    Json finding = json("run a.cu", 1)["findings"][0];
    EXPECT_EQ(finding["kind"], "setup");
    EXPECT_EQ(finding["line"], 12);
}

TEST_F(Kpad, AFileWithoutAKernelSaysSo) {
    folder.write("bare.cu", "Why is my kernel so slow?\n");
    Json finding = json("run bare.cu", 1)["findings"][0];
    EXPECT_EQ(finding["kind"], "setup");
    EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr("no CUDA kernel"));
}

TEST_F(Kpad, TheSetupsDeviceHoldsUnlessOneIsGiven) {
    edit("//| values", "//| device = \"sim:t4\"\n//| values");
    EXPECT_EQ(json("run a.cu", 0)["device"]["id"], "sim:t4");
    Json report = json("run a.cu --device sim:gt755m", 0);
    EXPECT_EQ(report["device"]["id"], "sim:gt755m");
    EXPECT_THAT(report["note"].get<std::string>(), HasSubstr("nearest target"));
    edit("//| values", "//| device = \"gpu\"\n//| values");
    EXPECT_EQ(json("run a.cu", 1)["findings"][0]["line"], 8);
}

TEST_F(Kpad, NoByteThatAKernelPrintsBreaksJsonOrSteersATerminal) {
    edit("n is %d", R"(\x1b[2J\xFF\"é %d)");
    EXPECT_EQ(json("run a.cu", 0)["output"], "\x1b[2J\uFFFD\"é 6\n");
    EXPECT_EQ(kpad("run a.cu").output, "\uFFFD[2J\uFFFD\"é 6\n");
}

TEST_F(Kpad, WrongUsageIsStatusTwoAndNamesTheCause) {
    folder.write("binary.cu", {"\x7F\x45LF\0\0\0", 7});
    const std::pair<const char*, const char*> mistakes[] = {
        {"run", "FILE"},
        {"run absent.cu", "absent.cu"},
        {"run binary.cu", "not a text file"},
        {"run a.cu --fast", "--fast"},
        {"run a.cu --checks some", "all or none"},
        {"run a.cu --timeout soon", "takes seconds"},
        {"run a.cu --device sim:h1000", "h1000"},
        {"run a.cu --set size", "NAME=EXPR"},
        {"run a.cu --set thread=1", "did you mean threads"},
        {"run a.cu --save result=o.npy", "no buffer called result"},
        {"run a.cu --save out=o.xlsx", ".npy, .csv, .png, .pgm or .ppm"},
        {"run a.cu --save out=absent/o.npy", "cannot write"},
        {"check a.cu --save out=o.npy", "--save"},
    };
    for (const auto& [arguments, words] : mistakes)
        EXPECT_THAT(json(arguments, 2).value("error", ""), HasSubstr(words)) << arguments;
    EXPECT_EQ(kpad("").status, 2);
    EXPECT_THAT(kpad("run --help").output, HasSubstr("--timeout"));
}

TEST_F(Kpad, AMissingNvrtcOrGpuIsStatusThreeAndSaysWhatToDo) {
    const KpadResult result = runKpad(folder, "run a.cu", "KERNELPAD_CUDA_HOME=.");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.diagnostics, AllOf(HasSubstr("NVRTC"), HasSubstr("kpad doctor --fetch")));
    EXPECT_EQ(runKpad(folder, "run a.cu --device gpu", "CUDA_VISIBLE_DEVICES=").status, 3);
}

TEST_F(Kpad, DevicesNeedsNoNvrtc) {
    const KpadResult result = runKpad(folder, "devices --json", "KERNELPAD_CUDA_HOME=. CUDA_VISIBLE_DEVICES=");
    Json list = Json::parse(result.output);
    EXPECT_EQ(list["devices"][0]["id"], "sim:h100");
    EXPECT_EQ(list["devices"][0]["max_block"], Json({1024, 1024, 64}));
    EXPECT_TRUE(list.contains("why_no_gpu"));
    EXPECT_THAT(kpad("devices").output, HasSubstr("Simulator (GTX 970 limits)"));
}

constexpr std::string_view endlessLoop = "while (atomicAdd(out, 2) != 1) {}";

TEST_F(Kpad, TheTimeoutEndsAnEndlessKernel) {
    edit("if (i < n) out[i] = 2 * i;", endlessLoop);
    Json report = json("run a.cu --device sim --checks none --timeout 0.2", 1);
    EXPECT_EQ(report["findings"].back()["kind"], "timeout");
}

TEST_F(Kpad, CtrlCStopsTheRunAndStillReports) {
    edit("//| [[launch]]", "//| buffers.in = { type = 'int', shape = 1, file = 'in.csv' }\n"
                           "//| loop.count = 1000000000000\n//| [[launch]]");
    const Descriptor watch(::inotify_init1(IN_CLOEXEC));
    ASSERT_GE(::inotify_add_watch(watch.number(), folder.write("in.csv", "1\n").c_str(), IN_OPEN), 0);
    const ChildProcess child(KPAD_PATH, {"run", folder.pathOf("a.cu"), "--device", "sim", "--timeout", "0", "--json"});
    // This waits until kpad opens the data file, which it does inside the run.
    inotify_event opened{};
    ASSERT_GT(::read(watch.number(), &opened, sizeof opened), 0);
    ::kill(child.id(), SIGINT);
    std::string output(1 << 24, '\0');
    output.resize(child.channel().read(std::as_writable_bytes(std::span(output))));
    EXPECT_EQ(Json::parse(output)["stopped"], true);
    EXPECT_EQ(child.describeEnd(), "exited with status 130");
}

} // namespace
} // namespace kp
