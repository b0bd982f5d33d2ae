// The defaults of a kernel that was typed must let an `expect` tell a right product from a wrong one.
#include "compile/compile.h"
#include "formats/playground_file.h"
#include "infer/formulas.h"
#include "infer/guess_launch.h"
#include "paste/paste.h"
#include "platform/format.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>
#include <set>

namespace kp {
namespace {

std::string findingsOfProduct(std::string_view sizes, std::string_view term) {
    const std::string source = formatted(R"(__global__ void product(const float* a, const float* b, float* c, {}) {{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || col >= N) return;
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += {};
    c[row * N + col] = sum;
}})",
                                         sizes, term);
    const bool isSquare = sizes == "int N";
    const std::string whole = (isSquare ? "#define M N\n#define K N\n" : "") + source;
    kp::Setup setup = withGuessedLaunch({}, compile({.source = whole}));
    EXPECT_TRUE(setup.guesses.empty());
    findNamed(setup.buffers, "c")->expect = {isSquare ? "sum(k, N, a[y * N + k] * b[k * N + x])"
                                                      : "sum(k, K, a[y * K + k] * b[k * N + x])"};
    return PlaygroundRun(joinPlayground(whole, writeSetup(setup))).findingsText();
}

TEST(TypedKernel, TheFillsShowSwappedIndicesAndOperands) {
    EXPECT_EQ(findingsOfProduct("int N", "a[row * N + k] * b[k * N + col]"), "");
    for (const char* term : {"a[k * N + row] * b[k * N + col]", "b[row * N + k] * a[k * N + col]"})
        EXPECT_THAT(findingsOfProduct("int N", term), testing::HasSubstr("mismatch")) << term;
}

TEST(TypedKernel, TheSizesShowOneThatStandsForAnother) {
    EXPECT_EQ(findingsOfProduct("int M, int N, int K", "a[row * K + k] * b[k * N + col]"), "");
    EXPECT_THAT(findingsOfProduct("int M, int N, int K", "a[row * N + k] * b[k * N + col]"),
                testing::HasSubstr("error"));
}

const std::string threadsCell = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
const std::string threadsPixel =
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";

std::string kernelOf(const std::string& parameters, const std::string& body, const std::string& name = "k") {
    return formatted("__global__ void {}({}) {{ {} }}\n", name, parameters, body);
}

Setup typed(const std::string& source) { return withGuessedLaunch({}, compile({.source = source})); }

std::string findingsOf(const std::string& source, const Setup& setup) {
    return PlaygroundRun(joinPlayground(source, writeSetup(setup))).findingsText();
}

TEST(TypedKernel, GetsWhatItGetsWhenPasted) {
    for (const std::string& source :
         {kernelOf("const float* in, float* out, float gain, int n", threadsCell + "if (i < n) out[i] = gain * in[i];"),
          kernelOf("uchar4* image, int pitch, int a, int b",
                   threadsPixel + "if (x < a && y < b) image[y * pitch + x].x = 0;"),
          kernelOf("const int* from, float* v, int n", threadsCell + "if (i < n) v[from[i]] = 1;"),
          kernelOf("float* v",
                   "extern __shared__ float s[]; s[threadIdx.x] = v[threadIdx.x]; v[threadIdx.x] += s[threadIdx.x];"),
          // Only a trial run finds this block.
          kernelOf("float* v", "assert(blockDim.x == 128); v[threadIdx.x] = 1;"),
          kernelOf("float* v, int width, int height", ""),
          // The statement reader does not know this expression, and more than one block would race.
          kernelOf("float2* v", "v[threadIdx.x] = float2{1, 2};"), kernelOf("", "printf(\"%d\", threadIdx.x);")}) {
        kp::Setup pasted = parseSetup(readPaste({.text = source}, compile).setupText).setup;
        pasted.guesses.clear();
        EXPECT_EQ(writeSetup(typed(source)), writeSetup(pasted)) << source;
        EXPECT_EQ(findingsOf(source, pasted), "") << source;
    }
}

TEST(TypedKernel, ShowsAMissingGuardWhereItIgnoresItsSizes) {
    const std::string unguarded = kernelOf("float* v, int w, int h", threadsPixel + "v[y * w + x] *= 2;");
    const kp::Setup setup = typed(unguarded);
    EXPECT_EQ(setup.buffers.at(0).shape, (std::vector<Expr>{"h", "w"}));
    EXPECT_EQ(setup.values, (std::vector<NamedExpr>{{"w", "100"}, {"h", "60"}}));
    EXPECT_THAT(findingsOf(unguarded, setup), testing::HasSubstr("out-of-bounds"));
    const std::string forWholeBlocks = kernelOf("float* v, int w", threadsPixel + "v[y * w + x] *= 2;");
    EXPECT_EQ(findingsOf(forWholeBlocks, typed(forWholeBlocks)), "");
}

TEST(TypedKernel, AnyNumberOfSizesAreUnequal) {
    const std::string parameters = "float* a, float* b, int rowsA, int colsA, int rowsB, int colsB, int count";
    for (const std::string& body : {std::string(), threadsCell + "if (i < count) a[i] = rowsA + colsA + rowsB + colsB;",
                                    threadsPixel + "if (x < colsA && y < rowsA) a[y * colsA + x] = 1; if (x < colsB && "
                                                   "y < rowsB) b[y * colsB + x] = count;"}) {
        const kp::Setup setup = typed(kernelOf(parameters, body));
        std::set<std::int64_t> sizes;
        for (const ValueSpec& argument : std::span(setup.launches.at(0).args).subspan(2))
            sizes.insert(infer::evaluateWhole(argument.expression, setup.values).value());
        EXPECT_EQ(sizes.size(), 5U) << writeSetup(setup);
    }
}

TEST(TypedKernel, SizesThatItComparesAreEqual) {
    const kp::Setup setup = typed(kernelOf("float* a, int sizeA, int sizeB",
                                           threadsCell + "if (sizeA != sizeB) return; if (i < sizeA) a[i] = 1;"));
    EXPECT_EQ(setup.launches.at(0).args.at(1), setup.launches.at(0).args.at(2));
}

TEST(TypedKernel, AnAddedLaunchFollowsItsIndexingAndSharesWhatFits) {
    const std::string source = kernelOf("float* v, int n", threadsCell + "if (i < n) v[i] = i;", "first") +
                               kernelOf("const float* v, float* table, int length",
                                        threadsCell + "if (i < length) table[2 * i + 1] = v[i];", "second") +
                               kernelOf("float* v, int n", threadsCell + "if (i < n) v[3 * i] = 0;", "third");
    const Program program = compile({.source = source});
    kp::Setup setup = withGuessedLaunch({}, program);
    setup.values.at(0).value = "300";
    setup = withGuessedLaunch(withGuessedLaunch(setup, program), program);
    EXPECT_EQ(setup.launches.at(1).args, (std::vector<ValueSpec>{{"v"}, {"table"}, {"n"}}));
    EXPECT_EQ(setup.launches.at(2).args, (std::vector<ValueSpec>{{"v2"}, {"n"}}));
    EXPECT_EQ(setup.buffers.at(0).shape, std::vector<Expr>{"n"});
    EXPECT_EQ(findingsOf(source, setup), "");
}

} // namespace
} // namespace kp
