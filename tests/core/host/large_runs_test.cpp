#include "support/kpad_process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

/// The runs would take days as they are written, so no machine is fast enough to change what the tests see.
class LargeRuns : public testing::Test {
protected:
    Json run(const std::string& flags, int status) const {
        const KpadResult result = runKpad(folder, "run large.cu --device sim --json " + flags);
        EXPECT_EQ(result.status, status) << result.output;
        return Json::parse(result.output);
    }

    ScratchFolder folder;
};

TEST_F(LargeRuns, APlaygroundsLoopIsProjectedAndShortened) {
    folder.write("large.cu", R"(__global__ void count(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
//| format = 1
//| values = { n = 4096, steps = 2000000000 }
//| buffers.a = { type = "int", shape = "n", init = 0, expect = "steps" }
//| launch = [{ kernel = "count", grid = "n / 64", block = 64, args = ["a"] }]
//| loop.count = "steps"
)");
    const Json finding = run("--timeout 200", 1)["findings"][0];
    EXPECT_EQ(finding["kind"], "timeout");
    EXPECT_GT(finding["projected_seconds"], 400);
    EXPECT_THAT(finding["fix"]["label"].get<std::string>(), HasSubstr("Lower steps to "));

    const Json smaller = run("--timeout 8 --shrink", 0);
    EXPECT_EQ(smaller["repairs"][0]["line"], 3);
    EXPECT_EQ(smaller["repairs"].back()["after"], smaller["iterations"].dump());
}

TEST_F(LargeRuns, AProgramIsShrunkInItsHeaderAndItsSourceAndNoFileChanges) {
    const std::string header = "const size_t count = 1ULL << 40;\n";
    const std::string source = R"(#include <cstdio>
#include "sizes.h"
__global__ void add(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
int main() {
    int *a, last, repeats = 2000000000;
    if (cudaMalloc(&a, count * sizeof(int)) != cudaSuccess)
        return 1;
    cudaMemset(a, 0, 4096);
    for (int turn = 0; turn < repeats; ++turn)
        add<<<4, 256>>>(a);
    cudaMemcpy(&last, a + 1023, sizeof last, cudaMemcpyDeviceToHost);
    puts(last == repeats ? "right" : "wrong");
}
)";
    folder.write("sizes.h", header);
    folder.write("large.cu", source);
    const Json json = run("--timeout 12 --shrink", 0);
    EXPECT_EQ(json["output"], "right\n");
    EXPECT_EQ(json["repairs"][0]["file"], "sizes.h");
    EXPECT_EQ(json["repairs"][0]["before"], "1ULL << 40");
    EXPECT_EQ(json["repairs"][1]["line"], 5);
    EXPECT_THAT(json["notes"][1].get<std::string>(), HasSubstr("of 2,000,000,000 times"));
    EXPECT_EQ(folder.read("sizes.h"), header);
    EXPECT_EQ(folder.read("large.cu"), source);
}

TEST_F(LargeRuns, SlowHostCodeIsFoundAndEarlierErrorsAreKept) {
    folder.write("large.cu", R"(__global__ void nothing() {}
int table[64];
int main() {
    const int n = 1000000;
    nothing<<<1, n / 100>>>();
    for (int i = 0; i < 1000000000; ++i)
        for (int j = 0; j < 1000000000; ++j)
            table[(i ^ j) % 64] ^= j;
    return table[0] == 12345;
}
)");
    const Json findings = run("--timeout 200", 1)["findings"];
    EXPECT_EQ(findings[0]["kind"], "launch-config");
    EXPECT_EQ(findings[1]["kind"], "timeout");
    EXPECT_GT(findings[1]["projected_seconds"], 1e8);
    EXPECT_EQ(findings[1]["fix"]["edits"].size(), 2);
}

} // namespace
} // namespace kp
