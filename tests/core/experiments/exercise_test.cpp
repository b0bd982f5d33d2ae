#include "formats/playground_file.h"
#include "platform/files.h"
#include "platform/resources.h"
#include "support/kpad_process.h"
#include "syntax/text.h"

#include <cstring>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view teachersFile = R"toml(#include <algorithm>

// The teacher's own.
__global__ void reverse(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[n - 1 - i];
}

static int secretHelper(int n) { return n; }

// Turns it round.
void backwards(const int* in, int* out, int n) { std::reverse_copy(in, in + secretHelper(n), out); }

//| format = 1
//| # The secret is n - 1 - i.
//| seed = 918273
//| values = { n = 64 }
//| buffers.in = { type = "int", shape = "n", init = "1000 * random()" }
//| buffers.out = { type = "int", shape = "n" }
//| launch = [{ kernel = "reverse", grid = "(n + 31) / 32", block = 32, args = ["in", "out", "n"] }]
//| reference = { function = "backwards", args = ["in", "out", "n"] }
//| [exercise]
//| statement = "Turn `in` round."
//| starter = "__global__ void reverse(const int* in, int* out, int n) {}\n"
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 256 }, goals = { global_sectors = "n / 4" } },
//|   { values = { n = 333 }, private = true },
//| ]
)toml";

std::string reverseWith(const std::string& body) {
    return "__global__ void reverse(const int* in, int* out, int n) {\n    int i = blockIdx.x * blockDim.x + "
           "threadIdx.x;\n    " +
           body + "\n}\n";
}

const std::string rightReverse = reverseWith("if (i < n) out[n - 1 - i] = in[i];");

class Exercises : public testing::Test {
protected:
    Exercises() { folder.write("private.cu", teachersFile); }

    void edit(std::string_view before, std::string_view after) const {
        std::string text = folder.read("private.cu");
        folder.write("private.cu", text.replace(text.rfind(before), before.size(), after));
    }

    nlohmann::json grade(const std::string& source, const std::string& task = "private.cu") const {
        folder.write("a.cu", source);
        return nlohmann::json::parse(runKpad(folder, "run --json a.cu --setup " + task).output);
    }

    std::string handOut() const {
        const KpadResult result = runKpad(folder, "handout private.cu");
        EXPECT_EQ(result.status, 0) << result.diagnostics;
        folder.write("handout.cu", result.output);
        return result.output;
    }

    void expectRefusal(const std::string& arguments, const std::string& reason) const {
        const KpadResult result = runKpad(folder, arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_EQ(result.output, "");
        EXPECT_THAT(result.diagnostics, HasSubstr(reason));
    }

    ScratchFolder folder;
};

TEST_F(Exercises, GradeEveryCaseAndItsGoals) {
    const nlohmann::json right = grade(rightReverse);
    EXPECT_EQ(right["verdict"], "passed");
    ASSERT_EQ(right["runs"].size(), 3);
    EXPECT_EQ(right["runs"][1]["goals"]["global_sectors"], nlohmann::json({{"most", 64}, {"measured", 64}}));
    EXPECT_EQ(right["runs"][2]["private"], true);

    const nlohmann::json slow = grade(reverseWith("for (int k = 0; i == 0 && k < n; ++k) out[k] = in[n - 1 - k];"));
    EXPECT_EQ(slow["verdict"], "missed-goal");
    EXPECT_EQ(slow["message"], "global sectors: 512, but the goal is at most 64");
    EXPECT_THAT(runKpad(folder, "run --junit a.cu --setup private.cu").output, HasSubstr(R"(failures="1")"));
}

TEST_F(Exercises, AGoalOnTimeIsForTheCardThatTheyName) {
    edit(R"({ n = 256 }, goals = { global_sectors = "n / 4" })", "{ n = 65536 }, goals = { microseconds = 10 }");
    const auto timeOf = [](const nlohmann::json& graded) {
        return graded["runs"][1]["goals"]["microseconds"]["measured"].get<double>();
    };
    const nlohmann::json right = grade(rightReverse);
    EXPECT_EQ(right["verdict"], "passed");
    const nlohmann::json slow = grade(reverseWith("for (int k = i; i < 32 && k < n; k += 32) out[k] = in[n - 1 - k];"));
    EXPECT_EQ(slow["verdict"], "missed-goal");
    EXPECT_THAT(slow["message"].get<std::string>(), HasSubstr("but the goal is at most 10.0; it is limited by"));

    edit("//| seed", "//| device = 'sim:t4'\n//| seed");
    EXPECT_GT(timeOf(grade(rightReverse)), timeOf(right));
}

TEST_F(Exercises, AHandoutHasAnswersAndNothingThatGaveThem) {
    const std::string handout = handOut();
    for (const char* secret : {"backwards", "secret", "n - 1 - i", "918273", "333", "teacher"})
        EXPECT_THAT(handout, Not(HasSubstr(secret)));
    EXPECT_EQ(grade(handout, "handout.cu")["verdict"], "failed");
    const nlohmann::json right = grade(rightReverse, "handout.cu");
    EXPECT_EQ(right["verdict"], "passed");
    EXPECT_EQ(right["runs"].size(), 2);

    // It is a playground too.
    folder.write("own.cu", joinPlayground(rightReverse, *splitPlayground(handout).setup));
    EXPECT_THAT(runKpad(folder, "run own.cu --set n=256").diagnostics, HasSubstr("Matches expect in 256 cells"));
    EXPECT_THAT(runKpad(folder, "run own.cu --set n=7").diagnostics, HasSubstr("no answers for these values"));
    expectRefusal("run own.cu --setup handout.cu --over n=7", "with n = 7, the handout has no answers");
    expectRefusal("handout handout.cu", "a handout already");
}

TEST_F(Exercises, AFormulaIsRecordedToo) {
    edit("//| reference", "//| # reference");
    edit(R"(shape = "n" })", R"(shape = "n", expect = "in[n - 1 - i]", expect_where = "i != 5" })");
    edit("void backwards", "// ");
    EXPECT_THAT(handOut(), Not(HasSubstr("expect")));
    EXPECT_EQ(grade(reverseWith("if (i < n) out[i] = i == 5 ? 0 : in[n - 1 - i];"), "handout.cu")["verdict"], "passed");
    EXPECT_EQ(grade(reverseWith("if (i < n) out[i] = i == 6 ? -1 : in[n - 1 - i];"), "handout.cu")["verdict"],
              "failed");
}

TEST_F(Exercises, AnswersCopiedFromTheHandoutFailTheGrading) {
    const kp::Setup handout = parseSetup(*splitPlayground(handOut()).setup).setup;
    int answer = 0;
    std::memcpy(&answer, handout.exercise->cases.at(0).answers.at(0).bytes.data(), sizeof answer);
    const std::string cheat =
        reverseWith("if (i < n) out[i] = n == 1 ? " + std::to_string(answer) + " : in[n - 1 - i];");
    EXPECT_EQ(grade(cheat, "handout.cu")["verdict"], "passed");
    EXPECT_EQ(grade(cheat)["runs"][0]["verdict"], "failed");
}

TEST_F(Exercises, NoSolutionIsHandedOut) {
    edit("//| starter", "//| # starter");
    expectRefusal("handout private.cu", "the starter code passes every case");
}

TEST_F(Exercises, AMissingGuardIsNamedBeforeTheRaceThatItCauses) {
    folder.write("a.cu", resource("samples/course/01_guards.cu"));
    const nlohmann::json findings = nlohmann::json::parse(
        runKpad(folder, "run a.cu --json --device sim --set width=100 --set height=70").output)["findings"];
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[0]["kind"], "out-of-bounds");
    EXPECT_EQ(findings[1]["kind"], "race");
}

TEST_F(Exercises, NoGoalIsHandedOutThatTheTeacherMisses) {
    edit("n / 4", "n / 8");
    expectRefusal("handout private.cu", "your own solution misses a goal with n = 256: global sectors: 64");
}

TEST_F(Exercises, TheirMistakesAreTheTeachers) {
    folder.write("a.cu", rightReverse);
    const std::array<const char*, 3> mistakes[] = {{"global_sectors", "sectors", "there is no goal called sectors"},
                                                   {"n / 4", "m / 4", "gives no number"},
                                                   {"n = 333", "m = 333", "a case sets m"},
                                                   {"in + secretHelper(n)", "in + n + 1", "in the reference, "},
                                                   {"secretHelper(n)", "missing", "missing"}};
    for (const auto& [before, after, reason] : mistakes) {
        folder.write("private.cu", teachersFile);
        edit(before, after);
        expectRefusal("run a.cu --setup private.cu", reason);
    }
}

TEST_F(Exercises, ASubmissionIncludesOnlyItsOwnHeaders) {
    folder.write("ben.cu", rightReverse);
    folder.write("cleo.cuh", rightReverse);
    folder.write("own.cuh", rightReverse);
    std::filesystem::create_symlink("private.cu", folder.path() / "link.cuh");
    for (const std::string name : {"private.cu", "ben.cu", "link.cuh", "cleo.cuh"}) {
        folder.write("a.cu", "#include \"" + name + "\"\n");
        const std::string rows = runKpad(folder, "run --csv --setup private.cu a.cu cleo.cuh").output;
        EXPECT_THAT(rows, HasSubstr("\"a.cu\",rejected")) << name;
    }
    EXPECT_EQ(grade("#include \"own.cuh\"\n")["verdict"], "passed");
    EXPECT_THAT(runKpad(folder, "run --setup private.cu link.cuh").output, HasSubstr("is a link to the task"));
}

TEST_F(Exercises, ASubmittedSolveChoosesItsGridAndReachesNoFile) {
    edit(R"(kernel = "reverse", grid = "(n + 31) / 32", block = 32)", R"(function = "solve")");
    const std::string solve =
        "void solve(const int* in, int* out, int n) {\n    reverse<<<(n + 63) / 64, 64>>>(in, out, n);\n";
    const std::string opens = "    printf(\"%d %d\", !fopen(\"a.cu\", \"r\"), !fopen(\"" +
                              (folder.path() / "private.cu").string() + "\", \"r\"));\n";
    const nlohmann::json nosy = grade(rightReverse + solve + opens + "}\nint main() { return undeclared; }\n");
    EXPECT_EQ(nosy["verdict"], "passed") << nosy["message"];
    EXPECT_EQ(nosy["output"], "1 1");

    // What it lacks is not taken from a neighbour.
    folder.write("ben.cu",
                 rightReverse + "void bens(const int* in, int* out, int n) { reverse<<<n, 1>>>(in, out, n); }\n");
    EXPECT_EQ(
        grade("void bens(const int*, int*, int);\nvoid solve(const int* in, int* out, int n) { bens(in, out, n); }\n")
            ["verdict"],
        "rejected");
}

TEST_F(Exercises, NoCellOfTheCsvIsAFormula) {
    folder.write("=1+1.cu", rightReverse);
    folder.write("a\"b;@c.cu", "#error x;=2+2\n");
    const KpadResult result = runKpad(folder, "run --csv --setup private.cu '=1+1.cu' 'a\"b;@c.cu'");
    const std::vector<std::string_view> rows = splitLines(result.output);
    ASSERT_EQ(rows.size(), 3);
    EXPECT_EQ(rows[0], "file,verdict,passed,cases,shared_bytes,global_sectors,case,message");
    EXPECT_THAT(std::string(rows[1]), testing::StartsWith(R"("'=1+1.cu",passed,3,3,0,)"));
    EXPECT_THAT(std::string(rows[2]), testing::StartsWith(R"("a""b;'@c.cu",rejected,0,3,,,"n = 1",)"));
    EXPECT_THAT(std::string(rows[2]), HasSubstr("x;'=2+2"));
}

TEST_F(Exercises, KeptFilesGradeAsTheyDid) {
    for (const char* kept : {"format-1-exercise.cu", "format-1-handout.cu", "format-1-timed.cu"}) {
        folder.write("kept.cu", readFile(std::string(KERNELPAD_SOURCE_DIR "/tests/kept/") + kept, maxPlaygroundBytes));
        EXPECT_EQ(grade(rightReverse, "kept.cu")["verdict"], "passed") << kept;
        EXPECT_EQ(grade(reverseWith("if (i < n) out[i] = in[i];"), "kept.cu")["verdict"], "failed") << kept;
    }
}

} // namespace
} // namespace kp
