// Kernels of the kind that Thrust, CUB and libcu++ bring with them. A #line directive makes code a library's.
#include "support/device_bench.h"

#include <gmock/gmock.h>
#include <numeric>

namespace kp {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string library = R"(__device__ int offset;
__device__ void crowd(int* a) { *a += threadIdx.x; }
__device__ int throughShared(int step) { __shared__ int own[64]; return own[threadIdx.x * step] = threadIdx.x; }
#line 1 "library.h"
#define I (blockIdx.x * blockDim.x + threadIdx.x)
// Each block waits for the total of the one before, with no fence, and reads shared memory that is partly unset.
__global__ void chain(volatile int* totals, const int* in) {
    __shared__ int tile[64];
    asm volatile("griddepcontrol.wait;");
    if (threadIdx.x < 32) tile[threadIdx.x] = in[I];
    const int mine = ((volatile int*)tile)[threadIdx.x];
    if (threadIdx.x > 0) return;
    while (blockIdx.x > 0 && totals[blockIdx.x - 1] == 0) {}
    totals[blockIdx.x] = (blockIdx.x > 0 ? totals[blockIdx.x - 1] : offset) + mine;
}
__global__ void forEach(int* a) { crowd(a); }
__global__ void forEachInShared(int* a, int step) { a[I] = throughShared(step); }
// Named as CUB's kernel is. Each thread handles two elements.
__global__ void for_each(int* out, const int* map) { for (int k = I; k < 64; k += 32) out[map[k]] = k; }
)";

TEST(LibraryKernels, OrderTheirOwnAccessesAsTheyLike) {
    DeviceBench bench(library, {});
    const int offset = 100;
    bench.device->write(bench.device->variableAddress("offset"), std::as_bytes(std::span(&offset, 1)));
    const Address totals = bench.upload(std::vector<int>(3));
    const Launch launch = bench.launchOf("chain", 3, 64, totals, bench.upload(std::vector<int>(192, 1)));
    ASSERT_TRUE(launch.kernel->isLibrarys);
    EXPECT_EQ(bench.run(launch), "");
    EXPECT_THAT(bench.download<int>(totals, 3), ElementsAre(101, 102, 103));
}

TEST(LibraryKernels, ShowWhatTheUserGotWrong) {
    DeviceBench bench(library, {});
    const Address totals = bench.upload(std::vector<int>(3));
    EXPECT_THAT(bench.run(bench.launchOf("chain", 1, 64, totals, bench.allocate<int>(64))),
                HasSubstr("reads buffer1[0], which nothing has written"));
    EXPECT_THAT(bench.run(bench.launchOf("chain", 1, 64, totals, bench.upload(std::vector<int>(20)))),
                AllOf(HasSubstr("has 20 elements"), HasSubstr("check the pointers, iterators and sizes")));
    for (const int blocks : {1, 500})
        EXPECT_THAT(bench.run(bench.launchOf("forEach", blocks, 64, totals)), HasSubstr("race at line 2")) << blocks;
}

TEST(LibraryKernels, CheckAFunctorsOwnSharedMemory) {
    DeviceBench bench(library, {});
    EXPECT_EQ(bench.run(bench.launchOf("forEachInShared", 1, 64, bench.allocate<int>(64), 1)), "");
    EXPECT_THAT(bench.run(bench.launchOf("forEachInShared", 1, 64, bench.allocate<int>(64), 0)),
                HasSubstr("race at line 3"));
}

TEST(LibraryKernels, ShowARepeatedIndexWithinOneThread) {
    DeviceBench bench(library, {});
    std::vector<int> map(64);
    std::iota(map.begin(), map.end(), 0);
    EXPECT_EQ(bench.run(bench.launchOf("for_each", 1, 32, bench.allocate<int>(64), bench.upload(map))), "");
    map[32] = 0;
    EXPECT_THAT(bench.run(bench.launchOf("for_each", 1, 32, bench.allocate<int>(64), bench.upload(map))),
                AllOf(HasSubstr("the same thread writes"), HasSubstr("within one call of Thrust or CUB")));
}

const std::string bulk = R"(#define SHARED(p) "r"((unsigned)__cvta_generic_to_shared(p))
__global__ void reverse(int* out, const int* in, bool waits) {
    __shared__ __align__(16) int tile[128];
    __shared__ unsigned long long barrier;
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" :: SHARED(&barrier) : "memory");
    __syncthreads();
    int isLeader, isDone = !waits;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p; }" : "=r"(isLeader));
    if (isLeader && threadIdx.x >= 96) {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 512;" :: SHARED(&barrier) : "memory");
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2];"
                     :: SHARED(tile), "l"(in), SHARED(&barrier) : "memory");
    }
    while (!isDone)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                     : "=r"(isDone) : SHARED(&barrier) : "memory");
    out[threadIdx.x] = tile[127 - threadIdx.x];
})";

class BulkCopies : public OnTarget {};

TEST_P(BulkCopies, AreAwaitedAtAnMbarrier) {
    DeviceBench bench(bulk, GetParam());
    const Address out = bench.allocate<int>(128);
    const Address in = bench.upload(std::vector<int>(128, 5));
    EXPECT_EQ(bench.run(bench.launchOf("reverse", 1, 128, out, in, true)), "");
    EXPECT_THAT(bench.download<int>(out, 128), Each(5));
    if (GetParam().checks) {
        EXPECT_THAT(bench.run(bench.launchOf("reverse", 1, 128, out, in, false)), HasSubstr("race"));
    }
}

INSTANTIATE_TEST_SUITE_P(Devices, BulkCopies, testing::Values(Target{"sim"}, Target{"simUnchecked", "sim", false}),
                         testing::PrintToStringParamName());

TEST(SharedStructs, MayBeCopiedWithTheirPadding) {
    DeviceBench bench(R"(struct Best { double cost; int city; };
        __global__ void k(double* out, int filled) {
            __shared__ Best all[32];
            if (threadIdx.x < filled) { all[threadIdx.x].cost = 1; all[threadIdx.x].city = 2; }
            __syncthreads();
            const Best other = all[31 - threadIdx.x];
            out[threadIdx.x] = other.cost + other.city;
        })",
                      {});
    EXPECT_EQ(bench.run(bench.launchOf("k", 1, 32, bench.allocate<double>(32), 32)), "");
    EXPECT_THAT(bench.run(bench.launchOf("k", 1, 32, bench.allocate<double>(32), 31)), HasSubstr("reads all[31]"));
}

} // namespace
} // namespace kp
