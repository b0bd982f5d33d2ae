// Instructions that CUDA's own headers lead to, and that the table of instructions_test.cpp does not cover.
#include "platform/format.h"
#include "run/devices.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

class HeaderInstructions : public OnTarget {
protected:
    void SetUp() override {
        OnTarget::SetUp();
        if (!IsSkipped() && chooseDevice(GetParam().device).computeCapability < 90)
            GTEST_SKIP() << "these need compute capability 9.0";
    }

    /// `out` has 256 numbers, and `expect` says what they must be.
    static std::string findingsOf(std::string_view before, std::string_view body, std::string_view expect,
                                  std::string_view launch = "grid = 1, block = 32", const Target& target = GetParam()) {
        return PlaygroundRun(
                   playground(
                       formatted("{}\n__global__ void k(int* out) {{ int t = threadIdx.x;\n{}\n}}", before, body),
                       formatted("buffers.out = {{ type = 'int', shape = 256, init = 0, expect = '{}' }}\n"
                                 "launch = [{{ kernel = 'k', args = ['out'], {} }}]",
                                 expect, launch)),
                   target)
            .findingsText();
    }
};

TEST_P(HeaderInstructions, ABfloatBecomesAByte) {
    EXPECT_EQ(findingsOf("#include <cuda_bf16.h>", R"(
        const __nv_bfloat16 value(t == 0 ? nanf("") : (t - 64) * 4.0f), small((t - 64) * 0.25f);
        out[t] = (signed char)value + 1000 * (signed char)small;
        out[128 + t] = (unsigned char)value;)",
                         "i < 128 ? (i ? max(-128, min(127, (i - 64) * 4)) : 0) + 1000 * ((i - 64) / 4) "
                         ": max(0, (i - 192) * 4)",
                         "grid = 1, block = 128"),
              "");
}

// For a card without the instructions, CUDA's header works the same results out bit by bit.
TEST_P(HeaderInstructions, FloatsOfEightBitsAreRoundedAsCudasOwnCodeDoes) {
    const std::string file = playground(R"(
#include <cuda_fp8.h>
__global__ void k(unsigned* out) {
    unsigned short i = blockIdx.x * 256 + threadIdx.x;
    __half_raw half; half.x = i;
    const float near = __half2float(half) * 1.0001f;
    for (int kind = 0; kind < 2; ++kind) {
        const auto format = __nv_fp8_interpretation_t(kind);
        out[2 * i + kind] = __nv_cvt_halfraw_to_fp8(half, __NV_SATFINITE, format) << 24 |
                            __nv_cvt_float_to_fp8(near, __NV_SATFINITE, format) << 16 |
                            __nv_cvt_fp8_to_halfraw(i, format).x;
    }
})",
                                        "buffers.out = { type = 'unsigned', shape = 131072 }\n"
                                        "launch = [{ kernel = 'k', args = ['out'], grid = 256, block = 256 }]");
    const PlaygroundRun run(file, GetParam());
    ASSERT_EQ(run.findingsText(), "");
    const std::vector<double> wanted = PlaygroundRun(file, {.device = "sim:t4", .checks = false}).numbers("out");
    const std::vector<double> got = run.numbers("out");
    EXPECT_EQ(std::ranges::mismatch(got, wanted).in1 - got.begin(), 131072);
}

TEST_P(HeaderInstructions, AtomicsOfSixteenBytesLoseNoUpdate) {
    EXPECT_EQ(findingsOf("struct __align__(16) Two { long long a, b; };", R"(
        Two* both = (Two*)out;
        for (Two seen{0, 0}, old; old = atomicCAS(both, seen, Two{seen.a + 1, seen.b + 2}), old.a != seen.a;)
            seen = old;
        if (blockIdx.x + t == 0) {
            atomicExch(both + 1, Two{5, 6});
            out[8] = atomicExch(both + 1, Two{7, 8}).b;
        })",
                         "i == 0 ? 128 : i == 2 ? 256 : i == 4 ? 7 : i == 6 ? 8 : i == 8 ? 6 : 0",
                         "grid = 4, block = 32"),
              "");
}

TEST_P(HeaderInstructions, LoadsAndStoresOfSixteenBytesCanBeAtomic) {
    EXPECT_EQ(findingsOf("", R"(
        long long low, high;
        asm volatile("{ .reg .b128 v; mov.b128 v, {%1, %2}; st.relaxed.gpu.b128 [%0], v; }"
                     :: "l"(out + 4 * t), "l"(t + 0ll), "l"(7ll) : "memory");
        asm volatile("{ .reg .b128 v; ld.acquire.gpu.b128 v, [%2]; mov.b128 {%0, %1}, v; }"
                     : "=l"(low), "=l"(high) : "l"(out + 4 * t) : "memory");
        out[128 + t] = low + high;)",
                         "i < 128 ? (i % 4 == 0 ? i / 4 : i % 4 == 2 ? 7 : 0) : i < 160 ? i - 121 : 0"),
              "");
}

TEST_P(HeaderInstructions, MatricesAreStoredAndTransposed) {
    // Matrix m has the number 100 m + 8 row + column in each cell. Lane t holds two neighbours of row t / 4.
    const std::string store = R"(
        __shared__ __align__(16) short cells[4][8][8];
        unsigned r[4];
        for (int m = 0; m < 4; ++m) r[m] = (100 * m + 2 * t) * 0x10001 + 0x10000;
        MORE
        asm volatile("stmatrix.sync.aligned.m8n8.x4" HOW ".shared.b16 [%0], {%1, %2, %3, %4};"
                     :: "r"(unsigned(__cvta_generic_to_shared(cells[t / 8][t % 8]))), "r"(r[0]), "r"(r[1]), "r"(r[2]),
                        "r"(r[3]) : "memory");
        __syncwarp();
        for (int j = t; j < 256; j += 32) out[j] = ((short*)cells)[j];)";
    const std::string transposed = "i / 64 * 100 + i % 8 * 8 + i / 8 % 8";
    EXPECT_EQ(findingsOf("#define MORE\n#define HOW", store, "i / 64 * 100 + i % 64"), "");
    EXPECT_EQ(findingsOf("#define MORE\n#define HOW \".trans\"", store, transposed), "");
    EXPECT_EQ(findingsOf("#define HOW\n#define MORE for (unsigned& v : r) "
                         "asm volatile(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : \"+r\"(v));",
                         store, transposed),
              "");
}

TEST_P(HeaderInstructions, OneThreadIsElectedAndABarrierAwaitsABulkCopy) {
    EXPECT_EQ(findingsOf(R"(#include <cooperative_groups.h>
                            #include <cuda/barrier>
                            #pragma nv_diag_suppress static_var_with_dynamic_init
                            namespace cg = cooperative_groups;)",
                         R"(
        __shared__ int4 copy[8];
        __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
        const auto block = cg::this_thread_block();
        out[t] = t;
        cg::invoke_one(cg::tiled_partition<32>(block), [&] { init(&arrived, 32); atomicAdd(out + 64, 1); });
        asm volatile("fence.proxy.async;");
        block.sync();
        cuda::memcpy_async(block, copy, (int4*)out, cuda::aligned_size_t<16>(sizeof copy), arrived);
        arrived.arrive_and_wait();
        out[32 + t] = ((int*)copy)[31 - t];)",
                         "i < 32 ? i : i < 64 ? 63 - i : i == 64"),
              "");
}

TEST_P(HeaderInstructions, ABarrierTellsHowManyItAwaited) {
    EXPECT_EQ(findingsOf("", R"(
        __shared__ long long word;
        const unsigned at = __cvta_generic_to_shared(&word);
        if (t == 0)
            asm volatile("{ .reg .b64 s; mbarrier.init.shared.b64 [%1], 9;"
                         "mbarrier.arrive.noComplete.shared.b64 s, [%1], 2;"
                         "mbarrier.arrive.noComplete.shared.b64 s, [%1], 1;"
                         "mbarrier.pending_count.b64 %0, s; }" : "=r"(out[0]) : "r"(at) : "memory");)",
                         "i == 0 ? 7 : 0"),
              "");
}

TEST_P(HeaderInstructions, PairsOfFloatsAreWorkedOutEachByItself) {
    Target target = GetParam();
    if (target.isGpu() && chooseDevice(target.device).computeCapability < 100)
        GTEST_SKIP() << "this needs compute capability 10.0";
    target.device = target.isGpu() ? target.device : "sim:rtx5090";
    EXPECT_EQ(findingsOf("", R"(
        const float2 a = {t + 0.0f, 16777216}, b = {2, 1}, sum = __fadd2_ru(a, b);
        const float2 fused = __ffma2_rn(__fmul2_rn(a, b), b, b);
        *(int4*)(out + 4 * t) = {int(sum.x), int(sum.y), int(fused.x), int(fused.y)};)",
                         "i % 4 == 0 ? i / 4 + 2 : i % 4 == 1 ? 16777218 : i % 4 == 2 ? i : 16777216",
                         "grid = 1, block = 64", target),
              "");
}

INSTANTIATE_TEST_SUITE_P(, HeaderInstructions, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
