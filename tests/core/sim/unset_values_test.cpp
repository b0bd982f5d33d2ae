#include "support/kernel_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string helpers = R"(
struct Sum { float total; int count; };
struct Hit { char kind; double distance; short id; };
struct Pair { short a, b; };
struct Flags { unsigned low : 3, high : 9; };
struct Name { int length; char letters[300]; };
union Either { char small; long long large; };
__device__ void add(Sum& s, float x) { s.total += x; s.count++; }
__device__ Sum halfMade(float x) { Sum s; s.total = x; return s; }
__device__ int down(int depth, bool sets) { int own[2]; own[0] = 1; if (sets || depth > 1) own[1] = depth;
    return depth == 0 ? 0 : down(depth - 1, sets) + own[1]; }
__device__ int pass(int depth, int kept, int given) { return depth == 0 ? given : pass(depth - 1, given, kept) + 1; }
__device__ int maybe(bool sets) { int2 v; if (sets) v.y = 1; return v.y; })";

class UnsetValues : public OnTarget {
protected:
    static std::string findingsOf(std::string_view body) {
        return runKernelBody(helpers, body, GetParam()).findingsText();
    }
};

TEST_P(UnsetValues, ThatNeverMatterDrawNothing) {
    const std::string_view bodies[] = {
        "float3 f = {}; f.x += t; out[i] = f.x;",
        "float3 f; f.x = t; float3 g = f; out[i] = g.x;",
        "Sum s{}; add(s, 2); out[i] = s.total / s.count;",
        "out[i] = halfMade(t).total;",
        "Pair p; p.a = t; Pair q = p; out[i] = q.a;",
        "Flags f; f.low = 2; out[i] = f.low;",
        "((Flags*)raw)[i].high = 5; out[i] = ((Flags*)raw)[i].high;",
        "Hit h; h.kind = 1; h.distance = t; h.id = 2; if (i < 20) ((Hit*)out)[i] = h;",
        "Name m; m.length = 1; m.letters[0] = 'a'; Name copy = m; out[i] = copy.letters[0];",
        "Either e; e.small = t; Either copy = e; out[i] = copy.small;",
        "out[i] = down(3, true);",
        "int v; if (t % 2) v = t; v *= 2; if (t % 2) out[i] = v;",
        "out[i] = pass(2, raw[i], t);",
        "int v; if (t % 32 == 0) v = t; out[i] = __shfl_sync(~0u, v, 0);",
        "float v = powf(sinf(raw[i]), 2), w = expf(1); out[i] = t < 0 ? v : w;",
        // The spare lanes of a scan sum unset cells, and put them back.
        R"(__shared__ int s[32]; if (t < 2) s[t] = 1; __syncthreads();
           if (t < 32) { int v = s[t];
               for (int d = 1; d < 32; d *= 2) { int o = __shfl_up_sync(~0u, v, d); if (t >= d) v += o; }
               s[t] = v; }
           __syncthreads(); out[i] = s[t / 32];)",
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one body in two lines.
        "__shared__ int s[2]; if (t == 0) s[0] = 0; __syncthreads(); atomicAdd(s + t % 2, 1); __syncthreads(); "
        "out[i] = s[0];",
        "int* p = (int*)malloc(8); p[1] = t; out[i] = p[1]; free(p);",
    };
    for (const std::string_view body : bodies)
        EXPECT_EQ(findingsOf(body), "") << body;
}

TEST_P(UnsetValues, ThatMatterAreNamedWhereTheyAreRead) {
    const std::pair<std::string_view, std::string_view> mistakes[] = {
        {"float3 f;\nf.x += t;\nout[i] = f.x;", "line 3: thread (0,0,0) of block (0,0,0) uses f.x, which has not been "
                                                "given a value, and stores the outcome in "
                                                "line 4"},
        {"Sum s; s.total = 0; add(s, 2); out[i] = s.count;", "uses s.count"},
        {"out[i] = halfMade(t).count;", "uses s.count"},
        {"Pair p; p.a = t; Pair q = p; out[i] = q.b;", "uses p.b"},
        {"Flags f; f.low = 2; out[i] = f.high;", "uses f."},
        {"char c[4]; c[0] = 1; out[i] = c[t % 2];", "thread (1,0,0) of block (0,0,0) uses c[1]"},
        {"out[i] = down(3, false);", "uses own[1]"},
        {"out[i] = maybe(true) + maybe(false);", "uses v.y"},
        {"out[i] = pass(3, raw[i], t);", "reads raw[0]"},
        {"float most; for (int j = 0; j < n; ++j)\nmost = fmaxf(most, j);\nout[i] = most;",
         "line 3: thread (0,0,0) of block (0,0,0) uses most"},
        {"out[i] = powf(raw[i], 2);", "reads raw[0]"},
        {"if (raw[i] > 0) out[i] = 1;", "and a branch depends on it"},
        {"out[i] = out[raw[i] + i];", "and an address depends on it"},
        {"if (i == 0) printf(\"%d\", raw[3] + 1);", "and prints the outcome"},
        {"out[i] = __syncthreads_count(raw[i]);", "reads raw[0]"},
        {"raw[i] |= 4;", "reads raw[0]"},
        {"int v = t % 32 == 31 ? raw[i] : 1; v += __shfl_xor_sync(~0u, v, 31); if (t == 0) out[i] = v;",
         "thread (31,0,0) of block (0,0,0) reads raw[31]"},
        {"__shared__ Sum s[64]; s[t].total = 1; out[i] = s[t].count;", "reads s[0].count"},
        {"__shared__ int a[64], b[64];\nb[t] = a[t] + 1; __syncthreads();\nout[i] = b[63 - t];", "at line 3"},
        {"__shared__ int s; atomicAdd(&s, 1); __syncthreads();\nout[i] = s;",
         "line 2: thread (0,0,0) of block (0,0,0) updates s"},
        {"int* p = (int*)malloc(8); p[1] = t; out[i] = p[0]; free(p);", "element 0 of its malloc block"},
    };
    for (const auto& [body, message] : mistakes)
        EXPECT_THAT(findingsOf(body), AllOf(StartsWith("error uninitialized-read"), HasSubstr(message))) << body;
}

INSTANTIATE_TEST_SUITE_P(, UnsetValues,
                         testing::Values(Target{"sim"}, Target{.label = "plain", .tuning = {.decodePasses = false}}),
                         testing::PrintToStringParamName());

/// `first` and `second` are launched in turn, on two buffers of structs that nothing has set.
std::string findingsOfBodies(std::string_view first, std::string_view second) {
    const std::string source = formatted("struct Body {{ char tag; float x, v; }};\n"
                                         "__global__ void first(Body* a, Body* b) {{ int t = threadIdx.x; {} }}\n"
                                         "__global__ void second(Body* a, Body* b) {{ int t = threadIdx.x; {} }}",
                                         first, second);
    return PlaygroundRun(playground(source, R"(
buffers = { a = { type = 'Body', shape = 32 }, b = { type = 'Body', shape = 32 } }
launch = [{ kernel = 'first', args = ['a', 'b'], grid = 1, block = 32 },
          { kernel = 'second', args = ['a', 'b'], grid = 1, block = 32 }])"))
        .findingsText();
}

TEST(UnsetFields, AreKnownOneByOneAndTravelWithTheirStruct) {
    EXPECT_THAT(findingsOfBodies("a[t].x = t;", "a[t].x += a[t].v;"),
                HasSubstr("error uninitialized-read at line 3: thread (0,0,0) of block (0,0,0) reads a[0].v"));
    EXPECT_EQ(findingsOfBodies("a[t].x = t; b[t] = a[t];", "b[t].v = b[t].x;"), "");
    EXPECT_THAT(findingsOfBodies("a[t].x = t; b[t] = a[t];", "b[t].x += b[t].v;"), HasSubstr("reads b[0].v"));
}

TEST(UnsetFields, MayBeTheRestOfAnArrayOrAUnion) {
    EXPECT_EQ(findingsOfBodies("struct { float first; char text[8]; } one; one.first = 1; one.text[0] = 0; "
                               "((decltype(one)*)a)[t] = one;",
                               "union { char small; float all[3]; } one; one.small = 1; ((decltype(one)*)b)[t] = one;"),
              "");
}

TEST(UnsetFields, OfALocalStructThatIsStoredAreAWarning) {
    EXPECT_THAT(findingsOfBodies("Body one; one.tag = 1; one.x = t; a[t] = one;", "b[t].x = a[t].x;"),
                AllOf(StartsWith("warning uninitialized-read at line 2"), HasSubstr("one.v"), Not(HasSubstr("error"))));
}

} // namespace
} // namespace kp
