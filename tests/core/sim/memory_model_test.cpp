// Fences, scopes, flags, locks, asynchronous copies and caches: each mistake beside a correct kernel that looks like
// it.
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// `body` starts in line 2. All three buffers hold zeros, and `tex` reads `data`.
PlaygroundRun runModelBody(const std::string& body, const std::string& launch = "grid = 2, block = 64",
                           const std::string& includes = "") {
    return PlaygroundRun(playground(
        includes +
            "__global__ void k(int* data, int* flag, int* out, cudaTextureObject_t tex) { int t = threadIdx.x, b = "
            "blockIdx.x, i = b * blockDim.x + t; volatile int *vdata = data, *vflag = flag;\n" +
            body + "\n}",
        R"(buffers.data = { type = 'int', shape = 256, init = 0 }
buffers.flag = { type = 'int', shape = 8, init = 0 }
buffers.out = { type = 'int', shape = 256, init = 0 }
textures.tex = { buffer = 'data' }
launch = [{ kernel = 'k', args = ['data', 'flag', 'out', 'tex'], )" +
            launch + " }]"));
}

/// A kernel with a gap, marked by @. It is right with `right` there, and with `wrong` it gets the message.
struct Twins {
    std::string body;
    std::string right;
    std::string wrong;
    std::string message;
    std::string severity = "error";

    std::string with(const std::string& filling) const {
        std::string text = body;
        for (std::size_t gap = text.find('@'); gap != std::string::npos; gap = text.find('@'))
            text.replace(gap, 1, filling);
        return text;
    }
};

void expectTold(std::initializer_list<Twins> all, const std::string& launch = "grid = 2, block = 64",
                const std::string& includes = "") {
    for (const Twins& twins : all) {
        EXPECT_EQ(runModelBody(twins.with(twins.right), launch, includes).findingsText(), "")
            << twins.with(twins.right);
        EXPECT_THAT(runModelBody(twins.with(twins.wrong), launch, includes).findingsText(),
                    AllOf(StartsWith(twins.severity + " race"), HasSubstr(twins.message)))
            << twins.with(twins.wrong);
    }
}

const std::string fence = "__threadfence();";
const std::string blockFence = "__threadfence_block();";
const std::string lacksFenceBefore = "lacks a fence before it";
const std::string lacksFenceAfter = "lacks a fence after it";

TEST(MemoryModel, AFlagNeedsAFenceOnBothSides) {
    const std::string send = "if (i == 70) { *data = 1; __threadfence(); atomicExch(flag, 1); }";
    const std::string receive = "if (i == 0) { while (!atomicAdd(flag, 0)) {} __threadfence(); *out = *data; }";
    expectTold({
        {"if (i == 70) { *data = 1; @ atomicExch(flag, 1); }" + receive, fence, "", lacksFenceBefore},
        {"if (i == 70) { *data = 1; @ *vflag = 1; }" + receive, fence, blockFence, lacksFenceBefore},
        {"if (i == 70) { *vdata = 1; @ *vflag = 1; } if (i == 0) { while (!*vflag) {} *out = *vdata; }", fence, "",
         lacksFenceBefore},
        {send + "if (i == 0) { while (!*vflag) {} @ *out = *data; }", fence, "", lacksFenceAfter},
        {send + "if (i == 0) { while (!atomicOr(flag, 0)) {} @ *out = *data; }", fence, blockFence, lacksFenceAfter},
        {send + "if (i == 0) { while (!*vflag) {} *out = @; }", "__ldcg(data)", "*data", lacksFenceAfter},
        {send + "if (i == 0) { while (!*vflag) {} @ } __syncthreads(); if (b == 0) out[t] = *data;", fence, "",
         lacksFenceAfter},
        {"if (i == 40) { *data = 1; __threadfence_block(); atomicExch_block(flag, 1); }"
         "if (i == 0) { while (!atomicAdd_block(flag, 0)) {} @ *out = *data; }",
         blockFence, "", "put a __threadfence_block() after"},
    });
}

TEST(MemoryModel, AFenceCoversOnlyWhatCameBeforeIt) {
    const std::string sum = "if (t == 0 && atomicAdd(flag, 1) == 1) { __threadfence(); *out = data[40] + data[104]; }";
    expectTold({
        {"data[i] = t; if (@) __threadfence(); __syncthreads();" + sum, "true", "t == 0", lacksFenceBefore},
        {"__threadfence(); data[i] = t; __syncthreads(); if (t == 0) { @ }" + sum, fence, "", lacksFenceBefore},
        {"data[i] = t; @ if (t % 32 == 0) __threadfence(); __syncthreads();" + sum, "__syncwarp();", "",
         lacksFenceBefore},
        {"data[i] = t; __threadfence(); __syncthreads(); __shared__ bool last;"
         "if (t == 0) last = atomicInc((unsigned*)flag, 1) == 1; __syncthreads(); if (last) out[t] = @[127 - i];",
         "vdata", "data", lacksFenceAfter, "warning"},
    });
}

TEST(MemoryModel, ALockNeedsItsFencesInWhateverOrderItIsTaken) {
    const std::string take = "if (t) return; while (atomicCAS(flag, 0, 1)) {}";
    expectTold({
        {take + "__threadfence(); *vdata = *vdata + 1; @ atomicExch(flag, 0);", fence, "", lacksFenceBefore},
        {take + "__threadfence(); *vdata += 1; if (@) __threadfence(); *vflag = 0;", "true", "b == 0",
         lacksFenceBefore},
        {take + "if (@) __threadfence(); *vdata = b; __threadfence(); *flag = 0;", "true", "b == 1", lacksFenceAfter},
        {"if (t % 8) return; for (bool done = false; !done;) if (atomicExch(flag, 1) == 0) {"
         "@ *data += 1; @ atomicExch(flag, 0); done = true; }",
         fence, blockFence, "__threadfence_block() is not enough"},
        {"if (t) return; int mine = atomicAdd(flag + 1, 1); while (*vflag != mine) {}"
         "__threadfence(); *data += 1; @ *vflag = *vflag + 1;",
         fence, "", lacksFenceBefore},
    });
}

TEST(MemoryModel, AnAtomicOfABlockBindsNoOtherBlock) {
    const std::string narrow = "does not bind other blocks";
    expectTold({
        {"atomicAdd_block(data + @, 1);", "b", "0", narrow},
        {"atomicMax(data, t); if (i == 40) atomicMax@(data, 99);", "", "_block", narrow},
    });
    expectTold({{"cuda::atomic_ref<int, cuda::thread_scope_@>(*data).fetch_add(1);", "device", "block", narrow},
                {"cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);"
                 "if (i == 70) { *data = 1; ready.store(1, cuda::memory_order_release); }"
                 "if (i == 0) { while (!ready.load(cuda::memory_order_@)) {} *out = *data; }",
                 "acquire", "relaxed", lacksFenceAfter}},
               "grid = 2, block = 64", "#include <cuda/atomic>\n");
}

TEST(MemoryModel, APlainReadBesideAtomicsIsJudgedByWhatItIsFor) {
    expectTold({
        {"if (*@ < i) atomicMax(data, i);", "vdata", "data", "only decides a branch", "warning"},
        {"int old = *data, seen; @", "do { seen = old; old = atomicCAS(data, seen, seen + i); } while (old != seen);",
         "atomicAdd(data, 1); out[old] = 1;", "nothing orders the two"},
    });
}

TEST(MemoryModel, APolledVolatileWordIsNoRaceButVolatileDataIs) {
    expectTold({
        {"if (t) return; int w = 1; if (b == 0) { w = vflag[1]; @ (w == 0) w = vflag[1]; } vflag[b] = w + 1;", "while",
         "if", "nothing orders the two"},
        {"if (t) return; @; while (*vflag < 2) {}", "atomicAdd(flag, 1)", "*vflag += 1", "nothing orders the two"},
        {"vdata[i] = t; @ int k = 0; while (k < 63 && vdata[64 * b + k] < 60) ++k; out[i] = vdata[64 * b + k];",
         "__syncthreads();", "", "nothing orders the two"},
        {"__shared__ volatile int s[64]; s[t] = t; @ out[i] = s[63 - t];", "__syncthreads();", blockFence,
         "put a __syncthreads()"},
    });
    EXPECT_EQ(runModelBody(
                  "if (i == 70) { *vflag = 1; while (*vflag != 2) {} } if (i == 0) { while (!*vflag) {} *vflag = 2; }")
                  .findingsText(),
              "");
}

TEST(MemoryModel, AnAsynchronousCopyIsOverOnlyAfterItsWait) {
    const std::string copy =
        "__shared__ int s[2][64]; __pipeline_memcpy_async(&s[0][t], data + i, 4); __pipeline_commit();";
    const std::string inFlight = "asynchronous copy that nothing has waited for";
    expectTold(
        {
            {copy + "@ out[i] = s[0][t];", "__pipeline_wait_prior(0);", "", inFlight},
            {copy + "__pipeline_memcpy_async(&s[1][t], data + i, 4); __pipeline_commit(); __pipeline_wait_prior(1);"
                    "__syncthreads(); out[i] = s[@][63 - t];",
             "0", "1", inFlight},
            {copy + "__syncthreads(); __pipeline_wait_prior(0); @ out[i] = s[0][63 - t];", "__syncthreads();", "",
             inFlight},
            {copy + "@ data[i] = 1;", "__pipeline_wait_prior(0);", "", inFlight},
        },
        "grid = 2, block = 64", "#include <cuda_pipeline.h>\n");
    expectTold({{"__shared__ int s[64]; __shared__ cuda::barrier<cuda::thread_scope_block> arrived;"
                 "if (t == 0) init(&arrived, 64); __syncthreads(); cuda::memcpy_async(s + t, data + i, 4, arrived);"
                 "@ out[i] = s[63 - t];",
                 "arrived.arrive_and_wait();", "__syncthreads();", inFlight}},
               "grid = 2, block = 64",
               "#include <cuda/barrier>\n#pragma nv_diag_suppress static_var_with_dynamic_init\n");
}

TEST(MemoryModel, ACachedReadDoesNotSeeWhatItsLaunchWrites) {
    expectTold({
        {"data[i] = tex1Dfetch<int>(tex, @) + 1;", "i", "127 - i", "goes through a texture"},
        {"data[i] = 1; __syncthreads(); out[i] = tex1Dfetch<int>(tex, i + @);", "128", "0", "goes through a texture"},
        {"data[i] = 1; __syncthreads(); out[i] = @(data + (i ^ 1));", "*", "__ldg", "__ldg()"},
    });
}

TEST(MemoryModel, MemoryFromMallocRacesLikeAnyOther) {
    expectTold(
        {{"__shared__ int* p; if (t == 0) p = (int*)malloc(256); __syncthreads(); p[t] = t; @ out[i] = p[63 - t];"
          "__syncthreads(); if (t == 0) free(p);",
          "__syncthreads();", "", "of its malloc block"}});
    // So much that the heap gives the same memory to one thread after another.
    EXPECT_EQ(
        runModelBody("for (int k = 0; k < 12; ++k) { int* p = (int*)malloc(1 << 16); *p = i; out[i] += *p; free(p); }")
            .findingsText(),
        "");
}

TEST(MemoryModel, RestrictedParametersMustNotMeetWhereOneWrites) {
    const auto findings = [](const std::string& body, const std::string& second) {
        return PlaygroundRun(
                   playground("#define ONLY __restrict__\n__global__ void k(const int* ONLY a, int* b) {\nint t = "
                              "threadIdx.x; " +
                                  body + "\n}",
                              "buffers.u = { type = 'int', shape = 128, init = 'i' }\n"
                              "launch = [{ kernel = 'k', grid = 1, block = 64, args = ['u', '" +
                                  second + "'] }]"))
            .findingsText();
    };
    EXPECT_EQ(findings("b[t] = 1; b[t] += a[t];", "u + 64"), "");
    EXPECT_EQ(findings("b[2 * t] = 1; b[2 * t] += a[2 * t];", "u + 1"), "");
    EXPECT_THAT(findings("b[t] = 1; __syncthreads(); if (a[63 - t] != 1) __trap();", "u"),
                AllOf(StartsWith("error race"), HasSubstr("a and b both lead there in spite of __restrict__")));
    EXPECT_THAT(findings("b[t] = 2 * a[t];", "u"), StartsWith("warning race"));
}

TEST(MemoryModel, NoNumberOfHarmlessRacesHidesAnError) {
    // Two blocks write to each of 70,000 lines, which is more than one round examines. Only the last gets two values.
    const auto findings = [](const std::string& value) {
        return PlaygroundRun(
                   playground("__global__ void k(char* a, int n) {\nfor (int j = threadIdx.x; j < n; j += 32) "
                              "a[32 * j] = " +
                                  value + ";\n}",
                              "buffers.a = { type = 'char', shape = '32 * 70000', init = 0 }\n"
                              "launch = [{ kernel = 'k', grid = 2, block = 32, args = ['a', 70000] }]"))
            .findingsText();
    };
    EXPECT_THAT(findings("1"), AllOf(StartsWith("warning race"), HasSubstr("70,000 times")));
    EXPECT_THAT(findings("j == n - 1 ? blockIdx.x : 1"), AllOf(StartsWith("error race"), HasSubstr("a[2239968]")));
}

TEST(MemoryModel, AWarningInOneLaunchExcusesNoErrorInTheNext) {
    const PlaygroundRun run(playground("__global__ void k(int* a, int step) {\n*a = step == 3 ? blockIdx.x : 1;\n}",
                                       "buffers.a = { type = 'int', shape = 1, init = 0 }\nloop.count = 5\n"
                                       "launch = [{ kernel = 'k', grid = 2, block = 1, args = ['a', 'iteration'] }]"));
    ASSERT_THAT(run.findingsText(), HasSubstr("error race"));
    EXPECT_EQ(std::ranges::find(run.report.findings, Severity::Error, &Finding::severity)->iteration, 3);
}

TEST(MemoryModel, AnOverrunHidesNoRaceInItsBlock) {
    EXPECT_THAT(runModelBody("out[t] = data[t - 1];\n*flag += 1;", "grid = 1, block = 64").findingsText(),
                AllOf(HasSubstr("error out-of-bounds at line 2"), HasSubstr("error race at line 3")));
}

TEST(MemoryModel, TheMissingSecondBarrierOfALoopIsPlaced) {
    const auto findings = [](const std::string& first, const std::string& second) {
        return runModelBody("__shared__ int tile[64]; int sum = 0;\nfor (int turn = 0; turn < 3; ++turn) {\n"
                            "tile[t] = data[64 * turn + t];" +
                            first + "\nfor (int k = 0; k < 64; ++k)\nsum += tile[k];\n" + second + "}\nout[i] = sum;")
            .findingsText();
    };
    EXPECT_EQ(findings("__syncthreads();", "__syncthreads();"), "");
    EXPECT_THAT(findings("__syncthreads();", ""),
                HasSubstr("the next turn of the loop in line 3 overwrites tile while slower threads still read it: put "
                          "a second __syncthreads() at the end of that loop's body, after line 6"));
    EXPECT_THAT(findings("", "__syncthreads();"), AllOf(HasSubstr("error race"), Not(HasSubstr("next turn"))));
}

} // namespace
} // namespace kp
