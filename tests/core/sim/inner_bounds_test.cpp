#include "model/verdict.h"
#include "support/kernel_cases.h"
#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

const std::string arrays = R"(
__constant__ int weights[3][3];
__device__ int cube[4][5][6];
struct Body { int position[3], mass; int more[1]; };
struct Grid { int cells[2][2]; __device__ int* operator[](int row) { return cells[row]; } };
template <int Width> __device__ int at(int (*rows)[Width], int y, int x) { return rows[y][x]; }
__device__ int depth(int left) { volatile int kept[16]; kept[left % 16] = 1;
    return left == 0 ? 0 : depth(left - 1) + kept[left % 16]; }
__device__ int countDown(int left, int sum) { return left == 0 ? sum : countDown(left - 1, sum + left % 3); })";

/// Fills a tile of 9 rows of 8, and gives each thread its x and y.
const std::string tileKernel = "__shared__ int tile[9][8], spare[2][2]; int x = t % 8, y = t / 8; tile[y][x] = t; "
                               "if (y == 0) tile[8][x] = 0; __syncthreads();\n";

std::string findingsOf(const std::string& body) { return runKernelBody(arrays, tileKernel + body).findingsText(); }

TEST(InnerBounds, AnIndexThatLeavesItsRowIsAnError) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"out[i] = tile[y][x + 1];", "thread (7,0,0) of block (0,0,0) uses tile[y][8], but tile[y] has 8 elements"},
        {"out[i] = tile[y + 1][x - 1];", "uses tile[y + 1][-1]"},
        {"tile[y][8] = 1;", "uses tile[y][8]"},
        {"out[i] = 2 * tile[2][size_t(8)];", "uses tile[2][8]"},
        {"atomicAdd(&tile[y][x + 1], 1);", "uses tile[y][8]"},
        {"if (n) for (int k = 0; k <= 3; ++k) out[i] += weights[1][k];", "weights[1] has 3 elements"},
        {"out[i] = cube[1][x][0];", "uses cube[1][5]"},
        {"out[i] = cube[1][2][x];", "uses cube[1][2][6]"},
        {"int own[2][3] = {}; out[i] = own[t / 64][x];", "own[t / 64] has 3 elements"},
        {"out[i] = ((int(*)[4])tile)[y][x];", "has 4 elements"},
        {"Body b{}; out[i] = b.position[x % 4];", "uses b.position[3]"},
        {"auto get = [&](int* p) { return tile[y][*p + 1]; }; out[i] = get(&x);", "uses tile[y][8]"},
        {"assert(tile[y][x + 1] >= 0);", "uses tile[y][8]"},
        {"int a[4] = {}, b[4] = {}; out[i] = a[4] + b[x % 4];", "reads a[4], but a has 4 elements"},
        {"int a[4] = {}, b[4] = {}; b[-1] = 1; out[i] = a[x % 4];", "writes b[-1]"},
        {"int a[4] = {}, b[4] = {}; int* p = a; out[i] = p[5] + b[x % 4];", "reads a[5]"},
    };
    for (const auto& [body, message] : mistakes)
        EXPECT_THAT(findingsOf(body), AllOf(StartsWith("error out-of-bounds at line 3"), HasSubstr(message))) << body;
    EXPECT_THAT(findingsOf("out[i] = at(tile, y, x + 1);"), HasSubstr("uses rows[y][8]"));
    EXPECT_THAT(findingsOf("#define CELL(r, c) \\\n tile[r][c]\nout[i] = CELL(y, x + 1);"),
                AllOf(HasSubstr("at line 5"), HasSubstr("uses tile[y][8]")));
}

TEST(InnerBounds, FlatViewsAndEndsAreLeftAlone) {
    const std::string bodies[] = {
        "out[i] = ((int*)tile)[t] + *(&tile[0][0] + t) + (&tile[0][0])[t] + *(&(tile[0][t]));",
        "int* row = tile[y]; out[i] = row[x + 8] + (&tile[y][0])[x + 8];",
        "for (int* p = &tile[y][0]; p != &tile[y][8]; ++p) out[i] += *p;",
        "out[i] = cube[1][5] - cube[1][0];",
        "int a[4] = {}, b[4] = {}; int* end = &a[4]; out[i] = end[-1] + b[x % 4];",
        "if (i == 0) ((Body*)out)->more[2] = 1;",
        "out[i] = x < 7 ? tile[y][x + 1] : 0;",
    };
    for (const std::string& body : bodies)
        EXPECT_EQ(findingsOf(body), "") << body;
    EXPECT_THAT(findingsOf("out[i] = tile[0][t];"), StartsWith("warning out-of-bounds at line 3"));
}

TEST(InnerBounds, AreCheckedBesideAllThatLooksLikeASubscript) {
    const std::string lookAlikes[] = {
        "int a[2][2] = {{1, 2}, {3, 4}}, *b[2][2], (*c)[2][2] = &a, d[2][2]{}; b[0][1] = (*c)[1]; out[i] = *b[0][1];",
        "typedef int Rows[2][2]; using More = Rows[3][4]; out[i] = sizeof(More[2][2]) + sizeof tile[0][0];",
        "constexpr int sizes[2][2] = {{1, 2}, {3, 4}}; static_assert(sizes[1][1] == 4); int a[sizes[1][0]] = {};",
        "Grid g{}; int* rows[2] = {g[0], g[1]}; enum { One = 1 }; out[i] = g[1][One] + rows[1][char(1)];",
        "int a[2] = {}; auto f = [&a](int* b) { return a[0] + b[1]; }; for (int v : a) out[i] += f(a) + v;",
        "{ int a[2] = {}; } int a = 1; switch (n) { case 1: spare[a][a] = 0; default: break; }",
        "assert(tile[y][x] == t);",
        "auto p = new int[2][2]; p[1][1] = 1; delete[] p; struct { int v[2][2]; } s{}; out[i] = s.v[1][1];",
    };
    for (const std::string& body : lookAlikes) {
        const PlaygroundRun run = runKernelBody(arrays, tileKernel + body + "\nout[i] = tile[y][x + 1];");
        EXPECT_THAT(run.findingsText(), StartsWith("error out-of-bounds at line 4")) << body;
        EXPECT_THAT(run.report.coverage.gaps, IsEmpty()) << body;
    }
}

TEST(InnerBounds, MacrosThatQuoteShowTheUsersText) {
    const std::string macros = "#define CHECK(c) assert(c)\n#define SHOW(v) printf(\"it's \" #v \": %d\\n\", v)\n"
                               "#define RIGHT tile[y][x + 1]\nint own[2] = {}; ";
    const std::string condition = "tile[ y ][tile[0][x]] + (own[1]) < 0";
    for (const std::string macro : {"assert", "CHECK"}) {
        EXPECT_THAT(findingsOf(formatted("{}{}({});", macros, macro, condition)),
                    AllOf(StartsWith("error assert"), HasSubstr(condition), Not(HasSubstr("kpad"))));
        EXPECT_EQ(findingsOf(macros + macro + "(tile[y][x] == t);"), "");
    }
    EXPECT_EQ(runKernelBody(arrays, tileKernel + macros + "if (i == 9) SHOW(tile[y][x]);").report.output,
              "it's tile[y][x]: 9\n");
    for (const std::string use : {"CHECK(tile[y][x + 1] >= 0);", "SHOW(tile[y][x + 1]);", "out[i] = RIGHT;"})
        EXPECT_THAT(findingsOf(macros + use), HasSubstr("uses tile[y][8]")) << use;
}

TEST(InnerBounds, MarksThatDoNotCompileAreDroppedAloneAndLeaveAGap) {
    const std::pair<std::string, std::string> disguises[] = {
        {"#define DECLARE(declarator) int declarator = {}\nDECLARE(own[2][2]);\n", "line 4"},
        {"#define OWN(side) own[side][side]\nint OWN(2) = {};\n", "line 3"},
    };
    for (const auto& [declaration, line] : disguises) {
        const PlaygroundRun run = runKernelBody(arrays, tileKernel + declaration + "out[i] = own[1][x % 2];");
        EXPECT_EQ(run.findingsText(), "");
        EXPECT_THAT(run.report.coverage.gaps, ElementsAre(HasSubstr("indices in " + line + " were")));
        EXPECT_EQ(verdictOf(run.report).kind, RunVerdict::Kind::PartlyChecked);
        EXPECT_THAT(findingsOf(declaration + "out[i] = own[0 * n][x % 3];"), HasSubstr("uses own[0 * n][2]"));
    }
}

TEST(Stack, IsAsLargeAsOnTheCard) {
    EXPECT_EQ(findingsOf("out[i] = depth(n / 32);"), "");
    EXPECT_THAT(findingsOf("out[i] = depth(n);"),
                AllOf(StartsWith("error out-of-bounds"), HasSubstr("run out of stack: a thread has 1,024 bytes")));
    // The optimiser makes a loop of this one.
    EXPECT_EQ(findingsOf("out[i] = countDown(20 * n, 0);"), "");
    // So only the simulator runs out of stack, which is no mistake of the user's.
    EXPECT_THAT(findingsOf("if (i == 0) out[i] = countDown(100 * n, 0);"), StartsWith("error unsupported"));
}

const ProgramOfCases& program() {
    static const ProgramOfCases cases(
        arrays + R"(
__global__ void recurse(int n) { printf("%d\n", depth(n)); }
__global__ void column(int x) { printf("%d\n", weights[1][x]); }
#define SHOW(v) printf(#v "\n")
#define OWN(side) own[side][side]
__host__ __device__ void show() { int OWN(2) = {};
    SHOW(own[1][1]); }
__global__ void shows() { show(); })",
        {"cudaDeviceSetLimit(cudaLimitStackSize, 32768); recurse<<<1, 1>>>(100); return cudaDeviceSynchronize();",
         "cudaDeviceSetLimit(cudaLimitStackSize, 2048); recurse<<<1, 1>>>(100); return cudaDeviceSynchronize();",
         "column<<<1, 1>>>(3); return cudaDeviceSynchronize();",
         "show(); shows<<<1, 1>>>(); return cudaDeviceSynchronize();"});
    return cases;
}

class StackLimit : public OnTarget {};

TEST_P(StackLimit, MakesRoomForDeepRecursion) {
    const PlaygroundRun run = program().run(0, GetParam());
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "100\n");
}

INSTANTIATE_TEST_SUITE_P(, StackLimit, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(InnerBounds, AreCheckedInAWholeProgram) {
    EXPECT_THAT(program().run(1).findingsText(), HasSubstr("a thread has 2,048 bytes"));
    EXPECT_THAT(program().run(2).findingsText(), HasSubstr("uses weights[1][3]"));
    const PlaygroundRun quoting = program().run(3);
    EXPECT_EQ(quoting.report.output, "own[1][1]\nown[1][1]\n");
    EXPECT_THAT(quoting.report.coverage.gaps, ElementsAre(HasSubstr("not against their rows")));
}

} // namespace
} // namespace kp
