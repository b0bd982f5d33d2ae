#include "support/playground_run.h"

#include <gmock/gmock.h>

// The checks that a GPU makes once for several accesses must find what a check of each would.
namespace kp {
namespace {

class LoopChecks : public OnTarget {
protected:
    static PlaygroundRun run(const std::string& body, int n) {
        return PlaygroundRun(
            playground(
                "__global__ void k(const float* a, float* out, int n, int width) {\n"
                "    __shared__ float tile[32]; int t = threadIdx.x; float sum = tile[t] = 0; __syncthreads();\n" +
                    body + "\n    out[t] = sum;\n}",
                "buffers.a = { type = 'float', shape = 512, init = 1 }\n"
                "buffers.out = { type = 'float', shape = 32 }\n"
                "launch = [{ kernel = 'k', grid = 1, block = 32, args = ['a', 'out', " +
                    std::to_string(n) + ", 32] }]"),
            GetParam());
    }
};

TEST_P(LoopChecks, AColumnIsCheckedToItsLastStep) {
    for (const std::string index : {"k * width + t", "(15 - k) * width + t"}) {
        const std::string body = "for (int k = 0; k < n; ++k) sum += a[" + index + "];";
        const PlaygroundRun fits = run(body, 16);
        EXPECT_EQ(fits.findingsText(), "");
        EXPECT_EQ(fits.numbers("out").at(31), 16);
    }
    // The first step outside is each of the four that the compiler puts in a row.
    for (int start = 0; start < 4; ++start) {
        const Report report =
            run("for (int k = 0; k < n; ++k) sum += a[k * width + t + " + std::to_string(32 * start) + "];", 20).report;
        ASSERT_EQ(report.findings.size(), 1);
        EXPECT_EQ(report.findings[0].index, 512);
        EXPECT_EQ(report.findings[0].line, 3);
    }
}

TEST_P(LoopChecks, AnAddressThatALoopKeepsIsCheckedOnlyIfTheLoopRuns) {
    const std::string body =
        "for (int k = 0; k < n; ++k) { tile[t + 1] = a[k]; __syncthreads(); sum += tile[t]; __syncthreads(); }";
    EXPECT_EQ(run(body, 0).findingsText(), "");
    for (const int turns : {1, 8}) {
        const Report report = run(body, turns).report;
        ASSERT_EQ(report.findings.size(), 1);
        EXPECT_EQ(report.findings[0].buffer, "tile");
        EXPECT_EQ(report.findings[0].index, 32);
    }
}

INSTANTIATE_TEST_SUITE_P(Devices, LoopChecks,
                         testing::Values(Target{.label = "sim"}, Target{.label = "gpu", .device = "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
