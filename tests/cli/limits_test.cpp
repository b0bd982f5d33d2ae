// "Limits" in docs/format.md.
#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/data/data_file.h"
#include "formats/data/image.h"
#include "formats/data/npy.h"
#include "formats/playground_file.h"
#include "paste/paste.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/process_guard.h"
#include "support/input_error.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"
#include "worker/client.h"
#include "worker/encoding.h"

#include <future>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr std::string_view emptyKernel = "__global__ void k() {}";
const std::string oneLaunch = "launch = {kernel = 'k', grid = 1, block = 1}\n";

/// `{0}` in the pattern counts from 0.
std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int number = 0; number < count; ++number)
        text += formatArguments(pattern, fmt::make_format_args(number));
    return text;
}

std::string refusalOfSetup(const std::string& toml) {
    const ParsedSetup parsed = parseSetup("format = 1\n" + toml);
    return hasErrors(parsed.findings) ? formatted("{}: {}", parsed.findings[0].line, parsed.findings[0].message) : "";
}

TEST(Limits, ASetupIsNestedAtMost32Deep) {
    for (const std::string& toml :
         {"a" + repeated(100'000, ".a") + " = 1", "[a" + repeated(100'000, " . 'b,'") + "]",
          "a" + repeated(100'000, R"(."\"=")") + " = 1", "a = " + repeated(33, "[") + repeated(33, "]")})
        EXPECT_EQ(refusalOfSetup(toml), "2: the set-up is nested more than 32 levels deep");
    EXPECT_EQ(refusalOfSetup("# " + repeated(99, ".") + "\nbuffers.a.data = [" + repeated(99, "0.5,") + "]"), "");
}

TEST(Limits, ATableHasAtMost1000Entries) {
    EXPECT_EQ(refusalOfSetup("[values]\n" + repeated(1000, "v{0} = 1\n")), "");
    EXPECT_THAT(refusalOfSetup("[values]\n" + repeated(1001, "v{0} = 1\n")), HasSubstr("values has 1,001 entries"));
    EXPECT_THAT(refusalOfSetup(repeated(1001, "[[launch]]\n")), HasSubstr("launch has 1,001 entries"));
    EXPECT_THAT(refusalOfSetup("options = [" + repeated(100'000, "1,") + "]"), HasSubstr("more than 100,000 entries"));
}

TEST(Limits, AllTheSumsOfASetupTogetherAreBounded) {
    const std::string toml = oneLaunch + "[values]\n" + repeated(1000, "v{0} = 'sum(k, 250000, k + k + k + k)'\n");
    const SetupCheck check = checkSetup(parseSetup("format = 1\n" + toml).setup, nullptr, simulatorProfiles().front());
    ASSERT_EQ(check.findings.size(), 1);
    EXPECT_THAT(check.findings[0].message, HasSubstr("more than 100,000,000 operations"));
}

TEST(Limits, TheTimeLimitEndsASumOfMinutes) {
    const std::string term = repeated(50, "sin(k) + ") + "0";
    const std::string filling =
        "buffers.a = {type = 'float', shape = 256, init = 'sum(k, 16000000, " + term + " + i)'}\n" + oneLaunch;
    const std::string launching = "launch = {kernel = 'k', grid = 1, block = '1 + 0 * sum(k, iteration * 4000000, " +
                                  term + ")'}\nloop.count = 2";
    for (const std::string& toml : {filling, launching}) {
        const PlaygroundRun run(playground(emptyKernel, "timeout = 0.2\n" + toml));
        EXPECT_THAT(run.findingsText(), HasSubstr("the time limit of 0.2 s passed while the formulas of"));
    }
}

TEST(Limits, AFloodOfWarningsIsCutAndHidesNoError) {
    const Program program = compile({.source = repeated(1100, "#warning {0}\n") + "#error the last\n"});
    ASSERT_EQ(program.findings.size(), 1000);
    EXPECT_THAT(program.findings[998].message, HasSubstr("the last"));
    EXPECT_EQ(program.findings[999].message, "102 more findings are not shown");
}

TEST(Limits, HeadersAreBoundedInNumberAndSize) {
    const ScratchFolder folder;
    const auto refusalOf = [&](const std::string& source) {
        return compile({.source = source, .folder = folder.path()}).findings.at(0).message;
    };
    EXPECT_THAT(refusalOf(repeated(1001, "#include \"{0}.h\"\n")), HasSubstr("1,000 different headers"));
    for (int count = 0; count < 5; ++count)
        folder.write(std::to_string(count) + ".h", std::string(7 << 20, ' '));
    EXPECT_THAT(refusalOf(repeated(5, "#include \"{0}.h\"\n")), HasSubstr("32 MiB in all"));
}

TEST(Limits, ASourceAndAPasteHaveASize) {
    EXPECT_THAT([] { splitPlayground(std::string(maxPlaygroundBytes + 1, ' ')); }, isRefusedWith("8 MiB"));
    EXPECT_THAT([] { readPaste({.text = std::string(2 << 20, 'x')}, compile); }, isRefusedWith("can hold 1 MiB"));
}

TEST(Limits, ADataFileIsMeasuredBeforeItIsRead) {
    const ScratchFolder folder;
    const auto loading = [&](const std::string& name) {
        return [&, name] { loadDataFile({.type = *builtinType("int"), .shape = {1}}, folder.path(), name); };
    };
    std::filesystem::resize_file(folder.write("a.csv", ""), 300 << 20);
    EXPECT_THAT(loading("a.csv"), isRefusedWith("larger than 256 MiB; save it as .npy"));
    // The width and the height stand at 16, with their high bytes first.
    folder.write("a.png", writePng(1, 1, std::array{0U}).replace(16, 8, "\0\0\x40\0\0\0\x40\0"s));
    EXPECT_THAT(loading("a.png"), isRefusedWith("it holds 16,384 × 16,384 × 1 numbers, but the buffer holds 1"));
}

TEST(Limits, AShortNpyHeaderCannotDescribeEndlessFields) {
    const std::string header =
        "{'descr': [('" + repeated(200, "name") + "', '|u1', (60000,))], 'fortran_order': False, 'shape': (1,)}";
    const std::string file =
        "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + static_cast<char>(header.size() >> 8);
    EXPECT_THAT([&] { readNpy(file + header); }, isRefusedWith("too many fields"));
}

TEST(Limits, AMessageIsNeitherBottomlessNorEndless) {
    const auto refusalOf = [](const std::string& structure) {
        return [=] { worker::decode({{structure.begin(), structure.end()}, {}}); };
    };
    // Lists in lists, a list of four billion, and 1e300 as the kind.
    for (const std::string& structure :
         {std::string(1'000'000, '\x91'), "\xDD\xFF\xFF\xFF\xFF"s, "\x92\xCB\x7E\x37\xE4\x3C\x88\0\x75\x9C\x90"s})
        EXPECT_THAT(refusalOf(structure), testing::Throws<worker::ProtocolError>());
}

TEST(Limits, RecursionWithLargeFramesRunsOutOfStackBeforeMemory) {
    const PlaygroundRun run(
        playground(R"(__device__ int down(int n) { int a[100000]; a[n] = n; return down(n + 1) + a[n]; }
                                          __global__ void k() { down(0); })",
                   "launch = {kernel = 'k', grid = 1, block = 1024}"));
    EXPECT_THAT(run.findingsText(), HasSubstr("has run out of stack"));
}

TEST(ProcessGuard, TellsOfWorkThatTakesTooLong) {
    std::promise<ProcessGuard::Trouble> told;
    const ProcessGuard guard({.seconds = 0.01, .bytes = 1 << 30}, [&](auto trouble) { told.set_value(trouble); });
    EXPECT_EQ(told.get_future().get(), ProcessGuard::Trouble::Time);
}

/// Each of these ends the process that meets it.
class OutOfHand : public testing::Test {
protected:
    nlohmann::json lastFindingOf(std::string_view source, const std::string& setup) const {
        folder.write("a.cu", playground(source, setup));
        const KpadResult result = runKpad(folder, "run a.cu --device sim --json", "KERNELPAD_MEMORY_MIB=800");
        EXPECT_EQ(result.status, 1) << result.diagnostics;
        return nlohmann::json::parse(result.output)["findings"].at(0);
    }

    const std::string tooDeep = "int a = " + repeated(200'000, "(") + "1" + repeated(200'000, ")") + ";";
    ScratchFolder folder;
};

TEST_F(OutOfHand, ACompilerThatEatsMemoryIsStopped) {
    const nlohmann::json finding =
        lastFindingOf("__device__ char a[1 << 30] = {1};\n__global__ void k() {}", oneLaunch);
    EXPECT_EQ(finding["kind"], "compile");
    EXPECT_EQ(finding["message"], "the compiler was stopped when it needed more than 400 MiB of memory");
}

TEST_F(OutOfHand, ARunThatEatsMemoryIsStopped) {
    const nlohmann::json finding =
        lastFindingOf("__global__ void k(char* a) { a[blockIdx.x * 4096] = 1; }",
                      "buffers.a = {type = 'char', shape = '390 << 20', init = 0, expect = 'a[i]'}\n"
                      "launch = {kernel = 'k', grid = '390 * 256', block = 1, args = ['a']}");
    EXPECT_THAT(finding["message"], HasSubstr("the run was stopped when it needed more than 700 MiB"));
}

TEST_F(OutOfHand, ACrashOfTheCompilerIsAFindingAndTheWorkerIsReplaced) {
    WorkerClient client(KPAD_PATH);
    EXPECT_EQ(client.compile({.source = tooDeep}).findings.at(0).message, "NVIDIA's compiler crashed on this source");
    EXPECT_TRUE(client.compile({.source = std::string(emptyKernel)}).compiled);
}

} // namespace
} // namespace kp
