#include "platform/format.h"
#include "platform/system.h"
#include "sim/jit/llvm.h"
#include "sim/random_kernel.h"
#include "support/playground_run.h"
#include "syntax/text.h"

namespace kp {

namespace {

/// Each test holds compiled code against the interpreter.
class MachineCode : public testing::Test {
protected:
    void SetUp() override {
        if (!sim::jit::Llvm::instance())
            GTEST_SKIP() << "there is no LLVM";
    }

    static PlaygroundRun run(const std::string& file, bool checks, Compiling compiling,
                             InstructionSet set = InstructionSet::Avx512) {
        return PlaygroundRun(file, {.checks = checks, .tuning = {.instructionSet = set, .compiling = compiling}});
    }

    static void expectSame(const std::string& file, InstructionSet set = InstructionSet::Avx512) {
        for (const bool checks : {false, true}) {
            const PlaygroundRun interpreted = run(file, checks, Compiling::Never);
            const PlaygroundRun compiled = run(file, checks, Compiling::AtOnce, set);
            ASSERT_FALSE(interpreted.report.buffers.empty()) << interpreted.findingsText() << file;
            EXPECT_EQ(compiled.findingsText(), interpreted.findingsText()) << file;
            EXPECT_TRUE(compiled.bytes("out") == interpreted.bytes("out")) << "checks: " << checks << file;
        }
    }
};

class RandomKernels : public MachineCode, public testing::WithParamInterface<int> {};

// KERNELPAD_SEED moves on to other kernels.
TEST_P(RandomKernels, GiveTheSameBitsAndFindings) {
    struct Shape {
        int x;
        int y;
    };
    constexpr Shape shapes[] = {{64, 1}, {16, 8}, {32, 2}, {10, 6}, {48, 1}, {16, 3}};
    constexpr InstructionSet sets[] = {InstructionSet::Avx512, InstructionSet::Avx2, InstructionSet::Avx512,
                                       InstructionSet::Avx2, InstructionSet::Portable};
    const auto first = static_cast<std::uint32_t>(parseInteger(environmentVariable("KERNELPAD_SEED")).value_or(0));
    for (std::uint32_t seed = first + 6 * GetParam(); seed < first + 6 * (GetParam() + 1); ++seed) {
        SCOPED_TRACE(seed);
        const auto [x, y] = shapes[seed % std::size(shapes)];
        expectSame(playground(randomKernel("made", seed), formatted(R"(values = {{ n = {} }}
buffers.out = {{ type = "int", shape = "8 * n", init = -1 }}
buffers.in = {{ type = "int", shape = 1024, init = "i * 2654435761 % 1021 - 200" }}
launch = [{{ kernel = "made", grid = 3, block = [{}, {}], args = ["out", "in", "n"] }}])",
                                                                    3 * x * y, x, y)),
                   sets[seed % std::size(sets)]);
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomKernels, testing::Range(0, 3));

std::string withOneBuffer(std::string_view body, std::string_view more = "") {
    return playground(formatted("__global__ void k(int* out, int n) {{ const int t = threadIdx.x; {} }}", body),
                      formatted(R"({}
buffers.out = {{ type = "int", shape = 64, init = "i" }}
launch = [{{ kernel = "k", grid = 1, block = 64, args = ["out", 64] }}])",
                                more));
}

TEST_F(MachineCode, StaysInsideTheDevicesMemory) {
    for (const char* body : {"out[t + 1] = 1;", "out[t - 1] = 1;", "out[t] = out[n];", "out[t + (n << 24)] = 1;",
                             "((int*)(size_t)(n * 4096))[t] = 1;", "((int*)((char*)out + n / 32))[t] = 1;",
                             "out[(size_t)n << 34 | t] = 1;", "out[t - n] = 1;", "(out + n)[(unsigned)(t - n)] = 1;",
                             "(out - 2147483632LL)[(int)(t + 2147483568u + n)] = 1;",
                             "((char*)out - 2147483632LL)[(int)(t + 2147483568u + n)] = 1;"}) {
        SCOPED_TRACE(body);
        expectSame(withOneBuffer(body));
        EXPECT_TRUE(hasErrors(run(withOneBuffer(body), false, Compiling::AtOnce).report.findings));
    }
}

TEST_F(MachineCode, ServesRowsWhoseIdleLanesLieOutside) {
    for (const char* body : {"if (t >= 3) (out + n)[t - n - 3] = t;", "if (t < 60) out[t + 4] = t;",
                             "__shared__ int s[64]; s[t] = t; __syncthreads(); int v = t >= 5 ? s[t - 5] : 0; "
                             "__syncthreads(); out[t] = v + s[t];"}) {
        SCOPED_TRACE(body);
        expectSame(withOneBuffer(body));
        EXPECT_EQ(run(withOneBuffer(body), true, Compiling::AtOnce).findingsText(), "");
    }
}

TEST_F(MachineCode, EndsAtTheTimeLimit) {
    for (const char* body : {"unsigned x = t; while (n > 0) { x = x * 3 + 1; out[t] = x; }",
                             "unsigned x = t; while (n > 0) { x = x * 3 + 1; out[t] = x; __syncthreads(); }"}) {
        const std::string endless = withOneBuffer(body, "timeout = 0.3");
        for (const bool checks : {false, true})
            EXPECT_THAT(run(endless, checks, Compiling::AtOnce).findingsText(), testing::StartsWith("error timeout"));
    }
}

TEST_F(MachineCode, StopsWhenAsked) {
    const std::string endless = withOneBuffer("while (n > 0) { out[t] += 1; __syncthreads(); }", "timeout = 0");
    std::stop_source stopper;
    // The first reports of progress come before the launch.
    const auto stopSoon = [&stopper, reports = 0](const Progress&) mutable {
        if (++reports == 5)
            stopper.request_stop();
    };
    const PlaygroundRun stopped(endless, {.tuning = {.compiling = Compiling::AtOnce}}, {},
                                {stopper.get_token(), stopSoon});
    EXPECT_TRUE(stopped.report.stopped);
    EXPECT_GT(stopped.numbers("out")[63], 63);
}

TEST_F(MachineCode, TakesOverAWarpInTheMiddleOfItsLoop) {
    // The lanes wait at different places by the time that the code is ready.
    const std::string file = withOneBuffer(R"(unsigned x = t;
        if (t % 3) { for (int k = 0; k < 60000 * (t + 1); ++k) x = x * 5 + k; } else x = 7 * n;
        out[t] = x + t;)");
    EXPECT_EQ(run(file, true, Compiling::WhenHot).bytes("out"), run(file, true, Compiling::Never).bytes("out"));
}

} // namespace

} // namespace kp
