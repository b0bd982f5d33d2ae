#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/playground_file.h"
#include "infer/infer.h"
#include "model/guesses.h"
#include "plan/plan_check.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::HasSubstr;

const std::string place = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
const std::string pixel = "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";
const std::string scale = "__global__ void scale(float* v, int n) {" + place + "if (i < n) v[i] *= 2; }\n";

/// A source with the set-up that is inferred for it, after a run.
struct Inferred {
    explicit Inferred(std::string kernels, const Clues& clues = {}, std::initializer_list<const char*> missing = {})
        : source(std::move(kernels)) {
        for (const char* name : missing)
            EXPECT_TRUE(declareMissingName(name, source, clues, setup)) << name;
        setup = inferSetup(source, setup, clues, compile).setup;
        run.emplace(joinPlayground(source, writeSetup(setup)));
    }

    const LaunchSummary& launch(std::size_t number = 0) const { return run->report.launches.at(number); }
    std::string findings() const { return run->findingsText(); }

    std::string source;
    kp::Setup setup;
    std::optional<PlaygroundRun> run;
};

Clues hostCode(const std::string& code) { return {code, code}; }

TEST(Inference, SoundKernelsRunClean) {
    for (const std::string& source : {
             "__global__ void k(const float* a, const float* b, float* c, int m, int n, int depth) {" + pixel +
                 "if (y >= m || x >= n) return; float s = 0;"
                 "for (int p = 0; p < depth; ++p) s += a[y * depth + p] * b[p * n + x]; c[y * n + x] = s; }",
             "__global__ void k(const int* starts, const int* to, const float* v, float* sums, int rows) {" + place +
                 "if (i < rows) for (int e = starts[i]; e < starts[i + 1]; ++e) sums[i] += v[to[e]]; }",
             "__device__ float* rowOf(float* p, size_t pitch, int y) { return (float*)((char*)p + y * pitch); }"
             "__global__ void k(float* p, size_t pitch, int w, int h) {" +
                 pixel + "if (x < w && y < h) rowOf(p, pitch, y)[x] += 1; }",
             std::string("template <class T, int B> __global__ void k(T* v) { __shared__ T s[B]; int t = threadIdx.x;"
                         "s[t] = v[blockIdx.x * B + t]; __syncthreads(); v[blockIdx.x * B + t] = s[B - 1 - t]; }"),
             "__global__ void k(const float* v, int* bins, int n) {" + place +
                 "if (i < n) atomicAdd(&bins[(int)(v[i] * 5000)], 1); }",
         })
        EXPECT_EQ(Inferred(source).findings(), "") << source;
}

TEST(Inference, AnOverrunIsNotHiddenByALargerBuffer) {
    for (const std::string& body : {
             place + "if (i <= w) v[i] = 1;",
             place + "if (i < w) out[i] = v[i + 1];",
             place + "v[i] = 1;",
             pixel + "if (x < w && y < h) v[x * w + y] = 1;",
             pixel + "if (x < w && y < h) out[y * w + x] = v[min(y + 1, h) * w + x];",
         }) {
        const Inferred inferred("__global__ void k(float* v, float* out, int w, int h) {" + body + "}");
        ASSERT_FALSE(inferred.run->report.findings.empty()) << body;
        EXPECT_EQ(inferred.run->report.findings[0].kind, FindingKind::OutOfBounds) << body;
    }
}

TEST(Inference, HostCodeIsKeptRightOrWrong) {
    const Inferred filled(scale, hostCode("int main() { const int n = 300; float h[n], *d;\n"
                                          "for (int j = 0; j < n; j++) h[j] = j + 0.5f;\n"
                                          "cudaMalloc(&d, n * sizeof(float)); cudaMemcpy(d, h, sizeof h, kind);\n"
                                          "scale<<<n / 128, 128>>>(d, n); printf("));
    EXPECT_EQ(filled.launch().grid, (Dim3{2, 1, 1}));
    EXPECT_EQ(filled.run->numbers("d").at(255), 511);
    EXPECT_EQ(filled.run->numbers("d").at(256), 256.5);
    EXPECT_TRUE(filled.setup.guesses.empty());

    const auto findings = [](const std::string& code) { return Inferred(scale, hostCode(code)).findings(); };
    EXPECT_THAT(findings("cudaMalloc(&d, 256); cudaMemset(d, 0, 256); scale<<<1, 256>>>(d, 256);"),
                HasSubstr("d has 64 elements"));
    EXPECT_THAT(findings("int main() { cudaMalloc(&d, 1024); scale<<<1, 256>>>(d, 256);"),
                HasSubstr("nothing has written"));
    EXPECT_THAT(findings("float h[256]; scale<<<1, 256>>>(h, 256);"), HasSubstr("null pointer"));
}

TEST(Inference, ReadsPythonAndProse) {
    const Inferred python(scale, {"import cupy as cp\nrows, cols = 5, 2 ** 3\nv = cp.ones((rows, cols), 'float32')\n"
                                  "k = cp.RawKernel(code, 'scale')\nk((v.size // 16 + 1,), (16,), (v, v.size))\n"});
    EXPECT_EQ(python.launch().grid, (Dim3{3, 1, 1}));
    EXPECT_EQ(python.run->numbers("v"), std::vector<double>(40, 2));

    const Inferred prose(scale, {"I start it with 96 threads per block, and n is 2,000."});
    EXPECT_EQ(prose.launch().block, (Dim3{96, 1, 1}));
    EXPECT_EQ(prose.run->numbers("v").size(), 2000U);
}

TEST(Inference, OnlyPlausibleNamesAreDeclared) {
    const std::string source = "__global__ void k(Real* v, int count) { v[tid] = helper(cuont) * GAIN; }";
    kp::Setup setup;
    for (const char* name : {"tid", "helper", "cuont"})
        EXPECT_FALSE(declareMissingName(name, source, {}, setup)) << name;
    EXPECT_TRUE(declareMissingName("Real", source, {}, setup));
    EXPECT_TRUE(declareMissingName("GAIN", source, {"In my header the GAIN is 7."}, setup));
    EXPECT_EQ(setup.defines, (std::vector<NamedExpr>{{"Real", "float"}, {"GAIN", "7"}}));
}

TEST(Inference, AGuessLastsUntilItsFieldChanges) {
    const kp::Setup setup = Inferred(scale).setup;
    std::string text = writeSetup(setup);
    EXPECT_EQ(parseSetup(text).setup, setup);
    Finding finding{.kind = FindingKind::OutOfBounds, .launch = 0, .buffer = "v"};
    noteGuesses(setup, finding);
    EXPECT_THAT(finding.hint, HasSubstr("n = 1000"));

    const kp::Setup edited = parseSetup(text.replace(text.find("n = 1000"), 8, "n = 77")).setup;
    EXPECT_FALSE(guessAt(edited, "values.n"));
    EXPECT_TRUE(guessAt(edited, "launch.0.block.0"));
}

TEST(Inference, AStencilIsOfferedALoopThatConverges) {
    const auto looped = [](const Inferred& inferred) {
        const CompileRequest request = compileRequestFor(inferred.source, inferred.setup, simulatorProfiles()[0], "");
        return withStencilLoop(inferred.source, inferred.setup, compile(request));
    };
    const Inferred chequered(
        "__global__ void k(float* u, int n, int row, int side) {" + pixel +
            "if (x < 1 || y < 1 || x > n - 2 || y > n - 2 || (x + y) % 2 != side) return;"
            "int at = y * row + x; if (at < n * row) u[at] = (tex2D(plate, x - 1, y) + tex2D(plate, x + 1, y) +"
            "tex2D(plate, x, y - 1) + tex2D(plate, x, y + 1)) / 4; }",
        {"For the test n is 21."}, {"plate"});
    const PlaygroundRun run(joinPlayground(chequered.source, writeSetup(looped(chequered).value_or(kp::Setup{}))));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_TRUE(run.report.loop.converged);
    // By symmetry, the middle has a quarter of the one warm edge's 100.
    EXPECT_NEAR(run.numbers("u").at(10 * 21 + 10), 25, 0.1);
    EXPECT_FALSE(looped(Inferred(scale)));
}

TEST(Inference, AfterAFloodOfAssignmentsSizesAreKeptAsPlainNumbers) {
    const Inferred flooded(
        scale, hostCode("void a() { int pitch = 1 + 1; } void b() { a(); a(); a(); a(); a(); a(); a(); }"
                        "void c() { b(); b(); b(); b(); b(); b(); b(); }"
                        "int main() { c(); c(); c(); c(); c(); c(); c(); int count = 3 * 32; float half = 1.0 / 2;"
                        "float* v; cudaMalloc(&v, count * sizeof(float)); scale<<<3, 64 * half>>>(v, count); }"));
    EXPECT_FALSE(findNamed(flooded.setup.values, "count"));
    EXPECT_EQ(flooded.launch().block[0], 32);
    EXPECT_EQ(flooded.run->numbers("v").size(), 96);
}

TEST(Inference, FindsTheCardThatAPostNames) {
    EXPECT_EQ(profileNamedIn("My laptop has a GeForce GT 755M."), "sim:gt755m");
    EXPECT_EQ(profileNamedIn("It fails on a Tesla T4 only"), "sim:t4");
    EXPECT_EQ(profileNamedIn("float t4 = t3 * gtx9700;"), "");
}

} // namespace
} // namespace kp
