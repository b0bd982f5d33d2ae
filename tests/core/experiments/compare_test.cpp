#include "inspect/difference.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <cmath>
#include <cstring>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T> BufferReader readerOf(const char* type, const std::vector<T>& cells) {
    return {
        {"a", *builtinType(type), {std::ssize(cells)}, std::ssize(cells)},
        [cells](std::int64_t first, std::span<std::byte> out) { std::memcpy(out.data(), &cells[first], out.size()); }};
}

template <class T>
BufferDifference differenceOf(const char* type, const std::vector<T>& a, const std::vector<T>& b,
                              std::optional<double> tolerance = {}) {
    return compareBuffers(readerOf(type, a), readerOf(type, b), tolerance).value();
}

TEST(Difference, NanEqualsNanAndNothingElse) {
    const BufferDifference found = differenceOf<float>("float", {NAN, 1, 2}, {-NAN, NAN, INFINITY}, 1e9);
    EXPECT_EQ(found.cellsBeyondTolerance, 2);
    EXPECT_THAT(found.first->values, ElementsAre("1", "nan"));
    EXPECT_FALSE(found.largestUlps);
}

TEST(Difference, CountsUlpsAcrossZero) {
    const BufferDifference found = differenceOf<float>("float", {0x1p-149F}, {-0x1p-148F});
    EXPECT_EQ(found.largestUlps, 3);
    EXPECT_EQ(found.cellsBeyondTolerance, 0);
}

TEST(Difference, TellsLargeIntegersApart) {
    const BufferDifference found = differenceOf<std::int64_t>("long long", {INT64_MAX}, {INT64_MAX - 1});
    EXPECT_EQ(found.largest, 1);
    EXPECT_EQ(found.cellsBeyondTolerance, 1);
}

TEST(Difference, ReachesTheLastPieceAndCanBeStopped) {
    const std::vector<double> zeros(600'000);
    std::vector<double> other = zeros;
    other.back() = 1;
    EXPECT_EQ(differenceOf("double", zeros, other).first->index, 599'999);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_FALSE(compareBuffers(readerOf("double", zeros), readerOf("double", other), {}, stop.get_token()));
}

class Compare : public testing::Test {
protected:
    Compare() {
        folder.write("a.cu", R"(struct Node { int value; Node* next; };
__global__ void mark(float* out, Node* nodes, float step, int say) {
    int i = threadIdx.x, old = __CUDA_ARCH__ < 800;
    out[i] = 1 + (old && i >= 5 ? step : 0);
    nodes[i] = {i, nodes + old};
    printf("%d %d\n", old ? 7 - i : i, say * old);
}
//| format = 1
//| values = { step = 0, say = 0, threads = 8, allowed = 1e-5 }
//| buffers.out = { type = "float", shape = [3, 4], tolerance = "allowed" }
//| buffers.nodes = { type = "Node", shape = 9 }
//| launch = [{ kernel = "mark", grid = 1, block = "threads", args = ["out", "nodes", "step", "say"] }]
)");
    }

    KpadResult compare(const std::string& flags, int status) {
        KpadResult result = runKpad(folder, "compare a.cu " + flags);
        EXPECT_EQ(result.status, status) << result.output << result.diagnostics;
        return result;
    }

    ScratchFolder folder;
};

TEST_F(Compare, PointersAndTheOrderOfLinesDoNotCount) {
    EXPECT_EQ(compare("--device sim:t4", 0).output,
              "out: identical\nnodes: identical\nPrinted lines: identical\nIterations: 1 on both\n");
}

TEST_F(Compare, ToleranceDecidesTheStatus) {
    EXPECT_THAT(compare("--device sim:t4 --set step=FLT_EPSILON", 0).output,
                HasSubstr("3 of 12 cells differ, within tolerance\n"
                          "  largest difference 1.19e-07 (1 ulp); the first is at out[1][1]"));
    compare("--device sim:t4 --set step=0.5 --set allowed=0.5", 0);
    const auto json = nlohmann::json::parse(compare("--device sim:t4 --set step=0.5 --json", 1).output);
    EXPECT_EQ(json["buffers"][0], nlohmann::json::parse(R"({"name": "out", "cells": 12, "differing": 3,
        "beyond_tolerance": 3, "first": {"index": 5, "field": "", "values": ["1", "1.5"]}, "largest": 0.5,
        "largest_ulps": 4194304})"));
    EXPECT_EQ(json["runs"][1]["device"]["id"], "sim:t4");
}

TEST_F(Compare, OtherLinesAndErrorsFail) {
    EXPECT_THAT(compare("--device sim:t4 --set say=1", 1).output, HasSubstr("Printed lines: differ"));
    EXPECT_THAT(compare("--device sim:t4 --set threads=32", 1).diagnostics, HasSubstr("[out-of-bounds]"));
    EXPECT_THAT(compare("--device sim:t4 --set threads=2048", 1).diagnostics, HasSubstr("Nothing was compared"));
}

TEST_F(Compare, AMissingGpuIsReportedAsByRun) {
    EXPECT_EQ(compare("--device gpu:99", 3).diagnostics, runKpad(folder, "run a.cu --device gpu:99").diagnostics);
}

TEST_F(Compare, TheGpuAndTheSimulatorRunOneProgram) {
    if (const std::string why = whyMissing({.device = "gpu"}); !why.empty())
        GTEST_SKIP() << why;
    EXPECT_THAT(compare("--set step=0.5 --set say=1", 0).diagnostics, HasSubstr("give identical results"));
}

} // namespace
} // namespace kp
