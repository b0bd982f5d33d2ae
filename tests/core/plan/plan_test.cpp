#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/playground_file.h"
#include "model/apply_fix.h"
#include "plan/plan_check.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view source = R"(
struct Body { float3 at; int id; float* trace; };
__constant__ float weights[4];
__global__ void fill(float* out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = n * weights[0]; }
__global__ void rows(short** table, Body body) { table[0][0] = body.id; }
__global__ void __launch_bounds__(128) bounded() { __shared__ float tile[1000]; tile[threadIdx.x] = 1; printf("%f", tile[0]); }
template <int N> __global__ void fixed() {}
__device__ float cells[4096];
__global__ void tiled() { __shared__ float t[16]; t[threadIdx.x] = cells[blockIdx.x * blockDim.x]; __syncthreads(); cells[0] = t[1]; }
__global__ void byTile() { cells[blockIdx.x * 16 + threadIdx.x] = 1; }
__global__ void oneBlock() { cells[threadIdx.x] = 1; }
__global__ void rowPerBlock() { for (int x = threadIdx.x; x < 64; x += blockDim.x) cells[blockIdx.x * 64 + x] = 1; }
__global__ void strided() { for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < 99; i += gridDim.x * blockDim.x) cells[i] = 1; }
)";

struct Checked : SetupCheck {
    Setup setup;

    std::vector<std::string> messages() const {
        std::vector<std::string> texts(findings.size());
        std::ranges::transform(findings, texts.begin(), [](const Finding& finding) {
            return finding.field + " | " + finding.message + " | " + finding.hint;
        });
        return texts;
    }
};

Checked check(const Setup& setup, std::string_view profile = "sim") {
    const DeviceInfo& device = *findSimulatorProfile(profile);
    static std::vector<std::pair<CompileRequest, Program>> compiled;
    const CompileRequest request = compileRequestFor(std::string(source), setup, device, "");
    auto known = std::ranges::find(compiled, request, &std::pair<CompileRequest, Program>::first);
    if (known == compiled.end())
        known = compiled.emplace(compiled.end(), request, compile(request));
    return {checkSetup(setup, &known->second, device), setup};
}

Checked check(const std::string& toml, std::string_view profile = "sim") {
    const ParsedSetup parsed = parseSetup("format = 1\n" + toml);
    EXPECT_THAT(parsed.findings, IsEmpty());
    return check(parsed.setup, profile);
}

/// A set-up that is right but for what `top` and `launch` bring.
Checked checkFill(const std::string& top, const std::string& launch = "grid = 1\nblock = 1",
                  std::string_view profile = "sim") {
    return check(top +
                     "\nbuffers.out = { type = 'float', shape = 8 }\n[[launch]]\nkernel = 'fill'\nargs = ['out', 8]\n" +
                     launch,
                 profile);
}

TEST(LaunchCheck, DoesTheArithmeticAndItsFixClearsTheFinding) {
    Checked checked = checkFill("", "grid = [2, 2]\nblock = [512, 512]");
    ASSERT_THAT(checked.messages(), ElementsAre("launch.0.block | 512 × 512 = 262,144 threads in a block; this device "
                                                "allows 1,024 | Use 32 × 32 with a 32 × 32 grid"));
    applyFix(checked.findings[0], checked.setup);
    const Checked fixed = check(checked.setup);
    EXPECT_THAT(fixed.messages(), IsEmpty());
    EXPECT_EQ(fixed.launches[0].grid, (Dim3{32, 32, 1}));
}

TEST(LaunchCheck, OffersNoFixThatWouldBreakTheKernel) {
    const auto findingOf = [](const std::string& kernel, const std::string& shape = "block = 2000") {
        return check("[[launch]]\nargs = []\ngrid = 1\nkernel = '" + kernel + "'\n" + shape).findings.at(0);
    };
    for (const char* kernel : {"tiled", "byTile", "oneBlock", "rowPerBlock"}) {
        EXPECT_FALSE(findingOf(kernel).fix) << kernel;
        EXPECT_THAT(findingOf(kernel).hint, HasSubstr("depends on its block"));
    }
    EXPECT_EQ(findingOf("strided").fix.value().label, "Use 2 blocks of 1,000 threads");
    EXPECT_FALSE(findingOf("strided", "block = 1\nshared = 300000").fix);
}

TEST(LaunchCheck, AFittedGridStaysFitted) {
    Checked checked = checkFill("values = { n = 96, t = 512 }",
                                "grid = ['(n + 31) / 32', '(2 * n + t - 1) / t']\nblock = [512, 't']");
    ASSERT_THAT(checked.messages(), ElementsAre(HasSubstr("Use 32 × 32 with a 3 × 6 grid")));
    applyFix(checked.findings[0], checked.setup);
    EXPECT_THAT(checked.setup.launches[0].grid, ElementsAre("(n + 31) / 32", "(2 * n + 31) / 32"));
}

TEST(LaunchCheck, RoundsAnEmptyGridUp) {
    Checked checked = checkFill("values = { n = 100 }", "grid = 'n / 256'\nblock = 256");
    ASSERT_EQ(checked.findings.size(), 1);
    applyFix(checked.findings[0], checked.setup);
    EXPECT_THAT(checked.setup.launches[0].grid, ElementsAre("(n + 256 - 1) / 256"));
}

TEST(LaunchCheck, KnowsEachLimit) {
    EXPECT_THAT(checkFill("", "grid = 1\nblock = [1, 1, 65]").messages(),
                ElementsAre(HasSubstr("launch.0.block.2 | the block has 65 threads along z; this device allows 64")));
    EXPECT_THAT(checkFill("", "grid = [1, 65536]\nblock = 1").messages(),
                ElementsAre(HasSubstr("65,536 blocks along y; this device allows 65,535")));
    EXPECT_THAT(checkFill("", "grid = 1\nblock = -4").messages(), ElementsAre(HasSubstr("-4 threads along x")));
    EXPECT_THAT(checkFill("", "grid = 1\nblock = ['1 << 62', '1 << 62']").messages(),
                ElementsAre(HasSubstr("this device allows 1,024")));
    EXPECT_THAT(check("[[launch]]\nkernel = 'bounded'\ngrid = 1\nblock = 129\nshared = 230000\nargs = []").messages(),
                ElementsAre(HasSubstr("__launch_bounds__(128)"),
                            HasSubstr("4,000 declared + 230,000 dynamic = 234,000 bytes")));
}

TEST(LaunchCheck, FollowsTheProfile) {
    const std::string launch = "grid = 1\nblock = 1\nshared = 60000";
    EXPECT_THAT(checkFill("", launch, "sim:t4").messages(), IsEmpty());
    EXPECT_THAT(checkFill("", launch, "sim:gtx970").messages(), ElementsAre(HasSubstr("allows 49,152 (48 KiB)")));
    EXPECT_THAT(
        checkFill("buffers.big = { type = 'double', shape = [20000, 20000] }", "grid = 1\nblock = 1", "sim:gt755m")
            .messages(),
        ElementsAre(HasSubstr("20,000 × 20,000 × 8 bytes = 3 GiB; this device has 2 GiB")));
}

TEST(SetupCheck, ShowsValuesInAnyOrderAndAtTheirFirstTime) {
    const Checked checked = checkFill("values = { half = 'n / 2', n = 'sizeof(Body)', step = 'half >> iteration' }",
                                      "grid = 'step'\nblock = 'j + 3'\nfor = { j = 2 }");
    EXPECT_THAT(checked.messages(), IsEmpty());
    EXPECT_EQ(checked.numberAt("values.half"), 12);
    EXPECT_EQ(checked.numberAt("launch.0.grid.0"), 12);
    EXPECT_EQ(checked.launches[0].block[0], 3);
}

TEST(SetupCheck, ReportsAMistakeOnceWhereItIsMade) {
    EXPECT_THAT(
        checkFill("values = { blocks = 'size / 2', size = 'lenght', length = 4 }", "grid = 'blocks'\nblock = 'size'")
            .messages(),
        ElementsAre(HasSubstr("values.size | value size: there is no value named lenght; did you mean length?")));
}

TEST(SetupCheck, NamesTheCause) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"values = { a = 'b', b = 'a' }", "depends on itself"},
        {"values = { k = 'iteration' }\nbuffers.b = { type = 'int', shape = 'k' }", "only in the launches of the loop"},
        {"buffers.b = { type = 'flaot', shape = 1 }", "did you mean float?"},
        {"buffers.b = { type = 'int', shape = [2, 0] }", "at least 1"},
        {"buffers.b = { type = 'int', shape = [2, 8], pitch = 4 }", "less than a row"},
        {"buffers.b = { type = 'int', shape = 3, data = [1, 2] }", "the list has 2 numbers, but the buffer holds 3"},
        {"buffers.b = { type = 'int', shape = 1, data = [1], init = 0 }", "only one of"},
        {"buffers.b = { type = 'int', shape = 1, init = 'd[0]' }\nbuffers.d = { type = 'int', shape = 1, init = 'b[0]' "
         "}",
         "b → d → b"},
        {"buffers.b = { type = 'Body', shape = 1, init = { ident = 1 } }", "Body has no field ident"},
        {"symbols = { weight = 'out' }", "did you mean weights?"},
        {"symbols = { weights = 'out' }", "out has 32 bytes, but weights has room for 16"},
        {"textures.t = { buffer = 'out', dims = 2 }", "needs a 2-D buffer"},
        {"buffers.b = { type = 'int', shape = 8 }\nloop.swap = ['out', 'b']", "must be of one type"},
        {"loop.until = 1", "needs a buffer to watch"},
        {"options = ['--output-file=/tmp/x']", "may not pass"},
        {"device = 'gpu'", "only a profile of the simulator"},
        {"defines = { SIZE = 'sizeof(Body)' }\nvalues = { s = 'sizeof(Body)' }", "helps to compile"},
    };
    for (const auto& [toml, cause] : mistakes)
        EXPECT_THAT(checkFill(toml).messages(), ElementsAre(HasSubstr(cause))) << toml;
}

TEST(SetupCheck, HoldsArgumentsAgainstTheSignature) {
    const auto launch = [](const std::string& kernel, const std::string& arguments) {
        return check("buffers.f = { type = 'float4', shape = 8 }\nbuffers.s = { type = 'short', shape = [2, 4] "
                     "}\n[[launch]]\ngrid = 1\nblock = 1\nkernel = '" +
                     kernel + "'\nargs = " + arguments)
            .messages();
    };
    EXPECT_THAT(launch("fill", "['&f[2]', 'f[0].y']"), IsEmpty());
    EXPECT_THAT(launch("fill", "['(float*)s', 1]"), IsEmpty());
    EXPECT_THAT(launch("rows", "['s', { at = [1, 2, 3], trace = 'f + 1' }]"), IsEmpty());
    EXPECT_THAT(launch("fill", "['f']"), ElementsAre(HasSubstr("declared as fill(float* out, int n)")));
    EXPECT_THAT(launch("fill", "['s', 'f']"), ElementsAre(HasSubstr("s holds short"), HasSubstr("f is a buffer")));
    EXPECT_THAT(launch("fill", "[5, 1]"), ElementsAre(HasSubstr("needs a buffer")));
    EXPECT_THAT(launch("rows", "['f', 1]"), ElementsAre(HasSubstr("needs a 2-D buffer"), HasSubstr("needs a table")));
    EXPECT_THAT(launch("fil", "[]"), ElementsAre(HasSubstr("did you mean fill?")));
    EXPECT_THAT(launch("fixed", "[]"), ElementsAre(HasSubstr("fixed is a template")));
    EXPECT_THAT(launch("fixed<float>", "[]"), ElementsAre(HasSubstr("the compiler cannot make fixed<float>")));
}

TEST(SetupCheck, GivesTheCompilerItsDefines) {
    const kp::Setup setup =
        parseSetup("format = 1\nvalues = { n = 8 }\ndefines = { A = 'n * 2', B = '-n', C = 'n / 4.0', "
                   "D = '0.1f', T = 'unsigned int' }")
            .setup;
    EXPECT_THAT(compileRequestFor("", setup, simulatorProfiles()[0], "").defines,
                ElementsAre(NamedExpr{"A", "16"}, NamedExpr{"B", "(-8)"}, NamedExpr{"C", "2.0"}, NamedExpr{"D", "0.1f"},
                            NamedExpr{"T", "unsigned int"}));
}

} // namespace
} // namespace kp
