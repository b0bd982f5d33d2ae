#include "formats/playground_file.h"
#include "platform/resources.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::HasSubstr;

const std::filesystem::path tests = KERNELPAD_SOURCE_DIR "/tests";

std::string inQuotes(const std::filesystem::path& file) { return "'" + file.string() + "'"; }

class Exported : public testing::TestWithParam<const char*> {};

TEST_P(Exported, ComputesTheSameBuffers) {
    const std::filesystem::path file = tests / GetParam();
    const PlaygroundRun original(readFile(file, 1 << 20), {},
                                 [&](RunRequest& request) { request.folder = file.parent_path(); });
    ASSERT_EQ(original.findingsText(), "");
    const ScratchFolder folder;
    const KpadResult exported = runKpad(folder, "export --device sim " + inQuotes(file));
    ASSERT_EQ(exported.status, 0) << exported.diagnostics;

    const PlaygroundRun program(playground(exported.output, "program = true\n"));
    EXPECT_EQ(program.findingsText(), "");
    EXPECT_EQ(program.report.program.status, 0);
    std::vector<std::vector<std::byte>> computed;
    computed.reserve(program.report.buffers.size());
    for (const BufferResult& buffer : program.report.buffers)
        computed.push_back(program.bytes(buffer.layout.name));
    for (const auto& [layout, compared, mismatches, expects, previous] : original.report.buffers) {
        // Padding and addresses differ. What kernels make of such buffers is compared.
        if (layout.pitch == layout.columns() && std::ranges::none_of(leavesOf(layout.type), &Leaf::isPointer)) {
            EXPECT_GT(std::ranges::count(computed, original.bytes(layout.name)), 0) << layout.name;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Exported,
                         testing::Values("playgrounds/every_key.cu", "playgrounds/old_warp_functions.cu",
                                         "../samples/vector_add.cu", "cases/conformance/structs.cu",
                                         "cases/conformance/texture_2d_modes.cu", "cases/conformance/bitonic_sort.cu"),
                         [](const testing::TestParamInfo<const char*>& file) {
                             return std::filesystem::path(file.param).stem().string();
                         });

TEST(Export, FailsWhereTheResultIsNotExpected) {
    const ScratchFolder folder;
    folder.write("a.cu", playground("__global__ void k(int* a) { a[threadIdx.x] = 1; }",
                                    "buffers.a = { type = 'int', shape = [4], expect = 'i' }\n"
                                    "launch = [{ kernel = 'k', grid = 1, block = 4, args = ['a'] }]\n"));
    const PlaygroundRun program(playground(runKpad(folder, "export a.cu").output, "program = true\n"));
    EXPECT_EQ(program.report.output, "a: 1 1 1 1\n3 mismatches\n");
    EXPECT_EQ(program.report.program.status, 1);
}

/// What the exported program prints last, and its status.
std::string endOfExported(const std::string& source, const std::string& setup) {
    const ScratchFolder folder;
    folder.write("a.cu", playground(source, setup));
    const KpadResult exported = runKpad(folder, "export a.cu");
    const PlaygroundRun program(playground(exported.output, "program = true\n"));
    const std::string& output = program.report.output;
    return exported.diagnostics + program.findingsText() + output.substr(output.rfind('\n', output.size() - 2) + 1) +
           std::to_string(program.report.program.status.value_or(-1));
}

TEST(Export, ComparesWithAReferenceFunction) {
    // The kernel errs in out[3], by a rounding error in out[4], and in a cell that the reference leaves out.
    const std::string source = R"(#include <vector>
float twice(float x) { return 2 * x; }
float error(int i) { return i == 3 || i == 7 ? 1 : i == 4 ? 1e-6f : 0; }
__global__ void k(const float* in, float* out, int* scratch) {
    out[threadIdx.x] = twice(in[threadIdx.x]) + error(threadIdx.x);
    scratch[threadIdx.x] = 1;
}
void plain(const float* in, float* out, int* scratch) {
    const std::vector<float> all(in, in + 7);
    for (float x : all) *out++ = twice(x);
})";
    EXPECT_EQ(endOfExported(source, R"(buffers.in = { type = 'float', shape = 8, init = 'i' }
buffers.out = { type = 'float', shape = 8 }
buffers.scratch = { type = 'int', shape = 8, init = 0 }
launch = [{ kernel = 'k', grid = 1, block = 8, args = ['in', 'out', 'scratch'] }]
reference = { function = 'plain', args = ['in', 'out', 'scratch'] })"),
              "1 mismatches\n1");
}

TEST(Export, ComparesWithAReferenceKernelWhereTheSetupSaysSo) {
    EXPECT_EQ(endOfExported("__global__ void k(int* a, int odd) { a[threadIdx.x] += threadIdx.x == 1 ? odd : 1; }",
                            R"(buffers.a = { type = 'int', shape = 4, init = 'i', expect_where = 'i != 1' }
launch = [{ kernel = 'k', grid = 1, block = 4, args = ['a', 5] }]
reference = { kernel = 'k', grid = 1, block = 4, args = ['a', 1] })"),
              "0 mismatches\n0");
}

TEST(Export, RefusesAPlaygroundWithErrors) {
    const ScratchFolder folder;
    folder.write("a.cu",
                 playground("__global__ void k() {}", "launch = [{ kernel = 'other', grid = 1, block = 4 }]\n"));
    const KpadResult result = runKpad(folder, "export a.cu");
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.diagnostics, HasSubstr("no kernel named other"));
}

TEST(Post, GivesTheFindingsAndPastesBack) {
    const ScratchFolder folder;
    const std::string_view sample = resource("samples/forum_problems/row_pointers.cu");
    for (const std::string& file : {std::string(sample), "// ``` *a* &lt; “b”\n" + std::string(sample)}) {
        folder.write("a.cu", file);
        const KpadResult post = runKpad(folder, "post a.cu --device sim:t4");
        EXPECT_EQ(post.status, 1);
        EXPECT_THAT(post.output, HasSubstr("T4"));
        EXPECT_THAT(post.output, HasSubstr(R"(reads isMember\[0\]\[15\])"));
        folder.write("post.md", "Can anyone help?\n\n" + post.output);
        EXPECT_EQ(runKpad(folder, "paste post.md").output, file);
    }
}

TEST(Post, CountsLinesAsItShowsThem) {
    const ScratchFolder folder;
    folder.write("a.cu", "//| format = 1\n//| launch = [{ kernel = 'k', grid = 1, block = 1 }]\n"
                         "__global__ void k() {\n    assert(false);\n}\n");
    EXPECT_THAT(runKpad(folder, "post a.cu --device sim").output, HasSubstr("assert** in line 2:"));
}

} // namespace
} // namespace kp
