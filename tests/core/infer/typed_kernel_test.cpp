// The defaults of a kernel that was typed must let an `expect` tell a right product from a wrong one.
#include "compile/compile.h"
#include "formats/playground_file.h"
#include "infer/typed_kernel.h"
#include "platform/format.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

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
    Setup setup = setupForTypedKernel(compile({.source = whole}));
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

} // namespace
} // namespace kp
