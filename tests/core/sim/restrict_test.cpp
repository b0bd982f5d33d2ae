// __restrict__ on the parameters of device functions, and as an option of the compiler.
#include "platform/format.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Runs two blocks of 64 threads. `u` holds 512 numbers, and `v` is its own part for each block.
std::string restrictFindings(const std::string& functions, const std::string& body, const std::string& options = "") {
    return PlaygroundRun(
               playground(formatted("{}\n__global__ void k(int* u, int* same) {{ int t = threadIdx.x, *v = u + 256 * "
                                    "blockIdx.x;\n{}\n}}",
                                    functions, body),
                          formatted("options = ['-w', {}]\nbuffers.u = {{ type = 'int', shape = 512, init = 'i' }}\n"
                                    "launch = [{{ kernel = 'k', grid = 2, block = 64, args = ['u', 'u'] }}]",
                                    options)))
        .findingsText();
}

auto isAliasError() {
    return AllOf(StartsWith("error race"), HasSubstr("a and b both lead there in spite of __restrict__"));
}

TEST(Restrict, IsCheckedOnEveryKindOfDeviceFunction) {
    const std::string body = "{ *b = 1; *b += *a; }";
    const std::pair<std::string, std::string> functions[] = {
        {"__device__ void f(const int* __restrict__ a, int* b) " + body, "f"},
        {"#define FAST __device__ __forceinline__\nFAST void\nf(const int* a,\n  int* __restrict b)\n" + body, "f"},
        {"template <class T> using Only = T* __restrict__;\n"
         "template <class T> __device__ void f(Only<T> a, Only<T> b) " +
             body,
         "f"},
        {"struct S { __device__ void f(int* __restrict__ a, int* b) " + body + " };", "S().f"},
        {"__device__ void g(int, int* __restrict__ a, float2, int* b, long) " + body +
             "\n#define f(a, b) g(0, a, {}, b, 0)",
         "f"},
        {"struct R { __device__ ~R() {} };\n__device__ R f(int* __restrict__ a, int* b) { " + body + " return {}; }",
         "f"},
        {"__device__ void inner(int* p, int* q) { *q = 1; *q += *p; }\n"
         "__device__ void f(int* __restrict__ a, int* b) { inner(a, b); }",
         "f"},
        {"", "[](int* __restrict__ a, int* b) " + body},
    };
    for (const auto& [function, name] : functions) {
        EXPECT_THAT(restrictFindings(function, name + "(v + t, v + t);"), isAliasError()) << function;
        EXPECT_EQ(restrictFindings(function, name + "(v + t, v + 64 + t);"), "") << function;
    }
}

TEST(Restrict, IsCheckedInEveryKindOfMemory) {
    const std::string turn = "__device__ void turn(const int* __restrict__ a, int* __restrict__ b) {\n"
                             "b[0] = -a[1]; b[1] = a[0]; }";
    EXPECT_THAT(restrictFindings(turn, "int p[2] = {t, 1}; turn(p, p); v[t] = p[1];"),
                AllOf(isAliasError(), HasSubstr("reads p[0]")));
    EXPECT_EQ(restrictFindings(turn, "int p[4] = {t, 1}; turn(p, p + 2); turn(p + 2, p); v[t] = p[1];"), "");
    const std::string shared = "__shared__ int s[256]; int* p = s + 4 * t; p[0] = p[1] = t; ";
    EXPECT_THAT(restrictFindings(turn, shared + "turn(p, p);"), AllOf(isAliasError(), HasSubstr("reads s[0]")));
    EXPECT_EQ(restrictFindings(turn, shared + "turn(p, p + 2);"), "");
}

TEST(Restrict, BindsOnlyForTheLengthOfOneCall) {
    const std::string mirror = "__device__ void mirror(const int* __restrict__ a, int* __restrict__ b, int t) {\n"
                               "b[t] = t; __syncthreads(); b[t + 64] = a[63 - t]; __syncthreads(); }";
    EXPECT_THAT(restrictFindings(mirror, "mirror(v, v, t);"), isAliasError());
    EXPECT_EQ(
        restrictFindings(mirror, "for (int k = 0; k < 4; ++k) mirror(v + k % 2 * 128, v + (1 - k % 2) * 128, t);"), "");

    EXPECT_EQ(restrictFindings("__device__ int* f(int* __restrict__ a, int* b) { *b = 1; return a; }",
                               "f(v + 2 * t, v + 2 * t + 1)[1] += 1;"),
              "");
    const std::string recursion = "__device__ void f(int* __restrict__ a, int* __restrict__ b, int left) {\n"
                                  "*b = 1; if (left > 0) f(b, a, left - 1); *b += *a; }";
    EXPECT_EQ(restrictFindings(recursion, "f(v + t, v + 64 + t, 3);"), "");
    EXPECT_THAT(restrictFindings(recursion, "f(v + t, v + t, 3);"), HasSubstr("error race"));
}

TEST(Restrict, AllowsReadsAndOnlyWarnsOfAnUpdateInPlace) {
    const std::string add = "__device__ void add(const int* __restrict__ a, const int* __restrict__ c, int* b) {\n"
                            "*b = *a + *c; }";
    EXPECT_EQ(restrictFindings(add, "add(v + t, v + t, v + 64 + t);"), "");
    EXPECT_THAT(restrictFindings(add, "add(v + t, v + 64 + t, v + t);"), StartsWith("warning race"));
    EXPECT_EQ(restrictFindings("__device__ void f(int* a, int* b, int* __restrict__ c) { *b = 1; *c = *a; }",
                               "f(v + t, v + t, v + 64 + t);"),
              "");
}

TEST(Restrict, TheCompilersOptionPutsItOnEveryPointerOfAKernel) {
    const std::string body = "int i = t + 64 * blockIdx.x; u[i] = 1; u[i] += same[i + OFFSET];";
    EXPECT_EQ(restrictFindings("#define OFFSET 0", body), "");
    for (const std::string option : {"'--restrict'", "'-restrict'"}) {
        EXPECT_THAT(restrictFindings("#define OFFSET 0", body, option),
                    AllOf(StartsWith("error race"), HasSubstr("u and same both lead there")));
        EXPECT_EQ(restrictFindings("#define OFFSET 128", body, option), "");
    }
}

} // namespace
} // namespace kp
