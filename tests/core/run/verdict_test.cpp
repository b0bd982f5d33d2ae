#include "experiments/simulated_pass.h"
#include "model/verdict.h"
#include "platform/format.h"
#include "run/devices.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"
#include "support/worker_requests.h"
#include "syntax/text.h"

#include <nlohmann/json.hpp>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view fillKernel = "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n";
constexpr std::string_view launch = "launch = [{ kernel = \"fill\", grid = 1, block = 32, args = [\"out\"] }]\n";

std::string fillingWith(std::string_view keys, std::string_view moreSource = "") {
    return playground(formatted("{}{}", fillKernel, moreSource),
                      formatted("buffers.out = {{ type = \"int\", shape = 32{} }}\n{}", keys, launch));
}

class Verdicts : public testing::Test {
protected:
    /// The summary in the JSON, which the text must agree with.
    Json summaryOf(std::string_view file, const std::string& flags = "", int status = 0) const {
        folder.write("a.cu", file);
        const Json summary = Json::parse(runKpad(folder, "run a.cu --device sim --json " + flags).output)["summary"];
        const KpadResult text = runKpad(folder, "run a.cu --device sim " + flags);
        EXPECT_EQ(text.status, status) << text.diagnostics;
        EXPECT_THAT(text.diagnostics, testing::EndsWith(summary["text"].get<std::string>() + '\n'));
        for (const Json& limit : summary["limits"])
            EXPECT_THAT(text.diagnostics, HasSubstr(limit.get<std::string>()));
        return summary;
    }

    /// Of the last file, in a batch.
    std::string gradeOf(const std::string& flags = "") const {
        const KpadResult result = runKpad(folder, "run a.cu a.cu --device sim --json " + flags);
        const std::string grade = Json::parse(splitLines(result.output).at(0))["verdict"];
        EXPECT_EQ(result.status, grade == "passed" ? 0 : 1);
        return grade;
    }

    ScratchFolder folder;
};

TEST_F(Verdicts, SayWhetherAnythingWasComparedOrGuessed) {
    const Json compared = summaryOf(fillingWith(", expect = 1"));
    EXPECT_EQ(compared["text"], "No problems found");
    EXPECT_EQ(compared["compared"], 32);
    EXPECT_TRUE(compared["limits"].empty());
    EXPECT_THAT(summaryOf(fillingWith(""))["limits"].dump(), HasSubstr("no cell was compared"));
    EXPECT_EQ(summaryOf(fillingWith(""), "--checks none")["verdict"], "partly-checked");
    const Json pasted = summaryOf(fillKernel);
    EXPECT_EQ(pasted["text"], "No problems found with guessed data");
    EXPECT_EQ(pasted["guessed"], true);
}

TEST_F(Verdicts, AreNotCleanWhereNoKernelRan) {
    const Json summary = summaryOf(fillingWith("") + "//| loop.count = 0\n");
    EXPECT_EQ(summary["verdict"], "incomplete");
    EXPECT_EQ(summary["launches"], 0);
    EXPECT_EQ(gradeOf(), "incomplete");
    EXPECT_THAT(runKpad(folder, "check a.cu").diagnostics, Not(HasSubstr("No problems")));
}

TEST_F(Verdicts, AreNotCleanWhereMainWasLeftOut) {
    EXPECT_EQ(summaryOf(fillingWith(", expect = 1", "int main() { return 1; }\n"))["verdict"], "incomplete");
    EXPECT_EQ(gradeOf(), "incomplete");
    EXPECT_THAT(runKpad(folder, "run a.cu --junit").output, HasSubstr(R"(<failure type="incomplete")"));
    EXPECT_EQ(gradeOf("--setup a.cu"), "passed");
}

TEST_F(Verdicts, FollowWhatAProgramDid) {
    const std::string program = formatted(R"({}int main(int count, char** words) {{
    int* out;
    cudaMalloc(&out, 128);
    if (words[1][0] != 'n') fill<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    return words[1][0] == 'f';
}})",
                                          fillKernel);
    EXPECT_EQ(summaryOf(program, "-- good")["verdict"], "clean");
    EXPECT_EQ(summaryOf(program, "-- none")["text"], "No kernel ran, so none was checked");
    EXPECT_EQ(summaryOf(program, "-- fails")["verdict"], "program-failed");
    EXPECT_EQ(gradeOf("-- fails"), "failed");
}

TEST_F(Verdicts, OutputThatCannotBeWrittenIsStatusTwo) {
    folder.write("a.cu", fillingWith(", expect = 1"));
    for (const char* command : {"run a.cu --json", "run a.cu a.cu", "paste a.cu", "export a.cu", "devices", "--help"}) {
        // The braces keep the test's own redirection from replacing this one.
        const KpadResult result = runKpad(folder, formatted("{} >/dev/full; }}", command), "{");
        EXPECT_EQ(result.status, 2) << command;
        EXPECT_THAT(result.diagnostics, HasSubstr("cannot write to standard output: No space left")) << command;
    }
}

/// Thread 0 of a block reads what thread 32 writes. Only with `waits` is there a barrier between them.
std::string handOver(bool waits, int blocks, int count) {
    return playground(R"(__global__ void handOver(int* out, bool waits) {
    __shared__ int box;
    if (threadIdx.x == 32) box = 1;
    if (waits) __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = box;
})",
                      formatted(R"(buffers.out = {{ type = "int", shape = {1} }}
launch = [{{ kernel = "handOver", grid = {1}, block = 64, args = ["out", {0}] }}]
loop.count = {2})",
                                waits ? 1 : 0, blocks, count));
}

/// What a GPU reports of a run in which it saw nothing, with the simulator's pass.
Report afterPass(const std::string& file, std::int64_t launches, double seconds) {
    Report report{.coverage = {.hasRun = true, .launches = launches, .hadChecks = true, .wasOnGpu = true}};
    addSimulatedPass(requests::requestFor(file), simulatorProfiles().front(), seconds, {}, report);
    return report;
}

TEST(SimulatedPasses, FindWhatAGpuCannot) {
    EXPECT_THAT(afterPass(handOver(false, 2, 1), 1, 60).findings,
                Contains(testing::Field(&Finding::kind, FindingKind::Race)));
    const RunVerdict verdict = verdictOf(afterPass(handOver(true, 2, 3), 3, 60));
    EXPECT_EQ(verdict.kind, RunVerdict::Kind::Clean);
    EXPECT_THAT(verdict.limits, Contains(HasSubstr("the simulator repeated the whole run")));
}

TEST(SimulatedPasses, SayHowFarTheyGot) {
    const Report report = afterPass(handOver(true, 2, INT32_MAX), INT32_MAX, 0.3);
    EXPECT_TRUE(report.findings.empty());
    EXPECT_EQ(verdictOf(report).kind, RunVerdict::Kind::PartlyChecked);
    EXPECT_THAT(verdictOf(report).limits, Contains(HasSubstr("of 2,147,483,647 launches")));
}

TEST(SimulatedPasses, FindARaceInALaunchThatTheyCannotFinish) {
    EXPECT_THAT(afterPass(handOver(false, 5000000, 1), 1, simulatedPassSeconds).findings,
                Contains(testing::Field(&Finding::kind, FindingKind::Race)));
}

class AutomaticDevice : public OnTarget {};

TEST_P(AutomaticDevice, FindsRacesWhicheverItIs) {
    const auto automatic = [](RunRequest& request) { request.deviceIsAutomatic = true; };
    EXPECT_THAT(PlaygroundRun(handOver(false, 2, 1), GetParam(), automatic).findingsText(), HasSubstr("error race"));
    EXPECT_EQ(verdictOf(PlaygroundRun(handOver(true, 2, 1), GetParam(), automatic).report).kind,
              RunVerdict::Kind::Clean);
    EXPECT_EQ(verdictOf(PlaygroundRun(handOver(true, 2, 1), GetParam()).report).kind,
              GetParam().isGpu() ? RunVerdict::Kind::PartlyChecked : RunVerdict::Kind::Clean);
}

INSTANTIATE_TEST_SUITE_P(, AutomaticDevice, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
