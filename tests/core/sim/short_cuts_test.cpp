#include "platform/format.h"
#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

// The checks judge only once what is sure to repeat, and note whole lines with one bit. Each mistake here lies just
// where such a short cut would hide it, if it were taken wrongly.
class ShortCuts : public testing::TestWithParam<Compiling> {
protected:
    /// Enough blocks for every short cut on a hundred cores. `in` holds zeros, but for the cells of block 900.
    static PlaygroundRun runGrid(std::string_view body, std::string_view iterations = "1") {
        return PlaygroundRun(playground(formatted(R"(__device__ int* slots[1024];
__global__ void k(int* out, int* raw, int* in, int round) {{
    __shared__ int s[128];
    const int t = threadIdx.x, b = blockIdx.x, i = b * 64 + t;
    {}
}})",
                                                  body),
                                        formatted(R"(buffers.out = {{ type = "int", shape = 65536, init = 0 }}
buffers.raw = {{ type = "int", shape = 65536 }}
buffers.in = {{ type = "int", shape = 65536, init = "i / 64 == 900" }}
launch = [{{ kernel = "k", grid = 1024, block = 64, args = ["out", "raw", "in", "iteration"] }}]
loop.count = {})",
                                                  iterations)),
                             {.tuning = {.compiling = GetParam()}});
    }

    using Mistake = std::pair<std::string_view, std::string_view>;
    static void expectFound(std::initializer_list<Mistake> mistakes, std::string_view iterations = "1") {
        for (const auto& [body, finding] : mistakes)
            EXPECT_THAT(runGrid(body, iterations).findingsText(), testing::HasSubstr(std::string(finding))) << body;
    }
};

TEST_P(ShortCuts, MissNothingInSharedMemory) {
    expectFound({
        {"s[t] = t; out[i] = s[t ^ 32];", "error race"},
        {"s[t] = t; __syncthreads(); out[i] = s[t + 1];", "error uninitialized-read"},
        // One block differs from the others: by its index, by its data, or through a pointer in memory.
        {"s[t] = t; out[i] = s[t ^ (b == 900 ? 32 : 0)];", "error race"},
        {"s[t] = t; if (b == 900) out[i] = s[t ^ 32];", "error race"},
        {"s[t] = t; if (in[i]) out[i] = s[t ^ 32];", "error race"},
        {"s[t] = t; if (b != 900) __syncthreads(); out[i] = s[t ^ 32];", "error race"},
        {"s[t] = t; if (b != 900) return; out[i] = s[t ^ 32];", "error race"},
        {"int at = t; while (at < 64 && at - t < 32 * in[i]) at += 32; s[t] = t; out[i] = s[at % 64];", "error race"},
        {"if (t == 0) slots[b] = s; __syncthreads(); s[t] = t; if (b == 900) out[i] = slots[b][t ^ 32];", "error race"},
        {"s[2 * t] = t; out[i] = s[2 * (t ^ in[i])];", "error race"},
        // Its last epoch is the same as theirs, but what came before is not.
        {"if (b != 900 || t != 5) s[2 * t] = t; __syncthreads(); out[i] = s[2 * (63 - t)];",
         "error uninitialized-read"},
        {"if (b < 1024) s[t] = t; __syncthreads(); if (b == 900 && t == 0) atomicAdd(s + 40, 1); out[i] = s[t];",
         "error race"},
    });
}

TEST_P(ShortCuts, MissNothingInGlobalMemory) {
    expectFound({
        {"out[b == 900 ? t : i] = b;", "error race"},
        {"out[i] = b; if (b == 900 && t == 0) out[7] = -1;", "error race"},
        {"out[i] = b + 1; if (b == 900 && t == 0) in[0] = out[7];", "error race"},
        {"out[i] = b; if (b == 900 && t == 0) atomicAdd(out + 7, 1);", "error race"},
        {"out[t * 1024 + (b == 900 ? 3 : b)] = b;", "error race"},
        {"out[(b == 900 ? t / 2 : t) * 1024 + b] = t;", "error race"},
        {"out[t * 1024 + b] = out[(t ^ in[i]) * 1024 + b] + 1;", "error race"},
        {"if (t < 16) ((int4*)out)[b * 16 + t] = {b, b, b, b}; if (b == 900 && t == 0) out[2] = -1;", "error race"},
        {"if (b != 900) raw[i] = 1; out[i] = raw[i];", "error uninitialized-read"},
        {"if (b != 900) raw[i] = 1;", "unwritten"},
    });
}

TEST_P(ShortCuts, MissNothingInRowsThatThreadsWalk) {
    // Each of 1,024 threads has a row of 64 cells, and block 900 writes one cell of those rows.
    const auto walk = [](std::string_view steps, std::string_view stray) {
        return formatted("if (b < 16) for (int j = 0; j < 40; {}) out[i * 64 + 7 + j] = 1; "
                         "if (b == 900 && t == 0) out[5 * 64 + 7 + {}] = 2;",
                         steps, stray);
    };
    for (const char* stray : {"0", "24", "25", "31", "32", "39"})
        EXPECT_THAT(runGrid(walk("++j", stray)).findingsText(), testing::HasSubstr("error race")) << stray;
    EXPECT_THAT(runGrid(walk("j += 3", "33")).findingsText(), testing::HasSubstr("error race"));
    EXPECT_EQ(runGrid(walk("j += 3", "34")).findingsText(), "");
    expectFound({
        {"if (b < 16) for (int j = 0; j < 9; ++j) out[i * 8 + j] = t;", "error race"},
        {"if (b < 16) for (int j = 0; j < 5; ++j) ((int2*)out)[i * 4 + j] = {t, t};", "error race"},
        {"if (b < 16) for (int j = 0; j < 64; ++j) if (j != 17) raw[i * 64 + j] = t;", "unwritten"},
    });
    EXPECT_EQ(runGrid("if (b < 16) for (int j = 0; j < 64; ++j) raw[i * 64 + j] = t;").findingsText(), "");
}

TEST_P(ShortCuts, MissNothingInALaterLaunch) {
    expectFound(
        {
            {"out[round == 4 ? t : i] = b;", "error race"},
            {"out[i] = b; if (round == 4) out[t] = b;", "error race"},
            // The arguments are the same each time, but the data are not.
            {"out[++in[i] == 5 ? t : i] = b;", "error race"},
            {"if (++in[i] == 5) out[t] = b;", "error race"},
            {"s[t] = t; if (++in[i] < 5 || t > 0) s[64 + t] = 1; __syncthreads(); out[i] = s[64];",
             "error uninitialized-read"},
            {"int v; if (++in[i] < 5) v = 1; out[i] = v;", "error uninitialized-read"},
            {"out[i] = 100 / (5 - ++in[i]);", "division-by-zero"},
        },
        "6");
}

TEST_P(ShortCuts, KeepTheResults) {
    const std::string_view bodies[] = {
        "out[i] += round;",
        "out[t * 1024 + b] += round;",
        "s[2 * t] = out[i]; __syncthreads(); out[i ^ 1] = s[2 * (t ^ 1)] + round;",
        "if (i < 65536) s[2 * t] = round; __syncthreads(); out[i] += s[2 * (63 - t)];",
        // A pass is undone after it has written much, here for a doubt at its very end.
        "out[t * 1024 + b] += round; if (b == 1023) { in[i] = t; __syncthreads(); s[t] = in[i ^ 1]; }",
        "out[i] += round; if (b == 1023) { in[i] = t; __syncthreads(); s[t] = in[i ^ 1]; }",
    };
    for (const std::string_view body : bodies) {
        const PlaygroundRun run = runGrid(body, "5");
        EXPECT_EQ(run.findingsText(), "") << body;
        EXPECT_EQ(std::ranges::count(run.numbers("out"), 0 + 1 + 2 + 3 + 4), 65536) << body;
    }
}

INSTANTIATE_TEST_SUITE_P(, ShortCuts, testing::Values(Compiling::Never, Compiling::AtOnce));

TEST(CleanLaunches, DoNotVouchOnceAVariableThatDecidesAccessesHasChanged) {
    const std::string start = "int* a; cudaMalloc(&a, 512); cudaMemset(a, 0, 512); "
                              "for (int turn = 0; turn < 5; ++turn) add<<<2, 32>>>(a); ";
    const std::string end = " add<<<2, 32>>>(a); cudaDeviceSynchronize();";
    const ProgramOfCases program(
        R"(__constant__ int stride = 32;
__device__ int gap = 0;
__device__ int turns = 0;
__global__ void add(int* a) { a[blockIdx.x * (stride - gap) + threadIdx.x] += 1; }
__global__ void narrow() { gap = 1; }
__global__ void creep(int* a) {
    if (threadIdx.x == 0) turns += 1;
    __syncthreads();
    a[turns < 6 ? threadIdx.x : 0] += threadIdx.x;
})",
        {start + end, start + "int less = 31; cudaMemcpyToSymbol(stride, &less, 4);" + end,
         start + "narrow<<<1, 1>>>();" + end,
         start + "for (int turn = 0; turn < 6; ++turn) creep<<<1, 64>>>(a);" + end});
    EXPECT_EQ(program.run(0).findingsText(), "");
    for (const int faulty : {1, 2, 3})
        EXPECT_THAT(program.run(faulty).findingsText(), testing::HasSubstr("error race")) << faulty;
}

TEST(CleanLaunches, DoNotVouchForMemoryThatHasChangedSince) {
    const std::string start = "int *a, *b, *raw; cudaMalloc(&a, 256); cudaMalloc(&b, 256); cudaMalloc(&raw, 256); "
                              "cudaMemset(a, 1, 256); cudaMemset(b, 0, 256); "
                              "for (int turn = 0; turn < 5; ++turn) add<<<1, 64>>>(a, b); ";
    const std::string end = " add<<<1, 64>>>(a, b); cudaDeviceSynchronize();";
    const ProgramOfCases program(
        "__global__ void add(const int* a, int* b) { b[threadIdx.x] += a[threadIdx.x]; }",
        {start + "cudaMemcpy(a + 9, raw, 4, cudaMemcpyDeviceToDevice);" + end, start + "cudaFree(a);" + end});
    EXPECT_THAT(program.run(0).findingsText(), testing::HasSubstr("reads a[9], which nothing has written"));
    EXPECT_THAT(program.run(1).findingsText(), testing::HasSubstr("error invalid-pointer"));
}

} // namespace
} // namespace kp
