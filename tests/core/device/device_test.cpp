// What a whole program's runtime asks of a device: copies, the heap, cooperative launches, repeats and long launches.
#include "perf/occupancy.h"
#include "support/device_bench.h"

#include <gmock/gmock.h>
#include <numeric>

namespace kp {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kernels = R"(#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void twice(int* to, const int* from) { to[I] = 2 * from[I]; }
__global__ void bump(int* a) { a[I] += 1; }
__global__ void sumOf(int* to, const int* from) { to[I] = 0; to[I] += from[I]; }
__global__ void bytes(char* to, const char* from) { to[I] = from[I]; }
__global__ void rows(char** rows) { rows[blockIdx.x][threadIdx.x] += 1; }
__global__ void take(int* got, size_t bytes) { void* p = malloc(bytes); *got = p != nullptr; free(p); }
__global__ void tick(long long* to) { *to = clock64(); }
__global__ void say() { printf("once\n"); }
__constant__ int factor;
__global__ void scale(int* to) { to[I] = factor; }
__global__ void fetch(int* to, cudaTextureObject_t from) { to[I] = tex1Dfetch<int>(from, I); }
__global__ void late(int* to, const int* unset, int* cell) {
    to[I] = unset[I];
    if (blockIdx.x == gridDim.x - 1) *cell = threadIdx.x;
}
__global__ void endless(volatile int* a) { a[0] = threadIdx.x; __syncthreads(); while (a[1] == 0) {} }
__global__ void flag(int* cell) { *cell = blockIdx.x == gridDim.x - 1; }
)";

std::vector<int> countUp(int count, int first = 0) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

class OnDevice : public OnTarget {};

TEST_P(OnDevice, FillsAndCopiesParts) {
    DeviceBench bench(kernels, GetParam());
    constexpr int count = 1 << 20;
    const Address a = bench.upload(countUp(count));
    const Address b = bench.allocate<int>(count);
    bench.device->fill(a + 4, std::byte{0xFF}, 4 * (count - 2));
    bench.device->copy(b, a, 4 * count);
    std::vector<int> expected(count, -1);
    expected.front() = 0;
    expected.back() = count - 1;
    EXPECT_TRUE(bench.download<int>(b, count) == expected);
}

TEST_P(OnDevice, EachRunHasAHeapOfItsOwn) {
    for (const bool grows : {false, true, false}) {
        DeviceBench bench(kernels, GetParam());
        const Address got = bench.allocate<int>(1);
        ASSERT_TRUE(!grows || bench.device->setHeapBytes(64 << 20));
        bench.run(bench.launchOf("take", 1, 1, got, std::size_t{20} << 20));
        EXPECT_THAT(bench.download<int>(got, 1), ElementsAre(grows ? 1 : 0));
    }
}

TEST_P(OnDevice, TheHeapCanGrowBeforeItIsUsed) {
    DeviceBench bench(kernels, GetParam());
    const Address got = bench.allocate<int>(1);
    ASSERT_TRUE(bench.device->setHeapBytes(64 << 20));
    EXPECT_EQ(bench.run(bench.launchOf("take", 1, 1, got, std::size_t{20} << 20)), "");
    EXPECT_THAT(bench.download<int>(got, 1), ElementsAre(1));
    EXPECT_FALSE(bench.device->setHeapBytes(512 << 20));
    bench.run(bench.launchOf("take", 1, 1, got, std::size_t{400} << 20));
    EXPECT_THAT(bench.download<int>(got, 1), ElementsAre(0));
}

TEST_P(OnDevice, ThousandsOfAllocationsAreUpdatedInPlace) {
    DeviceBench bench(kernels, GetParam());
    std::vector<Address> rows(20000);
    for (Address& row : rows)
        bench.device->fill(row = bench.allocate<char>(32), std::byte{4}, 32);
    EXPECT_EQ(bench.run(bench.launchOf("rows", std::ssize(rows), 32, bench.upload(rows))), "");
    EXPECT_THAT(bench.download<char>(rows.front(), 32), Each(5));
    EXPECT_THAT(bench.download<char>(rows.back(), 32), Each(5));
    for (const Address row : rows)
        bench.device->release(row);
}

const std::string cooperative = R"(#include <cooperative_groups.h>
__global__ void __launch_bounds__(256) rotate(int* a, int* b, int rounds, int skipped) {
    auto grid = cooperative_groups::this_grid();
    const int i = grid.thread_rank(), n = grid.size();
    for (int round = 0; round < rounds; ++round) {
        b[i] = a[(i + 300) % n];
        if (round != skipped) grid.sync();
        a[i] = b[(i + 300) % n];
        cooperative_groups::sync(grid);
    }
})";

TEST_P(OnDevice, AFullGridWaitsAtItsBarrier) {
    DeviceBench bench(cooperative, GetParam());
    const std::int64_t blocks =
        bench.info.multiprocessors * occupancyOf(bench.program.kernels[0], 256, 0, bench.info).blocks;
    const int count = static_cast<int>(blocks) * 256;
    const Address a = bench.upload(countUp(count));
    Launch launch = bench.launchOf("rotate", blocks, 256, a, bench.allocate<int>(count), 3, -1);
    launch.isCooperative = true;
    EXPECT_EQ(bench.run(launch), "");
    std::vector<int> expected = countUp(count);
    std::ranges::rotate(expected, expected.begin() + 1800);
    EXPECT_TRUE(bench.download<int>(a, count) == expected);
}

TEST_P(OnDevice, GridSyncInAnOrdinaryLaunchIsNamed) {
    if (GetParam().isGpu() && !GetParam().checks)
        GTEST_SKIP() << "the trap would cost the context";
    DeviceBench bench(cooperative, GetParam());
    EXPECT_THAT(
        bench.run(bench.launchOf("rotate", 2, 256, bench.upload(countUp(512)), bench.allocate<int>(512), 1, -1)),
        AllOf(HasSubstr("barrier-divergence"), HasSubstr("cudaLaunchCooperativeKernel")));
}

INSTANTIATE_TEST_SUITE_P(Devices, OnDevice, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(GridSync, OneThatIsLeftOutIsARace) {
    DeviceBench bench(cooperative, {});
    const Address a = bench.upload(countUp(1024));
    Launch launch = bench.launchOf("rotate", 4, 256, a, bench.allocate<int>(1024), 3, 2);
    launch.isCooperative = true;
    EXPECT_THAT(bench.run(launch), AllOf(HasSubstr("race at line"), Not(HasSubstr("uninitialized"))));
}

TEST(Initialised, ACopyCarriesWhatIsSet) {
    DeviceBench bench(kernels, {});
    const Address from = bench.allocate<int>(100);
    const Address to = bench.upload(countUp(100));
    bench.device->fill(from + 4 * 10, std::byte{1}, 4 * 50);
    bench.device->copy(to + 4 * 3, from + 4 * 5, 4 * 90);
    std::vector<std::uint8_t> written(100);
    ASSERT_TRUE(bench.device->readWritten(to, 4, written));
    for (int index = 0; index < 100; ++index)
        EXPECT_EQ(written[index], index < 3 || (index >= 8 && index < 58) || index >= 93) << index;
    EXPECT_THAT(bench.run(bench.launchOf("twice", 1, 100, bench.allocate<int>(100), to)),
                HasSubstr("reads buffer1[3], which nothing has written; this happens 40 times"));

    bench.device->copy(from, from + 4 * 10, 4 * 60);
    ASSERT_TRUE(bench.device->readWritten(from, 4, written));
    for (int index = 0; index < 100; ++index)
        EXPECT_EQ(written[index], index < 50) << index;
}

TEST(Initialised, BytesAreFollowedSinglyUntilTheTypeIsKnown) {
    DeviceBench bench(kernels, {});
    const Address raw = bench.allocate<char>(128);
    bench.device->fill(raw, std::byte{1}, 41);
    const Address out = bench.allocate<char>(128);
    EXPECT_THAT(bench.run(bench.launchOf("bytes", 1, 64, out, raw)), HasSubstr("reads buffer0[41], which nothing"));
    bench.device->setElementBytes(raw, 4);
    EXPECT_THAT(bench.run(bench.launchOf("twice", 1, 32, out, raw)), HasSubstr("reads buffer0[10], which nothing"));
    EXPECT_THAT(bench.run(bench.launchOf("bump", 1, 33, raw)), HasSubstr("buffer0 has 32 elements"));
}

TEST(OtherFiles, AreNamedWithTheirOwnLines) {
    DeviceBench bench(R"(#line 7 "playground.cu#1"
        __device__ void put(int* a) { a[threadIdx.x] = 1; }
        #line 2 "playground.cu"
        __global__ void k(int* a) { put(a); a[threadIdx.x ^ 1] = 2; })",
                      {});
    bench.program.files = {{}, {.name = "put.cuh"}};
    EXPECT_THAT(bench.run(bench.launchOf("k", 1, 2, bench.allocate<int>(2))), HasSubstr("writes in line 7 of put.cuh"));
}

class Repeats : public testing::TestWithParam<bool> {
protected:
    Repeats() { bench.supervision.skipsRepeats = true; }

    bool isSkipped(const Launch& launch) {
        EXPECT_EQ(bench.run(launch), "");
        return bench.last.skippedRepeats == 1;
    }

    DeviceBench bench{kernels, {.checks = GetParam()}};
    Address a = bench.upload(countUp(64));
    Address b = bench.allocate<int>(64);
    Address c = bench.allocate<int>(64);
};

TEST_P(Repeats, AreSkippedUntilAnythingThatTheyTouchChanges) {
    const Launch first = bench.launchOf("twice", 2, 32, b, a);
    const Launch second = bench.launchOf("twice", 2, 32, c, b);
    for (int round = 0; round < 3; ++round) {
        bench.device->write(a, std::as_bytes(std::span<const int>(countUp(64))));
        EXPECT_EQ(isSkipped(first), round > 0);
        EXPECT_EQ(isSkipped(second), round > 0);
    }
    bench.device->write(a, std::as_bytes(std::span<const int>(countUp(64, 5))));
    EXPECT_FALSE(isSkipped(first));
    EXPECT_FALSE(isSkipped(second));
    bench.device->fill(c, std::byte{0}, 4);
    EXPECT_TRUE(isSkipped(first));
    EXPECT_FALSE(isSkipped(second));
    EXPECT_THAT(bench.download<int>(c, 2), ElementsAre(20, 24));
    EXPECT_FALSE(isSkipped(bench.launchOf("twice", 1, 32, b, a)));

    bench.device->release(a);
    EXPECT_THAT(bench.run(first), HasSubstr("memory that was freed"));
}

TEST_P(Repeats, AreRunWhereTheyFeedThemselvesOrMeetTheWorld) {
    for (int round = 0; round < 3; ++round) {
        EXPECT_FALSE(isSkipped(bench.launchOf("bump", 2, 32, a)));
        EXPECT_FALSE(isSkipped(bench.launchOf("tick", 1, 1, b)));
        EXPECT_FALSE(isSkipped(bench.launchOf("take", 1, 1, c, std::size_t{8})));
        EXPECT_FALSE(isSkipped(bench.launchOf("say", 1, 1)));
        EXPECT_EQ(bench.last.output, "once\n");
    }
    EXPECT_THAT(bench.download<int>(a, 2), ElementsAre(3, 4));
}

TEST_P(Repeats, FollowConstantsAndTextures) {
    const Launch scale = bench.launchOf("scale", 2, 32, b);
    const Launch fetch = bench.launchOf("fetch", 2, 32, c, bench.device->makeTexture(b, {.scalar = Scalar::I32}));
    for (const int factor : {3, 4}) {
        bench.device->write(bench.device->variableAddress("factor"), std::as_bytes(std::span(&factor, 1)));
        for (const bool isRepeat : {false, true}) {
            EXPECT_EQ(isSkipped(scale), isRepeat);
            EXPECT_EQ(isSkipped(fetch), isRepeat);
        }
        EXPECT_THAT(bench.download<int>(c, 64), Each(factor));
    }
}

INSTANTIATE_TEST_SUITE_P(Checks, Repeats, testing::Bool());

TEST(RepeatsThatReadTheirOutput, AreSkippedOnceOneHasChangedNothing) {
    DeviceBench bench(kernels, {});
    bench.supervision.skipsRepeats = true;
    const Launch launch = bench.launchOf("sumOf", 2, 32, bench.allocate<int>(64), bench.upload(countUp(64)));
    for (const int skipped : {0, 0, 1}) {
        bench.run(launch);
        EXPECT_EQ(bench.last.skippedRepeats, skipped);
    }
}

TEST(LongLaunches, AMistakeOfEveryThreadHidesNoOther) {
    DeviceBench bench(kernels, {});
    constexpr int count = 1 << 23;
    const Address out = bench.upload(std::vector<int>(count, 7));
    const Address unset = bench.allocate<int>(count);
    EXPECT_THAT(bench.run(bench.launchOf("late", count / 256, 256, out, unset, bench.allocate<int>(1))),
                AllOf(HasSubstr("reads buffer1[0], which nothing has written; this happens at least"),
                      HasSubstr("race at line 15")));
    EXPECT_TRUE(bench.download<int>(out, count) == std::vector<int>(count));
}

TEST(LongLaunches, AWarningAtTheBeginningHidesNoError) {
    DeviceBench bench(kernels, {});
    EXPECT_THAT(
        bench.run(bench.launchOf("flag", 1 << 17, 32, bench.allocate<int>(1))),
        HasSubstr("block (131071,0,0) writes buffer0[0], which thread (31,0,0) of block (131070,0,0) writes in"));
}

TEST(LongLaunches, ATimeOutHidesNoRace) {
    DeviceBench bench(kernels, {});
    bench.supervision.limitSeconds = 1;
    EXPECT_THAT(bench.run(bench.launchOf("endless", 2, 64, bench.upload(std::vector<int>(2)))),
                AllOf(HasSubstr("race at line 17"), HasSubstr("timeout")));
}

} // namespace
} // namespace kp
