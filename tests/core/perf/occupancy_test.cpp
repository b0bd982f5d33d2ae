#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/playground_file.h"
#include "gpu/gpu.h"
#include "gpu/loaded_program.h"
#include "perf/occupancy.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "run/devices.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"
#include "syntax/text.h"

#include <nlohmann/json.hpp>
#include <sstream>

// A line of tests/recordings/occupancy.txt has a kernel's registers, static shared bytes and barriers, the dynamic
// shared bytes, and the driver's answers for blocks of 1 to 32 warps. To record them anew, run AgreesWithTheDriver on a
// GPU of compute capability 9.0 with KERNELPAD_RECORD set to a path.
namespace kp {
namespace {

/// Keeps more sums than any of the limits below has registers for.
constexpr const char* hungryKernel = R"(
template <int Registers> __global__ void __maxnreg__(Registers) hungry(float* data, int n) {
    float sums[250] = {};
    for (int turn = 0; turn < n; ++turn) {
#pragma unroll
        for (int k = 0; k < 250; ++k)
            sums[k] = sums[k] * data[turn] + k;
    }
#pragma unroll
    for (int k = 0; k < 250; ++k)
        data[k] = sums[k];
})";

constexpr const char* otherKernels = R"(
template <int Last> __global__ void barriers() { asm volatile("bar.sync %0;" ::"n"(Last)); }
template <int Bytes> __global__ void declares(char* out) {
    __shared__ char tile[Bytes];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[*out];
}
__global__ void __launch_bounds__(200) bounded(int* out) { *out = 1; }
)";

/// The samples, and kernels that run into each of the limits.
std::vector<CompileRequest> trialsFor(const DeviceInfo& gpu) {
    std::vector<CompileRequest> requests{
        {.source = std::string(hungryKernel) + otherKernels,
         .instances = {"hungry<33>", "hungry<41>", "hungry<72>", "hungry<100>", "hungry<168>", "hungry<255>",
                       "barriers<1>", "barriers<2>", "barriers<6>", "barriers<15>", "declares<6273>",
                       "declares<49152>"},
         .computeCapability = gpu.computeCapability,
         .forGpu = true}};
    for (const Resource& sample : resourcesUnder("samples/")) {
        if (const PlaygroundText text = splitPlayground(sample.text); text.setup)
            requests.push_back(compileRequestFor(text.sourceInPlace, parseSetup(*text.setup).setup, gpu, {}));
    }
    std::erase_if(requests, [](const CompileRequest& request) { return request.withHost; });
    return requests;
}

TEST(Occupancy, AgreesWithTheDriver) {
    if (const std::string why = whyMissing({.device = "gpu"}); !why.empty())
        GTEST_SKIP() << why;
    const DeviceInfo info = chooseDevice("gpu");
    std::set<std::string> lines;
    for (const CompileRequest& request : trialsFor(info)) {
        const Program program = compile(request);
        ASSERT_TRUE(program.compiled) << program.findings.front().message;
        const std::unique_ptr<Device> withContext = openGpu(info, program, false);
        const gpu::LoadedProgram loaded(program, info, false);
        for (const Kernel& kernel : program.kernels) {
            const std::int64_t room = info.sharedBytesPerBlockOptIn - kernel.staticSharedBytes;
            for (const std::int64_t dynamic : std::array<std::int64_t, 5>{0, 8'321, 45'700, room, room + 1}) {
                std::string line =
                    formatted("{} {} {} {} :", kernel.registers, kernel.staticSharedBytes, kernel.barriers, dynamic);
                for (int threads = 1; threads <= info.maxThreadsPerBlock; ++threads) {
                    int blocks = -1;
                    ASSERT_EQ(
                        gpu::driver().occupancyMaxActiveBlocks(&blocks, loaded.function(kernel), threads, dynamic),
                        gpu::success);
                    ASSERT_EQ(occupancyOf(kernel, threads, dynamic, info).blocks, blocks)
                        << kernel.name << ", " << threads << " threads, " << line;
                    line += threads % warpSize == 0 ? formatted(" {}", blocks) : "";
                }
                if (dynamic == 0 || !request.instances.empty())
                    lines.insert(line + '\n');
            }
        }
    }
    if (const std::string path = environmentVariable("KERNELPAD_RECORD"); !path.empty()) {
        std::string text =
            formatted("# What an {} answered; tests/core/perf/occupancy_test.cpp explains.\n", info.name);
        for (const std::string& line : lines)
            text += line;
        writeFileAtomically(path, text);
    }
}

TEST(Occupancy, AgreesWithTheRecordingOfTheDriver) {
    const std::string recording = readFile(KERNELPAD_SOURCE_DIR "/tests/recordings/occupancy.txt", 1 << 20);
    const std::vector<std::string_view> lines = splitLines(recording);
    ASSERT_GT(lines.size(), 50);
    for (const std::string_view line : std::span(lines).subspan(1)) {
        std::istringstream numbers{std::string(line)};
        Kernel kernel;
        std::int64_t dynamic = 0;
        char colon = 0;
        numbers >> kernel.registers >> kernel.staticSharedBytes >> kernel.barriers >> dynamic >> colon;
        for (const Occupancy& point : occupancyCurve(kernel, dynamic, *findSimulatorProfile("sim:h100"))) {
            std::int64_t blocks = -1;
            numbers >> blocks;
            ASSERT_EQ(point.blocks, blocks) << point.threadsPerBlock << " threads, " << line;
        }
    }
}

TEST(Occupancy, NamesWhatLimitsItOnEachArchitecture) {
    const auto on = [](const char* profile, const Kernel& kernel, int threads, int dynamic = 0) {
        return describeOccupancy(occupancyOf(kernel, threads, dynamic, *findSimulatorProfile(profile)));
    };
    EXPECT_EQ(on("sim:h100", {.registers = 32}, 256), "100%: 64 of 64 warps in 8 blocks");
    EXPECT_EQ(on("sim:h100", {.registers = 33}, 256), "75%: 48 of 64 warps in 6 blocks, limited by registers");
    EXPECT_EQ(on("sim:t4", {.registers = 8}, 768), "75%: 24 of 32 warps in 1 block, limited by the block's size");
    EXPECT_EQ(on("sim:gt755m", {.registers = 8}, 32),
              "25%: 16 of 64 warps in 16 blocks, limited by the number of blocks");
    // 4,200 bytes take 4,352 there.
    EXPECT_EQ(on("sim:gtx970", {}, 32, 4200), "34%: 22 of 64 warps in 22 blocks, limited by shared memory");
    EXPECT_EQ(on("sim:rtx5090", {.barriers = 3}, 64), "33%: 16 of 48 warps in 8 blocks, limited by barriers");
}

TEST(Occupancy, KpadReportsItWithTheSpills) {
    const ScratchFolder folder;
    folder.write("hungry.cu", playground(hungryKernel, R"(buffers.data = { type = "float", shape = 250, init = "1" }
launch = [{ kernel = "hungry<64>", grid = 1, block = 128, args = ["data", 1] }])"));
    const auto json = nlohmann::json::parse(runKpad(folder, "check hungry.cu --device sim --json").output);
    EXPECT_GT(json["kernels"][0]["spilled"], 0);
    EXPECT_EQ(json["occupancy"][0], nlohmann::json::parse(R"(
        {"fraction": 0.5, "blocks": 8, "warps": 32, "max_warps": 64, "limited_by": ["registers"]})"));
}

TEST(Occupancy, AProgramCanAskForIt) {
    const PlaygroundRun run(playground(R"(
struct Pair { double a, b; };
template <int Floats> __global__ void tiled(float* out, Pair pair) {
    __shared__ float tile[Floats];
    tile[threadIdx.x] = pair.a;
    __syncthreads();
    *out = tile[blockIdx.x];
}
__global__ void __launch_bounds__(256) bounded(int* out) { *out = 1; }
int main() {
    int blocks, cast, grid, block;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled<10000>, 64, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&cast, (const void*)tiled<5000>, 64, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%d %d %d %d %d\n", blocks, cast, grid, block, device.memoryBusWidth);
    int* out;
    cudaMalloc(&out, 4);
    bounded<<<1, 1>>>(out);
})",
                                       "program = true"));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "5 11 1056 256 5120\n");
    EXPECT_EQ(run.report.launches.size(), 1);
}

} // namespace
} // namespace kp
