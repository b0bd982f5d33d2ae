// Unset values in the host's memory, and overruns that step far.
#include "support/program_of_pairs.h"

namespace kp {
namespace {

constexpr std::string_view memoryHelpers = R"(#include <algorithm>
#include <cstdio>
#include <thread>
#include <vector>
struct Body { float x, y, z, mass, force; char tag; double spare; };
struct Settings { float scale; int spare; };
struct Counter { int count = 0; };
__global__ void sum(int* out, const int* in) { *out = in[threadIdx.x] + 1; }
__global__ void weigh(Body* p) { Body one = p[threadIdx.x]; one.x *= one.mass; p[threadIdx.x] = one; }
__global__ void push(Body* p) { p->force = 1; p->y = p->force; }
__global__ void apply(float* out, Settings settings) { *out = settings.scale; }
template <class T> __attribute__((noipa)) T use(T value) { return value; }
__attribute__((noipa)) void assign(Body& to, const Body& from) { to = from; }
__attribute__((noipa)) float helper(int count) {
    float a[4];
    for (int i = 0; i < count; ++i) a[i] = i;
    return a[use(3)];
}
void place(Body& body) { body.x = body.y = body.z = body.tag = 1; }
int *d, *e;
float wide[4][64], beside[64][64], flat[64], afterFlat[4096];
void prepare() { cudaMalloc(&d, 256); cudaMalloc(&e, 4); }
#define UP cudaMemcpyHostToDevice)";

constexpr FindingKind unset = FindingKind::UninitializedRead;

constexpr Pair memoryPairs[] = {
    {"int* p = new int[64]; int q[64] = {}; p[0] = 1; memcpy(q, p, 256 * n); use(q[n - $]);", "0", "1", "q[1]", unset},
    {"int* p = new int[64]; p[0] = 1; memmove(p + 1, p, 128 * n); use(p[n + $]);", "1", "0", "p[2]", unset},
    {"int* p = new int[64]; std::fill(p, p + $, 1); std::vector<int> v(64); std::copy(p, p + 64 * n, v.begin()); "
     "cudaMemcpy(d, v.data() + 63, 4, UP); sum<<<1, 1>>>(e, d);",
     "63", "64", "the host had not set it", unset, true},
    {"int* p = new int[4]; int q[4] = {}; p[0] = 1; cudaMemcpy(q, p, 16, cudaMemcpyHostToHost); use(q[n - $]);", "0",
     "1", "q[1]", unset},
    {"int* p = (int*)calloc(2, 4); p = (int*)realloc(p, 64); use(p[n + $]);", "1", "0", "p[2]", unset},
    {"int* p = (int*)malloc(8); *p = 1; p = (int*)realloc(p, 64); use(p[n - $]);", "0", "1", "p[1]", unset},
    {"Body* p = new Body[2]; place(p[0]); assign(p[n], p[0]); use(p[n].$);", "mass", "z", "nothing has set", unset},
    {"Body one; place(one); use(use(&one)->$);", "mass", "z", "a part of one", unset},
    {"Body all[2][2]; Counter counter; place(all[1][1]); use(use(&counter)->count + all[1][n - $].x);", "1", "0",
     "a part of all", unset},
    {"Body* p = new Body; Counter* c = new Counter; place(*p); use(use(c)->count + use(p)->$);", "mass", "z",
     "nothing has set", unset},
    {"float* p = new float$; use(*use(p));", "", "()", "nothing has set", unset},
    {"helper($);", "3", "4", "a[3]", unset},
    {"Body *p = new Body[2], *q; for (int i : {0, 1}) { place(p[i]); p[i].force = 0; $ } cudaMalloc(&q, 2 * sizeof "
     "*q); "
     "cudaMemcpy(q, p, 2 * sizeof *q, UP); weigh<<<1, 2>>>(q);",
     "", "p[i].mass = 1;", "the host had not set it", unset, true},
    {"Settings settings; settings.$ = n; apply<<<1, 1>>>((float*)d, settings);", "spare", "scale",
     "passes settings.scale", unset, false, Severity::Warning},
    {"int* p = (int*)malloc(96 << 20); $ cudaMemcpy(d, p + (12 << 20), 4, UP); sum<<<1, 1>>>(e, d);", "",
     "memset(p, 0, 96 << 20);", "copies it from p", unset, true},
    {"int* p; for (int i = 0; i < 10000; ++i) p = use(new int[2]); p[0] = 1; use(p[n - $]);", "0", "1", "p[1]", unset},
    // Rows and columns are swapped.
    {"float* a = (float*)calloc(4 * 2048, 4); use(calloc(4 * 2048, 4)); "
     "for (int y = 0; y < 4; ++y) for (int x = 0; x < 2048; ++x) use(a)[$] = 1;",
     "x * 2048 + y + 2000", "y * 2048 + x", "element 10192 of a", FindingKind::OutOfBounds},
    {"use(wide[$]);", "n + 7][1", "1][n + 7", "index 8 in wide, outside the extent of its 'float [4][64]'",
     FindingKind::OutOfBounds},
    {"use(wide[$][n * 70]);", "n", "0", "index 70", FindingKind::OutOfBounds},
    {"float sized[10 * n]; for (int i = 0; i < 10; ++i) sized[i] = i; use(sized[n * $]);", "20", "9",
     "index 20 in sized, past its end", FindingKind::OutOfBounds},
    {"use(&flat[n * 64]); use(flat[n * $]);", "100", "63", "index 100", FindingKind::OutOfBounds},
    {"std::vector<int> v(64), w(64), u(64); use(w.data()); use(u.data()); use(v[n * $]);", "120", "63",
     "element 120 of v", FindingKind::OutOfBounds},
    {"int *p, *q; cudaMallocManaged(&p, 1 << 16); cudaMallocManaged(&q, 1 << 16); p[n * $] = 1;", "30000", "16000",
     "element 30000 of p", FindingKind::OutOfBounds},
};

class HostMemory : public OnTarget {};

TEST_P(HostMemory, EachFaultIsNamedAndItsLookAlikeIsClean) {
    expectFaultsAndCleanLookAlikes(programOfPairs(memoryHelpers, memoryPairs), memoryPairs, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Devices, HostMemory, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

TEST(UnsetHostMemory, ThatCannotBeFollowedLeavesAGap) {
    struct Gap {
        const char* body;
        const char* words;
    };
    constexpr Gap gaps[] = {
        {"std::thread([] {}).join();", "the host's own threads"},
        {"use(malloc(5LL << 30));", "the middle of a very large array"},
        {"Body *p = new Body[1], set = {}; assign(set, *p);", "copies a struct that nothing has set"},
        {R"(for (int i = 0; i < 5000; ++i) sprintf(new char[8], "%d", i);)", "too many small arrays"},
        {"Body one, *q; place(one); one.mass = 1; cudaMalloc(&q, sizeof one); cudaMemcpy(q, &one, sizeof one, UP); "
         "push<<<1, 1>>>(q);",
         "leaves force unset in q"},
    };
    const ProgramOfCases program(memoryHelpers, bodiesOf(gaps));
    for (int number = 0; const Gap& gap : gaps) {
        const PlaygroundRun run = program.run(number++);
        EXPECT_EQ(run.findingsText(), "") << gap.body;
        EXPECT_THAT(run.report.coverage.gaps, testing::ElementsAre(testing::HasSubstr(gap.words)));
    }
}

TEST(UnsetHostMemory, LeavesAGapWhereAMacroDeceivesTheProbes) {
    const PlaygroundRun run(playground("#define Jump goto\nint main() { Jump end; end: return 0; }", "program = true"));
    EXPECT_EQ(run.report.program.status, 0);
    EXPECT_THAT(run.report.coverage.gaps, testing::ElementsAre(testing::HasSubstr("not checked for unset values")));
}

} // namespace
} // namespace kp
