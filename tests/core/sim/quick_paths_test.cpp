#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

TEST(PlainTexels, AreThoseThatEachLaneAsksFor) {
    const PlaygroundRun run(playground(R"(
__global__ void k(cudaTextureObject_t a, cudaTextureObject_t b, cudaTextureObject_t grid, float* out) {
    const int t = threadIdx.x;
    float2 pair = {-1, -1};
    if (t % 2)
        pair = tex2D<float2>(grid, t % 8 + 0.75f, t / 8 + 0.25f);
    out[t] = pair.x + pair.y;
    out[32 + t] = tex1Dfetch<float>(t == 20 ? b : a, t);
    const float2 clamped = tex2D<float2>(grid, t == 31 ? 8 : 7, t == 30 ? -0.5f : 1);
    out[64 + t] = clamped.x;
})",
                                       R"(buffers.a = { type = "float", shape = 32, init = "i" }
buffers.b = { type = "float", shape = 32, init = "100 + i" }
buffers.cells = { type = "float2", shape = [4, 8], init = { x = "i", y = "1000 * i" } }
buffers.out = { type = "float", shape = 96, expect = "i < 32 ? (i % 2 ? 1001 * i : -2) : i < 64 ? i - 32 + (i == 52) * 100 : i == 94 ? 7 : 15" }
textures.ofA = { buffer = "a" }
textures.ofB = { buffer = "b" }
textures.ofCells = { buffer = "cells", dims = 2 }
launch = [{ kernel = "k", grid = 1, block = 32, args = ["ofA", "ofB", "ofCells", "out"] }])"));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.numbers("out").at(52), 120);
}

TEST(PlainTexels, ThatNothingHasWrittenAreReported) {
    const auto findingsOf = [](const std::string& index) {
        return PlaygroundRun(playground("__global__ void begin(float* a) { a[threadIdx.x] = 1; }\n"
                                        "__global__ void k(cudaTextureObject_t a, float* out) { "
                                        "out[threadIdx.x] = tex1Dfetch<float>(a, " +
                                            index + "); }",
                                        R"(buffers.a = { type = "float", shape = 64 }
buffers.out = { type = "float", shape = 32 }
textures.ofA = { buffer = "a" }
launch = [{ kernel = "begin", grid = 1, block = 32, args = ["a"] },
          { kernel = "k", grid = 1, block = 32, args = ["ofA", "out"] }])"))
            .findingsText();
    };
    EXPECT_THAT(findingsOf("threadIdx.x + 1"), testing::HasSubstr("error uninitialized-read"));
    EXPECT_THAT(findingsOf("threadIdx.x"), testing::Not(testing::HasSubstr("error")));
}

// Without checks, no local array is watched, so each is a candidate for registers.
TEST(Temporaries, StayInMemoryWhereAMoveWouldNotDo) {
    const std::string text = playground(
        R"(
__global__ void k(int* out) {
    const int t = threadIdx.x;
    volatile int passed[2], indexed[4], carried[1];
    alignas(8) volatile int halves[2];
    passed[0] = t;
    passed[1] = passed[0] + 1;
    passed[0] = 7;
    out[t] = passed[0] * passed[1];
    indexed[1] = 5;
    indexed[t % 4] = 9;
    out[32 + t] = indexed[1];
    halves[0] = halves[1] = 1;
    *(volatile long long*)halves = (long long)t << 32;
    out[64 + t] = halves[1];
    carried[0] = 0;
    for (int turn = 0; turn < t; ++turn)
        carried[0] = carried[0] + 2;
    out[96 + t] = carried[0];
})",
        R"(buffers.out = { type = "int", shape = [4, 32], expect = "y == 0 ? 7 * (x + 1) : y == 1 ? (x % 4 == 1 ? 9 : 5) : y == 2 ? x : 2 * x" }
launch = [{ kernel = "k", grid = 1, block = 32, args = ["out"] }])");
    for (const bool checks : {false, true})
        EXPECT_EQ(PlaygroundRun(text, {.checks = checks}).findingsText(), "") << checks;
}

} // namespace
} // namespace kp
