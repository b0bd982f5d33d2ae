#include "compile/compile.h"
#include "compile/options.h"
#include "support/scratch_folder.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::HasSubstr;

/// Every diagnostic, a line each; so "" means a clean compile.
std::string complaintsAbout(const CompileRequest& request) {
    const Program program = compile(request);
    std::string text = program.compiled ? "" : "failed\n";
    for (const Finding& finding : program.findings)
        text += std::to_string(finding.line) + ":" + std::to_string(finding.column) + " " + finding.message + "\n";
    return text;
}

TEST(Prelude, GivesWhatNvccTakesFromTheHost) {
    EXPECT_EQ(complaintsAbout({.source = R"(
#include <stdio.h>
#include <cmath>
#include <cuda_runtime.h>
#include "device_launch_parameters.h"
using namespace std;
static_assert(INT_MAX == 2147483647 && INT_MIN == -2147483647 - 1 && UINT64_MAX == ~0ull && CHAR_BIT == 8);
static_assert(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f);
static_assert(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_MIN == 0x1p-1022 && DBL_EPSILON == 0x1p-52);
static_assert(M_PI == 0x1.921fb54442d18p1 && INFINITY > FLT_MAX && offsetof(float4, z) == 8);
static_assert(sizeof(sqrt(2)) == 8 && sizeof(std::sqrt(2.f)) == 4 && sizeof(pow(2.0, 3.f)) == 8);
static_assert(std::min(1, 2) == 1 && std::max(1.5, 2.5) == 2.5);
__device__ float start = -INFINITY;
float helper(uint32_t a, std::size_t b) { return pow(2, 3) + fabs(2) + floor(1) + log2(8) + min(a, 2u) + b; }
__global__ void k(float* o, const char* s) {
    o[0] = helper(1, strlen(s)) + memcmp(s, s + 1, 2) + saturate(o[1]) + std::abs(o[2]) + NAN + HUGE_VAL + RAND_MAX;
    swap(o[1], o[2]);
})"}),
              "");
}

TEST(Prelude, YieldsToThePlaygroundsOwnDefinitions) {
    EXPECT_EQ(complaintsAbout({.source = R"(
#define M_PI 3
#ifndef M_E
#define M_E 2
#endif
typedef unsigned long uint64_t;
typedef char int8_t;
using uint = unsigned long long;
const int INFINITY = 1000000;
enum { RAND_MAX = 7 };
__device__ float texture[4];
template <class T> __device__ constexpr T saturate(T x) { return x > 255 ? 255 : x; }
template <class T> __device__ constexpr T log2(T x) { return x < 2 ? 0 : 1 + log2(x / 2); }
template <class T> __device__ void swap(T& a, T& b) { T c = a; a = b; b = c; }
__device__ constexpr int strlen(const char*) { return -1; }
__device__ constexpr int pow(int, int) { return -2; }
static_assert(M_PI == 3 && M_E > 2.7 && sizeof(uint) == 8 && INFINITY / RAND_MAX == 142857);
static_assert(saturate(300.f) == 255 && log2(9) == 3 && strlen("a") == -1 && pow(1, 2) == -2);
__global__ void k(uint64_t* a, int8_t* b) { swap(a[0], a[1]); b[0] = texture[0]; })"}),
              "");
}

TEST(Prelude, DefinesMayHaveAnyName) {
    EXPECT_EQ(
        complaintsAbout({.source = "static_assert(T + type + width + INFINITY == 10); float f() { return sqrt(T); }",
                         .defines = {{"T", "1"}, {"type", "2"}, {"width", "3"}, {"INFINITY", "4"}}}),
        "");
}

TEST(Prelude, HasLegacyTextureReferences) {
    const Program program = compile({.source = R"(
texture<float> line;
static texture<uchar4, 2, cudaReadModeNormalizedFloat> photo;
__global__ void k(float* o) { o[0] = tex1Dfetch(line, 1) + tex1D(line, 0.5f) + tex2D(photo, 1, 2).w; })"});
    ASSERT_TRUE(program.compiled);
    EXPECT_THAT(program.optimisedPtx, testing::AllOf(HasSubstr("tex.1d.v4.f32.s32"), HasSubstr("tex.2d.v4.f32.f32")));
    for (const char* name : {"line", "photo"}) {
        const Variable* reference = findNamed(program.variables, name);
        ASSERT_TRUE(reference) << name;
        EXPECT_EQ(reference->type.size, 8);
        EXPECT_EQ(reference->type.fields.at(0).type.kind, Type::Kind::Texture);
    }
}

TEST(StandardHeaders, TypeTraitsAndLimits) {
    EXPECT_EQ(complaintsAbout({.source = R"(
#include <limits>
#include <type_traits>
using namespace std;
static_assert(numeric_limits<int>::max() == INT_MAX && numeric_limits<float>::lowest() == -FLT_MAX);
static_assert(is_same_v<decay_t<const int&>, int> && is_same_v<decay_t<int[3]>, int*> && !is_same_v<int, long>);
static_assert(is_same_v<common_type_t<int, float, char>, float> && is_same_v<make_unsigned_t<long>, unsigned long>);
static_assert(is_integral_v<const short> && !is_integral_v<float> && is_signed_v<float> && !is_signed_v<unsigned>);
static_assert(is_pointer_v<int* const> && !is_pointer_v<int> && !is_convertible_v<int2, int>);
template <class T> constexpr enable_if_t<is_floating_point<T>::value, int> pick(T) { return 1; }
template <class T> constexpr enable_if_t<!is_floating_point<T>::value, int> pick(T) { return 2; }
static_assert(pick(1.f) == 1 && pick(1) == 2);)"}),
              "");
}

TEST(StandardHeaders, ArrayTupleAndComplex) {
    EXPECT_EQ(complaintsAbout({.source = R"(
#include <array>
#include <complex>
#include <tuple>
using namespace std;
__global__ void k(float* o) {
    const std::array<float, 2> parts{o[0], o[1]};
    const auto [re, im] = std::make_tuple(std::get<0>(parts), parts[1]);
    const std::complex<float> z(re, im);
    o[2] = std::abs(std::exp(z)) + abs(z) + norm(pow(z, 2.f)) + std::sqrt(re) + sqrt(2) + (re < INFINITY);
})"}),
              "");
}

TEST(StandardHeaders, ThoseOfTheToolkitFitThePrelude) {
    EXPECT_EQ(complaintsAbout({.source = R"(
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <mma.h>
__global__ void k(uint64_t* o) { o[0] = cooperative_groups::this_thread_block().thread_rank() + INT_MAX; })"}),
              "");
}

TEST(Diagnostics, ExplainAnUnsetFloatThatTheCompilerFoldsAway) {
    const Program program = compile({.source = "__global__ void k(float* a) { float sum; sum += *a; *a = sum; }\n"});
    ASSERT_EQ(program.findings.size(), 1);
    EXPECT_THAT(program.findings[0].hint, HasSubstr("give it a value"));
}

TEST(Diagnostics, PointAtTheCharacterAndSuggestAName) {
    const Program program =
        compile({.source = "__global__ void k(int* a) {\n\ta[0] = threadId.x;\n  /* é×é */ a[1] = TILE;\n}\n"});
    EXPECT_FALSE(program.compiled);
    ASSERT_EQ(program.findings.size(), 2);
    EXPECT_EQ(std::pair(program.findings[0].line, program.findings[0].column), std::pair(2, 9));
    EXPECT_EQ(program.findings[0].hint, "did you mean threadIdx?");
    EXPECT_EQ(std::pair(program.findings[1].line, program.findings[1].column), std::pair(3, 20));
    EXPECT_THAT(program.findings[1].hint, HasSubstr("#define TILE"));
}

TEST(Diagnostics, AWarningDoesNotFailTheCompile) {
    EXPECT_THAT(complaintsAbout({.source = "__global__ void k() {\n  printf(\"%d\", 1.5);\n}"}),
                testing::StartsWith("2:16 argument is incompatible"));
}

TEST(Diagnostics, ErrorsOutsideTheSourceAreTracedToIt) {
    const std::pair<const char*, const char*> sources[] = {
        {"__global__ void k() {\n  int a = 1;\n\n\n", "2:0 expected a \"}\""},
        {"\n__global__ void k(int2* p) { p[0] = std::min(p[1], p[2]); }", "2:0 in kernelpad_library.h"},
        {"\n__device__ int f();\n__global__ void k(int* a) { *a = f(); }", "2:0 f is declared and called"},
        {"\n__global__ void k(int* a) { __shared__ int s[20000]; s[*a] = 1; *a = s[a[1]]; }",
         "2:0 k declares 80,000 bytes of __shared__ arrays; a kernel may declare 49,152"},
    };
    for (const auto& [source, words] : sources)
        EXPECT_THAT(complaintsAbout({.source = source}), HasSubstr(words));
}

TEST(Compile, AProfileThatNvrtcCannotTargetGetsANoteAndSuchAGpuAMessage) {
    const Program program = compile({.source = "__global__ void k() {}", .computeCapability = 30});
    EXPECT_TRUE(program.compiled);
    EXPECT_THAT(program.note, HasSubstr("nearest target"));
    EXPECT_THAT([] { compile({.computeCapability = 30, .forGpu = true}); },
                testing::ThrowsMessage<Unavailable>(HasSubstr("compute capability 3.0")));
}

TEST(Includes, OfASubmissionReachItsFolderAndNothingElse) {
    const ScratchFolder outer;
    const std::string outside = outer.write("outside.h", "#error was read\n");
    const std::string folder = outer.pathOf("playground");
    std::filesystem::create_directory(folder);
    std::filesystem::create_symlink(outside, folder + "/link.h");
    outer.write("playground/own.h", "constexpr int seven = 7;\n");
    outer.write("playground/relay.h", "#include \"../outside.h\"\n");

    EXPECT_EQ(complaintsAbout({.source = "#ifdef _WIN32\n#include <windows.h>\n#endif\n"
                                         "#include \"own.h\"\nstatic_assert(seven == 7);",
                               .folder = folder}),
              "");
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(outer.path());
    for (const std::string& name : {outside, {"../outside.h"}, {"link.h"}, {"relay.h"}, {"outside.h"}}) {
        const int line = name == "relay.h" ? lineInFileNumber(1, 1) : 2;
        EXPECT_THAT(
            complaintsAbout({.source = "\n#include \"" + name + "\"\n", .folder = folder, .keepsToFolder = true}),
            testing::AllOf(HasSubstr("failed\n" + std::to_string(line) + ":0"), HasSubstr("cannot"),
                           testing::Not(HasSubstr("was read"))));
    }
    std::filesystem::current_path(before);
}

TEST(Includes, CannotComeInThroughTheSetupsNames) {
    const ScratchFolder outer;
    const std::string line = "\n#include \"" + outer.write("outside.h", "#error was read\n") + "\"\n";
    const Program program =
        compile({.defines = {{"A" + line, "1"}}, .instances = {"k<1>" + line}, .typeNames = {"int" + line}});
    EXPECT_TRUE(program.compiled);
    EXPECT_EQ(program.refusals.size(), 2);
}

TEST(Options, OnlyThoseThatTouchNoFileAreAllowed) {
    for (const char* option : {"--use_fast_math", "-std=c++20", "--maxrregcount=32", "-DN=4"})
        EXPECT_TRUE(isAllowedOption(option)) << option;
    for (const char* option : {"-I.", "--pre-include=a.h", "--pch", "--time=log.csv", "-DA\n#error", "fmad"})
        EXPECT_FALSE(isAllowedOption(option)) << option;
}

} // namespace
} // namespace kp
