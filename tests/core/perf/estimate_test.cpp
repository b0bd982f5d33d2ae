#include "perf/estimate_words.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <fstream>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sstream>

namespace kp {
namespace {

using testing::Contains;
using testing::HasSubstr;

void askForEstimate(RunRequest& request) { request.purpose = EstimateRequest{}; }

Report estimated(std::string_view source, std::string_view setup, const char* device = "sim:h200") {
    const PlaygroundRun run(playground(source, setup), {.device = device}, askForEstimate);
    EXPECT_EQ(run.findingsText(), "");
    return run.report;
}

/// A kernel with `i`, its thread's number, over two buffers of 2^25 floats.
KernelEstimate ofBody(const std::string& body, const std::string& launch = "grid = 32768, block = 256",
                      const char* device = "sim:h200") {
    const Report report =
        estimated("__global__ void k(const float* in, float* out, int n) {\n"
                  "    __shared__ float tile[1024 * 8]; int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n" +
                      body + "\n}",
                  "buffers.in = { type = 'float', shape = 33554432, init = '1 + i % 7' }\n"
                  "buffers.out = { type = 'float', shape = 33554432, init = 0 }\n"
                  "launch = [{ kernel = 'k', args = ['in', 'out', 500], " +
                      launch + " }]",
                  device);
    return report.estimate.value().launches.at(0).longest;
}

TEST(Estimate, NamesWhatHoldsAKernelBack) {
    const std::tuple<Limit, std::string, std::string> cases[] = {
        {Limit::Memory, "((float4*)out)[i] = ((const float4*)in)[i];", "grid = 32768, block = 256"},
        {Limit::L1Cache, "float s = 0; for (int k = 0; k < n; ++k) s += in[t % 32 * 1024 + k]; out[i] = s;",
         "grid = 32768, block = 256"},
        {Limit::L2Cache, "for (int k = 0; k < n; ++k) out[(i * 32 + k * 4096) % 1048576] = k;",
         "grid = 32768, block = 256"},
        {Limit::SharedMemory,
         "tile[t] = t; float s = 0; __syncthreads(); for (int k = 0; k < n; ++k) s += tile[t % 32 * 32 + k]; out[i] = "
         "s;",
         "grid = 32768, block = 256"},
        {Limit::Atomics, "atomicAdd(out, in[i]);", "grid = 32768, block = 256"},
        {Limit::Floats, "float v = i; for (int k = 0; k < n; ++k) v = v * v + 1; out[i] = v;",
         "grid = 32768, block = 256"},
        {Limit::Doubles, "double v = i; for (int k = 0; k < n; ++k) v = v * v + 1; out[i] = v;",
         "grid = 32768, block = 256"},
        {Limit::SpecialFunctions, "float v = i; for (int k = 0; k < n; ++k) v = __sinf(v); out[i] = v;",
         "grid = 32768, block = 256"},
        {Limit::Divisions, "int s = 0; for (int k = 1; k < n; ++k) s += i / k; out[i] = s;",
         "grid = 32768, block = 256"},
        {Limit::Latency,
         "tile[t] = 0; int at = i; for (int k = 0; k < 8; ++k) at += 2097152 + (in[at] < 0); out[i] = at + tile[n];",
         "grid = 32768, block = 32"},
        {Limit::FewBlocks, "for (int at = i; at < 1048576; at += gridDim.x * blockDim.x) out[at] = in[at];",
         "grid = 2, block = 256"},
        {Limit::BlockStarts, "out[i] = 1;", "grid = 1048576, block = 4"},
        {Limit::Launch, "out[i] = 1;", "grid = 1, block = 32"}};
    for (const auto& [limit, body, launch] : cases) {
        const KernelEstimate kernel = ofBody(body, launch);
        EXPECT_EQ(nameOf(kernel.limit), nameOf(limit)) << body;
        EXPECT_EQ(kernel.line, limit == Limit::BlockStarts || limit == Limit::Launch ? 0 : 3) << body;
        EXPECT_THAT(kernel.nearness, testing::AllOf(testing::Ge(0.5), testing::Le(1))) << body;
    }
}

TEST(Estimate, IsNearTheTimesOfARealCard) {
    std::ifstream table(KERNELPAD_SOURCE_DIR "/tests/benchmarks/estimates/h200.tsv");
    std::map<std::string, int> versions;
    std::string family;
    std::string name;
    std::getline(table, name);
    int compared = 0;
    for (double measured = 0; table >> family >> name >> measured;) {
        const int version = versions[family]++;
        if (family != "convolution" && family != "saxpy" && family != "bins" && family != "iterations")
            continue;
        std::stringstream text;
        text << std::ifstream(KERNELPAD_SOURCE_DIR "/tests/benchmarks/estimates/" + family + ".cu").rdbuf();
        const PlaygroundRun run(text.str(), {.device = "sim:h200"}, [&](RunRequest& request) {
            askForEstimate(request);
            findNamed(request.setup.values, "version")->value = std::to_string(version);
        });
        EXPECT_NEAR(std::log(run.report.estimate.value().milliseconds / measured), 0, std::log(1.6))
            << family << ' ' << name;
        ++compared;
    }
    EXPECT_EQ(compared, 16);
}

TEST(Estimate, MeetsAJobThatIsLeftToTheFirstOrLastBlock) {
    const double usual = ofBody("out[i] = in[i];").milliseconds;
    for (const std::string block : {"0", "gridDim.x - 1"}) {
        const KernelEstimate slowed = ofBody("out[i] = in[i]; if (t == 0 && blockIdx.x == " + block +
                                             ") for (int k = 0; k < 100 * n; ++k) out[i] += in[k * 32];");
        EXPECT_GT(slowed.milliseconds, 10 * usual) << block;
    }
}

TEST(Estimate, KnowsThatAGamingCardIsSlowWithDoubles) {
    const std::string doubles = "double v = i; for (int k = 0; k < n; ++k) v = v * v + 1; out[i] = v;";
    const std::string floats = "float v = i; for (int k = 0; k < n; ++k) v = v * v + 1; out[i] = v;";
    const char* launch = "grid = 4096, block = 256";
    EXPECT_LT(ofBody(doubles, launch).milliseconds, 3 * ofBody(floats, launch).milliseconds);
    EXPECT_GT(ofBody(doubles, launch, "sim:rtx4060").milliseconds,
              30 * ofBody(floats, launch, "sim:rtx4060").milliseconds);
}

TEST(Estimate, AnswersForMoreMemoryAndWorkThanCanBeSimulated) {
    const char* source = R"(__global__ void copy(const float* in, float* out) {
    size_t i = size_t(blockIdx.x) * 4096 + threadIdx.x;
    for (int k = 0; k < 4096; k += 256) out[i + k] = in[i + k];
})";
    const Report report = estimated(source, R"(values.n = 8589934592
buffers.in = { type = "float", shape = "n", init = "i" }
buffers.out = { type = "float", shape = "n", expect = "in[i]" }
launch = [{ kernel = "copy", grid = "n / 4096", block = 256, args = ["in", "out"] }]
loop.count = 1000000)");
    // 64 GiB at a little over 4 TB/s.
    EXPECT_NEAR(report.estimate.value().milliseconds / 1e6, 17, 3);
    EXPECT_NEAR(report.estimate.value().launches.at(0).times, 1e6, 1);
}

TEST(Estimate, ReadsBuffersAsTheyAreFilledThoughItFillsOnlyWhatItTouches) {
    // A zero would end a thread at once.
    const std::string body =
        "if (in[i] == 0) return; float v = i; for (int k = 0; k < n; ++k) v = v * v + 1; out[i] = v;";
    EXPECT_EQ(ofBody(body).work.floatOperations, 2.0 * 500 * 32768 * 256);
}

TEST(Estimate, ForeseesTheEndOfALongLoopOrSaysThatItCannot) {
    const KernelEstimate counted =
        ofBody("float v = i; for (int k = 0; k < n * 4000000; ++k) v = v * v + 1; out[i] = v;", "grid = 1, block = 1");
    EXPECT_FALSE(counted.isLowerBound);
    EXPECT_NEAR(counted.work.floatOperations, 4e9, 4e7);
    EXPECT_TRUE(ofBody("float v = 0; while (v < n) v = __sinf(v); out[i] = v;", "grid = 1, block = 1").isLowerBound);
}

constexpr const char* halving = R"(__global__ void choose(int* turns) { *turns = 20000; }
__global__ void halve(float* u, const int* turns) { for (int k = 0; k < *turns; ++k) u[threadIdx.x] *= 0.9999f; })";
constexpr std::string_view halvingSetup = R"(buffers.u = { type = "float", shape = 32, init = 1 }
buffers.turns = { type = "int", shape = 1, init = 0 }
launch = [{ kernel = "choose", grid = 1, block = 1, args = ["turns"], phase = "before" },
          { kernel = "halve", grid = 1, block = 32, args = ["u", "turns"] }]
)";

TEST(Estimate, RunsTheLaunchesWhoseResultsDecideTheTime) {
    EXPECT_EQ(estimated(halving, halvingSetup).estimate.value().launches.at(1).work.floatOperations, 20000 * 32);
    const Report converged =
        estimated(halving, std::string(halvingSetup) + "loop = { count = 5000, watch = 'u', until = 1e-3 }");
    EXPECT_EQ(converged.loop.iterations, 5);
    const Estimate& estimate = converged.estimate.value();
    EXPECT_EQ(estimate.launches.at(1).times, 5);
    EXPECT_NEAR(5 * estimate.iterationMilliseconds.value(), estimate.milliseconds, 0.01);
}

TEST(Estimate, BesideARunLeavesItsResultsAndFindingsAsTheyAre) {
    const std::string file = playground(R"(__device__ int calls;
__global__ void count(int* cells, int* seen) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int* own = (int*)malloc(4);
    *own = cells[i] += i;
    atomicMax(seen, atomicAdd(&calls, 1));
    if (i == 3000) printf("%d\n", *own);
    free(own);
})",
                                        R"(buffers.cells = { type = "int", shape = 4096, init = 1, expect = "1 + i" }
buffers.seen = { type = "int", shape = 1, init = 0, expect = 4095 }
launch = [{ kernel = "count", grid = 32, block = 128, args = ["cells", "seen"] }])");
    const PlaygroundRun run(file, {}, [](RunRequest& request) { request.estimates = true; });
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "3001\n");
    EXPECT_EQ(run.report.estimate.value().launches.at(0).times, 1);
    EXPECT_FALSE(PlaygroundRun(file).report.estimate);
}

TEST(Estimate, CountsTheLaunchesOfAHostFunction) {
    const Report report = estimated("__global__ void twice(float* a) { a[blockIdx.x * 256 + threadIdx.x] *= 2; }\n"
                                    "void solve(float* a) { for (int k = 0; k < 3; ++k) twice<<<64, 256>>>(a); }",
                                    "buffers.a = { type = 'float', shape = 16384, init = 1 }\n"
                                    "launch = [{ function = 'solve', args = ['a'] }]");
    const std::vector<LaunchWords> launches = describeEstimatedLaunches(report, {});
    ASSERT_EQ(launches.size(), 1);
    EXPECT_THAT(launches.front().time, HasSubstr("(3 × "));
}

TEST(Estimate, OfAFaultyKernelIsItsFault) {
    const PlaygroundRun run(
        playground("__global__ void k(int* a) { a[threadIdx.x] = 1; }", R"(buffers.a = { type = "int", shape = 8 }
launch = [{ kernel = "k", grid = 1, block = 32, args = ["a"] }])"),
        {}, askForEstimate);
    EXPECT_EQ(run.report.findings.at(0).kind, FindingKind::OutOfBounds);
    EXPECT_TRUE(run.report.estimate.value().isLowerBound);
}

TEST(Estimate, CommandLabelsItselfAndNamesTheLine) {
    const ScratchFolder folder;
    const std::string file = " '" KERNELPAD_SOURCE_DIR "/tests/benchmarks/estimates/particles.cu' --device sim:";
    const KpadResult text = runKpad(folder, "estimate" + file + "l4");
    EXPECT_EQ(text.status, 0);
    EXPECT_THAT(text.output,
                testing::AllOf(HasSubstr("Estimate for the L4: about"), HasSubstr("Look at line 6"),
                               HasSubstr("times the sectors"), HasSubstr("This is an estimate"), HasSubstr("derived")));
    const nlohmann::json estimate =
        nlohmann::json::parse(runKpad(folder, "estimate --json --set version=1" + file + "h200").output)["estimate"];
    EXPECT_EQ(estimate["launches"][0]["kernel"], "drift");
    EXPECT_EQ(estimate["launches"][0]["limited_by"], "memory");
    EXPECT_EQ(estimate["launches"][0]["ms"], estimate["ms"]);
}

TEST(Estimate, IsWhatAProgramsEventsMeasure) {
    const PlaygroundRun run(playground(R"(#include <cstdio>
__global__ void twice(float* x) { x[blockIdx.x * 256 + threadIdx.x] *= 2; }
template <class Work> float timeOf(Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start), work(), cudaEventRecord(stop), cudaEventSynchronize(stop);
    float ms;
    cudaEventElapsedTime(&ms, start, stop);
    return ms;
}
int main() {
    const int n = 1 << 22, half = 2 * n;
    float *x, *pinned, *pageable = (float*)calloc(n, 4);
    cudaMalloc(&x, 4 * n), cudaMallocHost(&pinned, 4 * n), memset(pinned, 0, 4 * n);
    cudaStream_t in, out;
    cudaStreamCreate(&in), cudaStreamCreate(&out);
    auto bothWays = [&](cudaStream_t back) {
        cudaMemcpyAsync(x, pinned, half, cudaMemcpyHostToDevice, in);
        cudaMemcpyAsync(pinned + n / 2, x + n / 2, half, cudaMemcpyDeviceToHost, back);
    };
    printf("%g ", timeOf([&] { cudaMemcpy(x, pageable, 4 * n, cudaMemcpyHostToDevice); }));
    printf("%g ", timeOf([&] { bothWays(in); }));
    printf("%g ", timeOf([&] { bothWays(out); }));
    printf("%g ", timeOf([&] { twice<<<n / 256, 256>>>(x); }));
    printf("%g ", timeOf([&] { for (int turn = 0; turn < 10; ++turn) twice<<<n / 256, 256>>>(x); }));
})",
                                       "program = true"),
                            {.device = "sim:h200"});
    ASSERT_EQ(run.findingsText(), "");
    double pageable = 0;
    double inTurn = 0;
    double atOnce = 0;
    double once = 0;
    double tenTimes = 0;
    std::istringstream(run.report.output) >> pageable >> inTurn >> atOnce >> once >> tenTimes;
    EXPECT_NEAR(16.8 / inTurn, 50, 10) << "GB/s";
    EXPECT_GT(pageable, 3 * inTurn);
    EXPECT_NEAR(inTurn / atOnce, 2, 0.01);
    EXPECT_NEAR(once, 0.013, 0.005);
    EXPECT_NEAR(tenTimes / once, 10, 0.01);
    EXPECT_THAT(run.report.notes, Contains(HasSubstr("the time that the H200 would take")));
}

TEST(EstimateWords, AskForMoreOccupancyOnlyWhereThereIsRoomForIt) {
    const auto reasonAt = [](double occupancy) {
        const LaunchEstimate launch{
            .times = 1, .milliseconds = 1, .longest = {.limit = Limit::Latency, .occupancy = occupancy}};
        Report report;
        report.launches.emplace_back().kernel = "k";
        report.estimate = Estimate{.device = "sim:h100", .launches = {launch}};
        return describeEstimatedLaunches(report, {}).at(0).reason;
    };
    EXPECT_NE(reasonAt(0.5).find("occupancy"), std::string::npos);
    EXPECT_EQ(reasonAt(1).find("occupancy"), std::string::npos);
}

} // namespace
} // namespace kp
