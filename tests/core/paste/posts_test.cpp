// What a post says around its kernel, and the hints for the mistakes that posts are about.
#include "platform/format.h"
#include "support/kpad_process.h"
#include "support/posted_run.h"

#include <gmock/gmock.h>
#include <set>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string place = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
const std::string pixel = "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";
const std::string racy = "__global__ void count(int* total) {\n*total += threadIdx.x;\n}\n";
const std::string sound = "__global__ void count(int* total) {\natomicAdd(total, threadIdx.x);\n}\n";

std::string matrixKernel(const std::string& across, const std::string& down) {
    return formatted(
        "__global__ void k(float* v, int {0}, int {1}) {{ {2} if (x < {0} && y < {1}) v[y * {0} + x] = 1; }}\n", across,
        down, pixel);
}

TEST(Posts, TheSizeOfTheDataComesFromTheProse) {
    const PostedRun image("My image is 320x200, with blocks of 8x8 threads.\n" + matrixKernel("width", "height"));
    EXPECT_EQ(image.value("width") + " " + image.value("height"), "320 200");
    EXPECT_EQ(image.run->report.launches.at(0).block, (Dim3{8, 8, 1}));
    const PostedRun matrix("It works for a 4 by 4 matrix; but not for 70 by 90.\n" + matrixKernel("q", "p"));
    EXPECT_EQ(matrix.value("p") + " " + matrix.value("q"), "70 90");
    const std::string flat = "__global__ void k(float* v, int n) {" + place + "if (i < n) v[i] = 1; }\n";
    EXPECT_EQ(PostedRun("Image size: 64 x 48\n" + flat).value("n"), "3072");
    EXPECT_EQ(PostedRun("I have a vector with 5,000 elements.\n" + flat).value("n"), "5000");
    for (const char* other :
         {"I use a 5x5 filter on the image.\n", "Each thread takes 4 elements.\n", "It is at 0x100.\n"})
        EXPECT_EQ(PostedRun(other + flat).value("n"), "1000") << other;
}

TEST(Posts, ASizeThatWouldTakeTooLongStaysAGuess) {
    const PostedRun post("The matrices are 8192x8192.\n__global__ void k(const float* a, float* c, int n) {" + pixel +
                         "if (x < n && y < n) for (int k = 0; k < n; ++k) c[y * n + x] += a[y * n + k]; }\n");
    EXPECT_EQ(post.findings(), "");
    EXPECT_THAT(post.paste.setupText, HasSubstr("8,192 × 8,192 would take too long"));
}

TEST(Posts, GuessesDifferFromEachOther) {
    const PostedRun post(
        "__global__ void k(const float* a, const float* b, float* c, int m, int n, int depth, float "
        "alpha, float beta) {" +
        pixel +
        "if (x >= n || y >= m) return; float s = 0; for (int t = 0; t < depth / 16; ++t) for (int p = 0; "
        "p < n / 16; ++p) s += a[y * depth + t] * b[p * n + x]; c[y * n + x] = alpha * s + beta; }\n");
    std::set<std::string> values;
    for (const char* name : {"m", "n", "depth", "alpha", "beta"})
        values.insert(post.value(name));
    EXPECT_EQ(values.size(), 5U) << post.paste.setupText;

    const PostedRun scatter("__global__ void k(const int* to, int* out, int n) {" + place +
                            "if (i < n) out[to[i]] = i; }\n");
    EXPECT_EQ(scatter.findings(), "");
    EXPECT_NE(scatter.run->numbers("out"), scatter.run->numbers("to"));
}

TEST(Posts, AVariableThatIsPassedTwiceIsGuessedOnce) {
    const PostedRun post(matrixKernel("w", "h") +
                         "void twice(float* v, int side) {\n"
                         "k<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(v, side, side);\n"
                         "k<<<dim3(side / 16, side / 32), dim3(16, 16)>>>(v, side, side / 2); }\n");
    EXPECT_EQ(post.findings(), "");
    EXPECT_EQ(post.setup().values.size(), 1U) << post.paste.setupText;
}

TEST(Posts, TheAskersKernelRunsFirst) {
    const std::string question = "Why is my total wrong?\n";
    const std::string posts[] = {
        "/* " + question + racy + "*/\n", "/* " + question + racy + "*/\n" + sound,
        "// " + question + "// __global__ void count(int* total) {\n// *total += threadIdx.x;\n// }\n" + sound,
        "/*\n * global void count(int* total) {\n * *total += threadIdx.x;\n * }\n */\n",
        question + racy.substr(11) + "You need an atomic there:\n" + sound};
    for (const std::string& post : posts)
        EXPECT_THAT(PostedRun(post).findings(), HasSubstr("race at line 3")) << post;
    for (const char* remark : {"The first version, which was slow:\n", "Question 2: what is wrong here?\n"}) {
        const std::string source = formatted("/* {}{}*/\n{}", remark, racy, sound);
        EXPECT_EQ(PostedRun(source).paste.source, source);
    }
    const std::string dotted =
        question + "__global__ void count(int* total) {\n...\n*total += 1;\n}\nDo it like this:\n" + sound;
    EXPECT_THAT(PostedRun(dotted).findings(), HasSubstr("warning compile at line 2: the post's first kernel"));
}

TEST(Posts, VersionsOfAKernelHaveTitlesThatDiffer) {
    const Paste paste = PostedRun(racy + "Do it like this:\n" + sound + "So you mean this?\n" + sound).paste;
    std::vector<std::string> titles;
    std::ranges::transform(paste.choices, std::back_inserter(titles), &PasteChoice::title);
    EXPECT_THAT(titles,
                testing::ElementsAre("count, version 1", "count, version 2 with \"atomicAdd(total, threadIdx.x)\"",
                                     "count, version 3"));
}

TEST(Posts, AMainThatIsCutOffBeforeItsLaunchIsNotClosed) {
    const PostedRun post(racy + "int main() {\n  int* total;\n  cudaMalloc(&total, 4);\n", {.takesOffers = true});
    EXPECT_TRUE(post.paste.leavesOutMain);
    EXPECT_THAT(post.findings(), HasSubstr("race at line 2"));
}

TEST(Posts, APrototypeAndItsDefinitionAgreeOnGlobal) {
    EXPECT_THAT(PostedRun("See:\nvoid count(int*);\n" + sound).paste.source, HasSubstr("__global__ void count(int*);"));
    EXPECT_THAT(PostedRun("See:\n__global__ void set(int* a);\nvoid set(int* a) { *a = 1; }\n").paste.source,
                HasSubstr("__global__ void set(int* a) {"));
    // A host function of the same name.
    EXPECT_THAT(PostedRun("See:\nvoid count(float* v, int n);\n" + sound).paste.source,
                Not(HasSubstr("__global__ void count(f")));
}

TEST(Posts, EatenTemplateArgumentsComeBack) {
    const std::string helper = "template <int SIZE, class T> __device__ T last(const T* s) { return s[SIZE - 1]; }\n";
    const auto repaired = [&](const std::string& kernel) { return PostedRun(helper + kernel).paste.source; };
    EXPECT_THAT(repaired("template <unsigned B> __global__ void k(int* a) { a[B] = last(a) + last(a); }\n"),
                HasSubstr("last<B>(a) + last<B>(a)"));
    EXPECT_THAT(repaired("__global__ void k(float* a) {\nfloat2* p = reinterpret_cast(a); p->x = 1; }\n"),
                HasSubstr("reinterpret_cast<float2*>(a)"));
    EXPECT_THAT(repaired("template <int A, int B> __global__ void k(int* a) { a[A] = last(a + B); }\n"),
                HasSubstr("last(a + B)"));
}

TEST(Posts, AKernelThatLaunchesAKernelGetsAMain) {
    const Paste paste = readPaste({.text = "__global__ void child(int* v) { v[threadIdx.x] = 1; }\n"
                                           "__global__ void parent(int* v) { if (v) child<<<1, 8>>>(v); }\n"
                                           "I start it with parent<<<1, 1>>>(v) and it fails.\n"},
                                  compile);
    EXPECT_TRUE(paste.compiles);
    EXPECT_TRUE(parseSetup(paste.setupText).setup.program);
    EXPECT_THAT(paste.source, AllOf(HasSubstr("child<<<1, 8>>>(v);"), HasSubstr("int main() {")));
}

TEST(Posts, AKernelIsFoundInPythonsComments) {
    const PostedRun post(
        "import cupy as cp\n# k = cp.RawKernel(r'''\n# #define STEP 2\n# extern \"C\" __global__ void k(int* a) {\n"
        "#     if (threadIdx.x < 64)\n#         a[threadIdx.x * STEP] = 1;\n# }\n# ''', 'k')\n#\n"
        "# a = cp.zeros(8, cp.int32)\n# k((1,), (8,), (a,))\n");
    EXPECT_THAT(post.findings(), AllOf(HasSubstr("out-of-bounds"), HasSubstr("a has 8 elements")));
    EXPECT_THAT(
        PostedRun("#__global__ void k(int* a) {\n#if (threadIdx.x < 4) a[threadIdx.x] = 1;\n#}\n").paste.setupText,
        HasSubstr("kernel = \"k\""));
}

TEST(Posts, AKernelThatPythonCommentsOutGivesWayToALiveOne) {
    const PostedRun post("# __global__ void old(int* a) {\n#     a[-1] = 1;\n# }\n#define ONE 1\n"
                         "# define KERNEL(name) __global__ void name(int* a) { a[threadIdx.x] = ONE; }\n__global__ "
                         "void now(int* a) { a[threadIdx.x] = ONE; }\n");
    EXPECT_EQ(post.findings(), "");
    EXPECT_TRUE(post.paste.choices.empty());
    EXPECT_EQ(post.setup().launches.at(0).kernel, "now");
}

TEST(Posts, TheVerdictOnAnAddedMainSaysThatItsDataWereGuessed) {
    const std::string kernels = "__global__ void child(int* v) { v[threadIdx.x] = 1; }\n"
                                "__global__ void parent(int* v) { if (threadIdx.x == 0) child<<<1, 8>>>(v); }\n";
    const ScratchFolder folder;
    folder.write("post.txt", kernels);
    folder.write(
        "whole.cu",
        kernels +
            "int main() { int* v; cudaMalloc(&v, 32); parent<<<1, 1>>>(v); cudaDeviceSynchronize(); cudaFree(v); }\n");
    const KpadResult guessed = runKpad(folder, "run --device sim post.txt");
    EXPECT_THAT(guessed.output + guessed.diagnostics, HasSubstr("No problems found with guessed data"));
    const KpadResult whole = runKpad(folder, "run --device sim whole.cu");
    EXPECT_THAT(whole.output + whole.diagnostics,
                AllOf(HasSubstr("No problems found"), testing::Not(HasSubstr("guessed"))));
}

TEST(Posts, OtherLanguagesAreNamed) {
    EXPECT_THAT(PostedRun("from numba import cuda\n@cuda.jit\ndef k(a):\n    a[cuda.grid(1)] = 1\n").findings(),
                HasSubstr("line 2: this kernel is Python for Numba, not CUDA C++"));
    EXPECT_THAT(PostedRun("@triton.jit\ndef k(p):\n    tl.store(p + tl.program_id(0), 1)\n").findings(),
                HasSubstr("Triton"));
    EXPECT_EQ(PostedRun("I ported this from @cuda.jit and it is fine.\n" + sound).findings(), "");
}

TEST(Hints, NameTheComponentAndTheMask) {
    const auto hintFor = [](const std::string& body) {
        return compile({.source = "__global__ void k(int* a, int v) {\n" + body + "\n}"}).findings.at(0).hint;
    };
    for (const char* body :
         {"a[threadIdx] = 1;", "*a = threadIdx;", "*a = blockIdx.x * blockDim.x + threadIdx;", "*a = threadIdx.X;"})
        EXPECT_THAT(hintFor(body), HasSubstr("write threadIdx.x")) << body;
    EXPECT_EQ(hintFor("a[threadIdx.x][0] = 1;"), "");
    EXPECT_THAT(hintFor("*a = __shfl_down_sync(v, 1);"), HasSubstr("__shfl_down_sync(0xffffffff, v, 1)"));
    EXPECT_THAT(hintFor("*a = __ballot_sync(v > 0);"), HasSubstr("__ballot_sync(0xffffffff, v > 0)"));
    EXPECT_THAT(hintFor("a[v, 1] = 0;"), HasSubstr("a[v * columns + 1]"));
    EXPECT_THAT(PostedRun("__global__ void k(int* a) { a[threadIdx.x] = __shfl_xor_sync(a[threadIdx.x], 1, 32); }\n")
                    .findings(),
                HasSubstr("a[threadIdx.x] is taken for the mask"));
}

TEST(Hints, NameThePitch) {
    const auto findings = [](const std::string& cell) {
        return PostedRun("__global__ void k(float* v, size_t pitch, int w, int h) {" + pixel + "if (x < w && y < h) " +
                         cell +
                         " = 1; }\nIt is launched as follows:\ncudaMallocPitch(&d, &pitch, 50 * sizeof(float), 32);\n"
                         "k<<<dim3(4, 2), dim3(16, 16)>>>(d, pitch, 50, 32);\n")
            .findings();
    };
    EXPECT_EQ(findings("((float*)((char*)v + y * pitch))[x]"), "");
    EXPECT_THAT(findings("v[y * pitch + x]"), HasSubstr("cudaMallocPitch, it counts bytes"));
    EXPECT_THAT(findings("((float*)((char*)v) + y * pitch)[x]"), HasSubstr("cudaMallocPitch, it counts bytes"));
    EXPECT_THAT(findings("v[y * w + x]"), HasSubstr("rows lie a pitch apart, not a width"));
    EXPECT_THAT(findings("v[(y + 1) * (pitch / 4) + x]"),
                AllOf(HasSubstr("out-of-bounds"), Not(HasSubstr("counts bytes"))));
}

} // namespace
} // namespace kp
