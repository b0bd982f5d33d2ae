// What passes an `expect` that has no tolerance of its own, and what does not.
#include "platform/format.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::HasSubstr;

/// Each family has one source, whose last parameter chooses the right code or a mistake.
constexpr std::string_view maps = R"(
#define CELL int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return
struct Pair { short id; float weight; };
__global__ void relu(const float* in, float* out, int n, int mistake) {
    CELL;
    if (!mistake || in[i] > 0) out[i] = fmaxf(in[i], 0);
}
__global__ void tag(const float* in, Pair* out, int n, int mistake) {
    CELL;
    out[i].id = i;
    if (!mistake || i != 7) out[i].weight = 0;
}
__global__ void scale(const float* in, float* out, int n, int mistake) {
    CELL;
    out[i] = mistake == 1 ? 0 : expf(in[i]) * (mistake == 2 ? 1.001e-9f : 1e-9f);
}
__global__ void root(const double* in, double* out, int n, int mistake) {
    CELL;
    out[i] = mistake ? sqrtf(in[i]) : 1 / rsqrt(in[i]);
}
__global__ void widen(const float* in, double* out, int n, int mistake) {
    CELL;
    out[i] = in[i] * in[i] * (mistake ? 1.001f : 1);
}
__global__ void total(const float* in, float* out, int n, int mistake) {
    CELL;
    if (!mistake || blockIdx.x != 3) atomicAdd(out, in[i]);
}
__global__ void cancel(const float* in, float* out, int n, int mistake) {
    CELL;
    out[i] = __fmul_rn(in[i], in[i]) - (mistake ? 1000010.f : 1000000.f);
}
__global__ void scan(const float* in, float* out, int n, int mistake) {
    CELL;
    float sum = 0;
    for (int k = mistake && i == 0; k <= i; ++k) sum += in[k];
    out[i] = sum;
})";

constexpr std::string_view halves = R"(#include <cuda_fp16.h>
__global__ void poly(const __half* in, __half* out, int n, int mistake) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * in[i] + in[i] * (__half)(mistake ? 1.02f : 1.f);
})";

class Expect : public OnTarget {
protected:
    /// `in` and `out` are the buffers' keys. `out` has a cell for each of `in`, unless it says otherwise.
    static std::string findingsOf(std::string_view kernel, int n, std::string_view in, std::string_view out,
                                  int mistake) {
        const std::string setup =
            formatted(R"(values = {{ n = {} }}
buffers.in = {{ shape = "n", {} }}
buffers.out = {{ {}{} }}
launch = [{{ kernel = "{}", grid = "(n + 255) / 256", block = 256, args = ["in", "out", "n", {}] }}])",
                      n, in, out.find("shape") == out.npos ? "shape = \"n\", " : "", out, kernel, mistake);
        return PlaygroundRun(playground(kernel == "poly" ? halves : maps, setup), GetParam()).findingsText();
    }

    static void expectOnlyTheMistakeFails(std::string_view kernel, int n, std::string_view in, std::string_view out,
                                          const std::string& words = "error mismatch") {
        EXPECT_EQ(findingsOf(kernel, n, in, out, 0), "") << kernel << ": " << out;
        EXPECT_THAT(findingsOf(kernel, n, in, out, 1), HasSubstr(words)) << kernel << ": " << out;
    }

    static constexpr const char* signedFloats = R"(type = "float", init = "random() - 0.5")";
    static constexpr const char* floats = R"x(type = "float", init = "random()")x";
};

TEST_P(Expect, ACellThatWasNeverWrittenIsNoZero) {
    expectOnlyTheMistakeFails("relu", 1000, signedFloats, R"x(type = "float", expect = "max(in[i], 0.0)")x",
                              "was never written, but 0 is expected");
    EXPECT_EQ(findingsOf("relu", 1000, signedFloats, R"x(type = "float", init = 0, expect = "max(in[i], 0.0)")x", 1),
              "");
}

TEST_P(Expect, NorIsAFieldThatWasNeverWritten) {
    expectOnlyTheMistakeFails("tag", 20, floats, R"(type = "Pair", expect = { id = "i", weight = 0 })",
                              "out[7].weight was never written");
}

TEST_P(Expect, SmallValuesAreJudgedByTheirOwnSize) {
    constexpr const char* out = R"(type = "float", expect = "exp(in[i]) * 1e-9")";
    expectOnlyTheMistakeFails("scale", 20000, floats, out);
    EXPECT_THAT(findingsOf("scale", 1000, floats, out, 2), HasSubstr("mismatch"));
    EXPECT_EQ(findingsOf("scale", 1000, floats, formatted("{}, tolerance = 1e-5", out), 1), "");
}

TEST_P(Expect, TheToleranceFitsTheType) {
    expectOnlyTheMistakeFails("root", 1000, R"x(type = "double", init = "1 + random()")x",
                              R"x(type = "double", expect = "sqrt(in[i])")x");
    expectOnlyTheMistakeFails("widen", 1000, floats, R"(type = "double", expect = "in[i] * in[i]")");
    expectOnlyTheMistakeFails("poly", 1000, R"(type = "__half", init = "4 * random() - 2")",
                              R"(type = "__half", expect = "in[i] * in[i] + in[i]")");
}

TEST_P(Expect, ASumMayBeAddedInAnyOrderButNotLoseABlock) {
    constexpr const char* out = R"x(type = "float", shape = 1, init = 0, expect = "sum(k, n, in[k])")x";
    expectOnlyTheMistakeFails("total", 500000, floats, out);
    // These terms cancel, so the total says nothing of how much was rounded on the way.
    expectOnlyTheMistakeFails("total", 100000, R"x(type = "float", init = "sin(2 * M_PI * i / n)")x", out);
}

TEST_P(Expect, LargeValuesExcuseOnlyTheCellsThatTheyCancelIn) {
    expectOnlyTheMistakeFails("cancel", 1000, R"x(type = "float", init = "999.5 + random()")x",
                              R"(type = "float", expect = "in[i] * in[i] - 1000000")");
    expectOnlyTheMistakeFails("scan", 600, R"(type = "float", init = "i == 0 ? 0.01 : 1000.5")",
                              R"x(type = "float", expect = "sum(k, i + 1, in[k])")x", "out[0] is 0");
}

INSTANTIATE_TEST_SUITE_P(, Expect, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
