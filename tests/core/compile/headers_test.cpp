// A playground whose kernels stand in headers, as kpad shows it.
#include "compile/diagnostics.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* fillKernel = R"(#pragma once
__global__ void fill(int* a) {
    a[threadIdx.x] = SEVEN;
}
)";

class Headers : public testing::Test {
protected:
    Headers() {
        for (const char* name : {"course/lab/inc", "course/common"})
            std::filesystem::create_directories(folder.path() / name);
        folder.write("course/common/seven.h", "#define SEVEN 7\n");
        folder.write("course/lab/fill.cuh", fillKernel);
        writeMain("#include \"../common/seven.h\"\n#include \"fill.cuh\"");
    }

    void writeMain(const std::string& source, const std::string& kernel = "fill") const {
        folder.write("course/lab/main.cu",
                     playground(source, "values.n = 4\nbuffers.a = {type = 'int', shape = 4, expect = 7}\n"
                                        "launch = {kernel = '" +
                                            kernel + "', grid = 1, block = 'n', args = ['a']}"));
    }

    KpadResult kpad(const std::string& words) const {
        return runKpad(folder, words + " course/lab/main.cu --device sim");
    }
    json jsonOf(const std::string& words) const { return json::parse(kpad(words + " --json").output); }

    const ScratchFolder folder;
};

TEST_F(Headers, HoldKernelsThatEveryReportNamesByFileAndLine) {
    const json clean = jsonOf("run --profile");
    EXPECT_EQ(clean["findings"], json::array());
    EXPECT_EQ(clean["kernels"][0]["file"], "fill.cuh");
    EXPECT_EQ(clean["kernels"][0]["line"], 2);
    EXPECT_TRUE(std::ranges::any_of(clean["lines"], [](const json& line) {
        return line["file"] == "fill.cuh" && line["line"] == 3 && line["global_requests"] == 1;
    })) << clean["lines"];

    const json finding = jsonOf("run --set n=5")["findings"][0];
    EXPECT_EQ(finding["kind"], "out-of-bounds");
    EXPECT_EQ(finding["file"], "fill.cuh");
    EXPECT_EQ(finding["line"], 3);
    const std::string text = kpad("run --set n=5").diagnostics;
    EXPECT_THAT(text, HasSubstr("course/lab/fill.cuh:3: error"));
    EXPECT_THAT(text, HasSubstr("3 |     a[threadIdx.x] = SEVEN;"));

    EXPECT_THAT(kpad("trace --cell 'a[1]'").output, HasSubstr("line 3 of fill.cuh"));
    EXPECT_THAT(kpad("code").output, HasSubstr("a[threadIdx.x] = SEVEN;"));
}

TEST_F(Headers, GetTheCompilersErrorsAtTheirOwnLines) {
    folder.write("course/lab/fill.cuh", "\n__global__ void fill(int* a) {\n    a[threadId.x] = 7;\n}\n");
    const json typo = jsonOf("check")["findings"][0];
    EXPECT_EQ(typo["file"], "fill.cuh");
    EXPECT_EQ(typo["line"], 3);
    EXPECT_EQ(typo["column"], 7);
    EXPECT_EQ(typo["hint"], "did you mean threadIdx?");

    folder.write("course/lab/fill.cuh", "\n#include \"gone.h\"\n");
    EXPECT_THAT(kpad("check").diagnostics, HasSubstr("fill.cuh:2: error: cannot open source file \"gone.h\""));
}

TEST_F(Headers, HoldTemplatesAndSharedArrays) {
    folder.write("course/lab/inc/tile.cuh", R"(template <int N> __global__ void tiled(int* a) {
    __shared__ int tile[N];
    tile[threadIdx.x] = 7;
    a[threadIdx.x] = tile[threadIdx.x];
})");
    writeMain("#include \"inc/tile.cuh\"", "tiled<3>");
    const json finding = jsonOf("run")["findings"][0];
    EXPECT_EQ(finding["file"], "inc/tile.cuh");
    EXPECT_EQ(finding["buffer"], "tile");
    EXPECT_EQ(finding["index"], 3);
    writeMain("#include \"inc/tile.cuh\"", "tiled");
    EXPECT_THAT(kpad("check").diagnostics, HasSubstr("template"));
}

TEST_F(Headers, MayHoldHelpersForTheHost) {
    folder.write("course/common/seven.h", R"(#include <pthread.h>
#include <vector>
#define SEVEN seven()
inline int seven() { return 7; }
inline std::vector<float> load(const char* path) { fopen(path, "r"); return {}; }
)");
    EXPECT_EQ(jsonOf("run")["findings"], json::array());
    writeMain("#include <thrust/device_vector.h>\n#include \"../common/seven.h\"\n#include \"fill.cuh\"\n"
              "int main() { thrust::device_vector<int> v(load(\"a\").size()); }");
    EXPECT_EQ(jsonOf("run")["findings"], json::array());
}

TEST_F(Headers, GiveASourceWithoutASetupItsKernels) {
    const std::string kernel = "__global__ void clear(float* a, int n) {\n"
                               "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    if (i < n) a[i] = ZERO;\n}\n";
    folder.write("course/lab/main.cu", "#define ZERO 0\n" + kernel);
    const json inSource = jsonOf("run");
    folder.write("course/lab/fill.cuh", kernel);
    folder.write("course/lab/main.cu", "#define ZERO 0\n#include \"fill.cuh\"\n");
    const json inHeader = jsonOf("run");
    EXPECT_EQ(inHeader["launches"], inSource["launches"]);
    EXPECT_EQ(inHeader["buffers"], inSource["buffers"]);

    folder.write("course/lab/main.cu", "#include \"fill.cuh\"\n");
    EXPECT_THAT(kpad("run").diagnostics, HasSubstr("fill.cuh:3:23: error: identifier \"ZERO\" is undefined"));
}

TEST_F(Headers, MayComeFromWindows) {
    folder.write("course/common/seven.h", "\xEF\xBB\xBF#define SEVEN \\\r\n    7\r\n");
    writeMain("#include \"..\\common\\seven.h\"\n#if __has_include(\"fill.cuh\")\n#include \"fill.cuh\"\n#endif\n"
              "#include \".\\inc\\..\\fill.cuh\"");
    EXPECT_EQ(jsonOf("run")["findings"], json::array());
}

TEST_F(Headers, AboveTheFolderAreNotForAPasteOrASubmission) {
    const std::string pasted = runKpad(folder, "run - --device sim < course/lab/main.cu").diagnostics;
    EXPECT_THAT(pasted, HasSubstr("../common/seven.h cannot be included"));
    const KpadResult graded = kpad("run --setup course/lab/main.cu");
    EXPECT_THAT(graded.output, HasSubstr("rejected"));
    EXPECT_THAT(graded.output, HasSubstr("../common/seven.h cannot be included"));
}

TEST_F(Headers, CannotUndoATasksDefines) {
    folder.write("course/lab/fill.cuh", std::string("#undef SEVEN\n#define SEVEN 7\n") + fillKernel);
    writeMain("#include \"fill.cuh\"");
    folder.write("task.cu", folder.read("course/lab/main.cu") + "//| defines.SEVEN = 8\n");
    EXPECT_THAT(kpad("run --setup task.cu").output, HasSubstr("line 1 of fill.cuh: the task defines SEVEN"));
}

TEST_F(Headers, MayDeclareTheSourcesTextures) {
    folder.write("course/lab/fill.cuh", "texture<int, 1> table;\n");
    writeMain("#include \"fill.cuh\"\n__global__ void fill(int* a) { a[threadIdx.x] = tex1Dfetch(table, 0); }");
    folder.write("course/lab/main.cu", folder.read("course/lab/main.cu") +
                                           "//| buffers.t = {type = 'int', shape = 1, init = 7}\n"
                                           "//| textures.table = {buffer = 't'}\n");
    EXPECT_EQ(jsonOf("run")["findings"], json::array());
}

TEST_F(Headers, GoAlongWhenThePlaygroundIsShared) {
    folder.write("course/lab/inc/long.h", "#pragma once\n#include \"../fill.cuh\"\n" + std::string(9000, '\n'));
    writeMain("#include \"../common/seven.h\"\n#include \"fill.cuh\"\n#include \"inc/long.h\"");
    const std::string post = kpad("post --set n=5").output;
    EXPECT_THAT(post, HasSubstr(std::string("fill.cuh:\n\n```cuda\n") + fillKernel));
    EXPECT_THAT(post, HasSubstr("Too long to show here: inc/long.h."));
    EXPECT_THAT(post, HasSubstr("in line 3 of fill.cuh"));

    // Alone in another folder, the exported program still has its kernel, and has it once.
    folder.write("exported.cu", kpad("export").output);
    const KpadResult exported = runKpad(folder, "run exported.cu --device sim --json");
    EXPECT_EQ(exported.status, 0) << exported.output;
    EXPECT_EQ(json::parse(exported.output)["program_status"], 0);
}

TEST_F(Headers, AreJoinedByTheKernelsOfFurtherSources) {
    folder.write("course/lab/kernels.cu", "#include \"../common/seven.h\"\n#include \"fill.cuh\"\n"
                                          "void launch(int* a) { fill<<<1, 4>>>(a); }\n");
    writeMain("void launch(int*);\nint main() { launch(nullptr); }");
    EXPECT_EQ(kpad("run").status, 1);
    folder.write("course/lab/main.cu", folder.read("course/lab/main.cu") + "//| sources = ['kernels.cu']\n");
    EXPECT_EQ(jsonOf("run")["findings"], json::array());
}

TEST(Diagnostics, OfTheHostCompilerLeadToTheUsersLine) {
    const std::vector<SourceFile> files{{.text = "a\nb\nc\n"}, {"sum.cpp", "int f() {\n  return x;\n}\n"}};
    const std::vector<Diagnostic> found = parseDiagnostics(R"(playground.cu#1: In function 'int error()':
playground.cu#1:2:10: error: 'x' was not declared in this scope
    2 |   return x;
      |          ^
playground.cu#1:1:5: note: an error may follow
In file included from /usr/include/c++/12/system_error:41,
                 from playground.cu:1:
/usr/include/c++/12/bits/stl_algo.h: In instantiation of 'void std::sort(I, I) [with I = int]':
playground.cu:3:14:   required from here
/usr/include/c++/12/bits/stl_algo.h:1938:50: error: no match for call to 'f(1): g'
/tmp/build/playground.cu(2): warning #177-D: variable "b" was declared at line 1 of playground.cu#1
)",
                                                           files, true);
    ASSERT_EQ(found.size(), 3);
    EXPECT_EQ(found[0].finding.line, lineInFileNumber(1, 2));
    EXPECT_EQ(found[0].finding.column, 10);
    EXPECT_EQ(found[0].finding.message, "'x' was not declared in this scope");
    EXPECT_EQ(found[1].finding.line, 3);
    EXPECT_EQ(found[1].finding.message, "in stl_algo.h, line 1938: no match for call to 'f(1): g'");
    EXPECT_EQ(found[2].finding.line, 2);
    EXPECT_EQ(found[2].finding.severity, Severity::Warning);
    EXPECT_THAT(found[2].finding.message, testing::EndsWith("at line 1 of sum.cpp"));
}

} // namespace
} // namespace kp
