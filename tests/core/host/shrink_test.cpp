#include "formats/playground_file.h"
#include "host/shrink/forecast.h"
#include "host/shrink/smaller_numbers.h"
#include "model/apply_fix.h"
#include "syntax/source_edits.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using shrink::Forecast;
using testing::HasSubstr;

constexpr const char* scale =
    "__global__ void scale(float* a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }\n";

/// A program whose run is acted out. Its line of interest holds the word HERE.
class Shrinking : public testing::Test {
protected:
    void given(const std::string& source, const std::string& header = {}) {
        files = {{.text = source}, {"sizes.h", header}};
        line = 1 + static_cast<int>(std::ranges::count(source.substr(0, source.find("HERE")), '\n'));
        forecast.emplace(files, arguments, limit);
        now = 0;
    }

    /// Until the launch ends, the forecast gives up or the limit is reached.
    void launch(double seconds, std::int64_t blocks = 1 << 16) {
        const double start = now;
        forecast->startLaunch(line, "scale", blocks, now);
        for (; now < start + seconds && goesOn(); now += 0.01) {
            const auto all = static_cast<double>(blocks);
            forecast->noteProgress(std::floor((now - start) / seconds * all) / all, now);
        }
        if (goesOn())
            forecast->endLaunch(now);
    }

    void launchOften(int times, double seconds) {
        for (int turn = 0; turn < times && goesOn(); ++turn)
            launch(seconds);
    }

    void stayOnHost() {
        for (; goesOn(); now += 0.5) {
            if (forecast->asksWhereHostIs(now))
                forecast->noteHost(line, now);
        }
        forecast->noteHost(line, now);
    }

    bool goesOn() const { return !forecast->isHopeless() && (limit.isPerLaunch || now < limit.seconds); }

    Finding timeout() {
        Finding finding{.kind = FindingKind::Timeout};
        forecast->explainTimeout(finding, now);
        return finding;
    }

    std::string fixed(int file = 0) { return textAfter(timeout().fix.value_or(Fix{}).edits, files[file]); }

    std::string fixedAfterLaunch(const std::string& source, double seconds) {
        given(source);
        launch(seconds);
        return fixed();
    }

    std::vector<SourceFile> files;
    std::vector<std::string> arguments;
    Forecast::Limit limit{.seconds = 60};
    std::optional<Forecast> forecast;
    int line = 0;
    double now = 0;
};

std::string sourceAround(const std::string& body) {
    return scale + ("int main(int argc, char** argv) {\n" + body) + "\n}\n";
}

TEST_F(Shrinking, ALongLaunchIsGivenUpWithinSecondsWithItsProjectedTime) {
    given(sourceAround("const int n = 1 << 28;\nscale<<<n / 256, 256>>>(a, n); // HERE"));
    launch(600);
    EXPECT_LT(now, 3);
    const Finding finding = timeout();
    EXPECT_NEAR(finding.projectedSeconds.value_or(0), 600, 30);
    EXPECT_THAT(finding.message, HasSubstr("10 minutes"));
    EXPECT_EQ(finding.line, line);
    EXPECT_EQ(finding.fix.value_or(Fix{}).label, "Lower n to 1 << 21");
}

TEST_F(Shrinking, WhatEndsInTimeIsLeftAlone) {
    const std::string once = sourceAround("scale<<<1 << 20, 256>>>(a, n); // HERE");
    given(once);
    launch(58);
    EXPECT_FALSE(forecast->isHopeless());

    // The blocks get lighter from the first to the last, and all are done after 55 s.
    given(once);
    forecast->startLaunch(line, "scale", 1 << 20, 0);
    for (; now < 55; now += 0.01)
        forecast->noteProgress(1 - std::sqrt(1 - now / 55), now);
    EXPECT_FALSE(forecast->isHopeless());

    // The first blocks end, and then one waits for ever.
    given(once);
    forecast->startLaunch(line, "scale", 1 << 20, 0);
    for (; now < 60; now += 0.01)
        forecast->noteProgress(std::min(now, 0.5) / 100, now);
    EXPECT_FALSE(forecast->isHopeless());
    EXPECT_FALSE(timeout().fix);

    limit.seconds = 0;
    given(once);
    forecast->startLaunch(line, "scale", 1 << 20, 0);
    for (; now < 60; now += 0.01)
        forecast->noteProgress(now / 1e5, now);
    EXPECT_FALSE(forecast->isHopeless());
}

TEST_F(Shrinking, ALoopOfLaunchesLosesRepeatsBeforeItsSize) {
    given(sourceAround(
        "int n = 1 << 20, reps = 5000;\nfor (int r = 0; r < reps; r++)\nscale<<<n / 256, 256>>>(a, n); // HERE"));
    launchOften(5000, 0.1);
    EXPECT_LT(now, 3);
    EXPECT_NEAR(timeout().projectedSeconds.value_or(0), 500, 60);
    EXPECT_THAT(timeout().message, HasSubstr("of 5,000 times"));
    EXPECT_THAT(fixed(), HasSubstr("int n = 1 << 20, reps = 20;"));
}

TEST_F(Shrinking, ALoopThatMayEndEarlyIsNotProjected) {
    for (const char* loop : {"for (int r = 0; r < 5000; r++) { if (done()) break;", "while (r++ < 5000 && e > 1e-3) {",
                             "for (int r = 0; r < 5000; r++) if (r < 20) {",
                             "int m = 5000; scanf(\"%d\", &m); for (int r = 0; r < m; r++) {",
                             "int m = 5000; if (quick) m = 20; for (int r = 0; r < m; r++) {",
                             "for (int r = 0; r < 5000; r++) { r += 250;", "for (int r = 1; r < 5000; r *= 2) {"}) {
        given(sourceAround(loop + std::string("\nscale<<<4096, 256>>>(a, n); // HERE\n}")));
        launchOften(20, 1);
        EXPECT_FALSE(forecast->isHopeless()) << loop;
    }
}

TEST_F(Shrinking, RepeatsThatCostNothingAreNotProjected) {
    given(sourceAround("for (int r = 0; r < 100; r++)\nscale<<<4096, 256>>>(a, n); // HERE"));
    launch(10);
    launchOften(99, 0.001);
    EXPECT_FALSE(forecast->isHopeless());
}

TEST_F(Shrinking, ALimitForEachLaunchAllowsLongLoops) {
    limit.isPerLaunch = true;
    given(sourceAround("for (int r = 0; r < 5000; r++)\nscale<<<1 << 20, 256>>>(a, n); // HERE"));
    launchOften(10, 20);
    EXPECT_FALSE(forecast->isHopeless());
    launch(600);
    EXPECT_TRUE(forecast->isHopeless());
}

TEST_F(Shrinking, SizesAreFoundWhereverTheyAreWritten) {
    const std::string launchOfN = "\nscale<<<(n + 255) / 256, 256>>>(a, n); // HERE";
    const std::pair<const char*, const char*> cases[] = {
        {"size_t n = 64ULL * 1024 * 1024;", "n = 1ULL * 512 * 1024;"},
        {"int n = 100000000;", "n = 800000;"},
        {"int n = (int)1e8;", "n = (int)800000.0;"},
        {"int power = 28; int n = 1 << power;", "power = 21;"},
        {"int n = argc > 1 ? atoi(argv[1]) : 1 << 28;", ": 1 << 21;"},
        {"int n; if (argc == 1) n = 1 << 28; else n = atoi(argv[1]);", "n = 1 << 21;"},
        {"int sizes[] = {1 << 10, 1 << 28}; for (int n : sizes)", "{1 << 10, 1 << 21}"},
        {"for (int n = 1; n <= 100000000; n *= 10)", "n <= 50000;"},
        {"Options o; o.count = 1 << 28; int n = o.count;", "o.count = 1 << 21;"},
        {"std::vector<float> v(1 << 28); int n = v.size();", "v(1 << 21)"},
    };
    for (const auto& [written, lowered] : cases)
        EXPECT_THAT(fixedAfterLaunch(sourceAround(written + launchOfN), 600), HasSubstr(lowered));
    EXPECT_THAT(
        fixedAfterLaunch(scale + ("void test(int n = 1 << 28) {" + launchOfN) + "\n}\nint main() { test(); }", 600),
        HasSubstr("n = 1 << 21)"));
}

TEST_F(Shrinking, ARecursionDoesNotHideTheSize) {
    const std::string source = "int fib(int k) { return k < 2 ? k : fib(k - 1) + fib(k - 2); }\n" +
                               sourceAround("int n = 1 << 28;\nscale<<<(fib(40) % 2 + n) / 256, 256>>>(a, n); // HERE");
    EXPECT_THAT(fixedAfterLaunch(source, 600), HasSubstr("n = 1 << 21;"));
}

TEST_F(Shrinking, AHeadersConstantIsEditedThroughTheSetup) {
    given(sourceAround("scale<<<BLOCKS(COUNT), THREADS>>>(a, COUNT); // HERE"),
          "#define THREADS 1024\n#define COUNT \\\n  (1 << 28)\n#define BLOCKS(n) (((n) + THREADS - 1) / THREADS)\n");
    launch(600);
    EXPECT_EQ(fixed(), files[0].text);
    kp::Setup setup{.program = true};
    applyFix(timeout(), setup);
    const ParsedSetup reread = parseSetup(writeSetup(setup));
    EXPECT_TRUE(reread.findings.empty());
    EXPECT_THAT(textAfter(reread.setup.edits, files[1]), HasSubstr("1024\n#define COUNT \\\n  (1 << 21)\n"));
    EXPECT_THROW(textAfter(setup.edits, {"sizes.h", "#define COUNT 5\n"}), InputError);
}

TEST_F(Shrinking, SizesThatFitEachOtherStillDo) {
    const std::string square = fixedAfterLaunch(R"(#define TILE 32
__global__ void scale(float* a, int n) { __shared__ float tile[TILE][TILE]; for (int k = 0; k < n / TILE; ++k) a[k] = 0; }
int main() {
    const int width = 8192, height = 8192, cells = 67108864, padded = 8194;
    cudaMalloc(&a, cells * sizeof(float));
    cudaMalloc(&b, padded * padded);
    dim3 block(TILE, TILE), grid(width / block.x, height / block.y);
    scale<<<grid, block>>>(a, width); // HERE
})",
                                                2000);
    EXPECT_THAT(square, HasSubstr("width = 1024, height = 1024, cells = 1048576, padded = 1026;"));
    EXPECT_THAT(square, HasSubstr("#define TILE 32"));

    EXPECT_THAT(
        fixedAfterLaunch(sourceAround("int n = 268435456, blocks = 262144, threads = 1024;\ncudaMalloc(&a, 4 * n);\n"
                                      "scale<<<blocks, threads>>>(a, n); // HERE"),
                         600),
        HasSubstr("n = 2097152, blocks = 2048, threads = 1024;"));
    EXPECT_THAT(fixedAfterLaunch(
                    sourceAround("int n = 1 << 28; int side = sqrt(n);\nscale<<<side, 256>>>(a, n); // HERE"), 600),
                HasSubstr("n = 1 << 14;"));
}

TEST_F(Shrinking, ADivisionGetsNoRemainder) {
    EXPECT_THAT(fixedAfterLaunch(sourceAround("int n = 96000000;\nscale<<<n / 384, 384>>>(a, n); // HERE"), 600),
                HasSubstr("n = 240000;"));
    EXPECT_THAT(fixedAfterLaunch(sourceAround("int n = 1 << 28, chunk = 1 << 26, parts = n / chunk;\n"
                                              "scale<<<n / 256, 256>>>(a, n); // HERE"),
                                 600),
                HasSubstr("n = 1 << 26,"));
}

TEST_F(Shrinking, ALaunchMayHaveSpacesInItsBrackets) {
    EXPECT_THAT(fixedAfterLaunch(sourceAround("int n = 1 << 28;\nscale << <n / 256, 256 >> > (a); // HERE"), 600),
                HasSubstr("n = 1 << 21;"));
}

TEST_F(Shrinking, NoGridIsLeftWithoutBlocks) {
    EXPECT_THAT(
        fixedAfterLaunch(sourceAround("int n = 1 << 24;\nscale<<<n / (1024 * 1024) - 1, 256>>>(a, n); // HERE"), 600),
        HasSubstr("n = 1 << 21;"));
}

TEST_F(Shrinking, SizesAreFollowedThroughPointersToFunctions) {
    EXPECT_THAT(fixedAfterLaunch(scale + std::string("void first(int n) {\nscale<<<n / 256, 256>>>(a, n); // HERE\n}\n"
                                                     "int main() { void (*ways[])(int) = {first}; ways[0](1 << 28); }"),
                                 600),
                HasSubstr("ways[0](1 << 21)"));
}

TEST_F(Shrinking, ADefaultThatAnArgumentReplacesIsNotTheCause) {
    arguments = {"268435456"};
    given(sourceAround("int n = 1 << 27; if (argc > 1) n = atoi(argv[1]);\ncudaMalloc(&a, n);\n"
                       "scale<<<n / 256, 256>>>(a, n); // HERE"));
    launch(600);
    EXPECT_FALSE(timeout().fix);
    EXPECT_THAT(timeout().hint, HasSubstr("arguments"));
}

TEST_F(Shrinking, SlowHostLoopsAreProjectedOrShrunkAtTheLimit) {
    const auto product = [](const std::string& size) {
        return "void multiply(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)\n"
               "for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j]; // HERE\n}\n"
               "int main() { multiply(" +
               size + "); }";
    };
    given(product("8192"));
    stayOnHost();
    EXPECT_LT(now, 3);
    EXPECT_THAT(timeout().message, HasSubstr("549,755,813,888 turns"));
    EXPECT_THAT(fixed(), HasSubstr("multiply(512)"));

    given(product("2048"));
    stayOnHost();
    EXPECT_FALSE(timeout().projectedSeconds);
    EXPECT_THAT(fixed(), HasSubstr("multiply(512)"));

    given(sourceAround("float a[1000]; for (int i = 0; i < 1000; i++) a[i] = 0;\nwhile (true) {} // HERE"));
    stayOnHost();
    EXPECT_FALSE(timeout().fix);
}

TEST_F(Shrinking, MemoryThatIsLackingLowersTheSize) {
    given(sourceAround("size_t n = 1ULL << 34;\ncudaMalloc(&a, n * sizeof(float)); // HERE"));
    Finding finding{.kind = FindingKind::ApiError, .line = line};
    forecast->explainLackOfMemory(finding, 8LL << 30);
    EXPECT_EQ(finding.fix.value_or(Fix{}).label, "Lower n to 1ULL << 26");
}

TEST_F(Shrinking, AnyTextIsTaken) {
    const std::string whole =
        sourceAround("dim3 g(1 << 12, N[2]);\n#define F(x) F(x)\ndo { for (int i = F(1); i < n; "
                     "i += i) scale<float><<<g, (int)n ? 1 : 2>>>(a, n); } while (n-- > 0); // HERE");
    for (std::size_t length = 0; length < whole.size(); ++length) {
        for (const std::string& part : {whole.substr(0, length), whole.substr(length)}) {
            given(part);
            launch(1e4, 1 << 30);
            EXPECT_NO_THROW(fixed()) << part;
        }
    }
    for (const std::string& body :
         {std::string(20'000, '('), std::string("#define F(x) F(x) + F(x)\nk<<<F(1), 1>>>();")}) {
        given(sourceAround(body + "// HERE"));
        launch(600);
        EXPECT_FALSE(timeout().fix);
    }
}

TEST(SmallerNumbers, KeepTheirKind) {
    EXPECT_EQ(shrink::smallerNumbers(4096).front(), 2048);
    EXPECT_EQ(shrink::smallerNumbers(5000).front(), 2000);
    EXPECT_EQ(shrink::smallerNumbers(1025).front(), 513);
    EXPECT_EQ(shrink::smallerNumbers(33 * 1024L).front(), 33 * 512);
}

} // namespace
} // namespace kp
