// "Playgrounds from strangers" in docs/format.md. Plain includes and options are in compile_test.cpp.
#include "compile/compile.h"
#include "formats/data/data_file.h"
#include "support/input_error.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <sys/stat.h>

namespace kp {
namespace {

using testing::HasSubstr;
using testing::Not;

class Stranger : public testing::Test {
protected:
    Stranger() { std::filesystem::create_directory(folder); }

    /// `@` in the source stands for the path of a header outside the folder.
    std::string complaintsAbout(std::string source, const std::vector<std::string>& options = {}) const {
        source.replace(source.find('@'), 1, header);
        std::string text;
        for (const Finding& finding : compile({.source = source, .options = options, .folder = folder}).findings)
            text += finding.message + '\n';
        return text;
    }

    auto loading(const std::string& name) const {
        return [this, name] { loadDataFile({.type = *builtinType("int"), .shape = {1}}, folder, name); };
    }

    const ScratchFolder outer;
    const std::string header = outer.write("outside.h", "#error was read\n");
    const std::string folder = outer.pathOf("playground");
};

TEST_F(Stranger, AnIncludeThatOnlyThePreprocessorSeesFindsNoFile) {
    const auto isNotFound = testing::AllOf(HasSubstr("open source file"), Not(HasSubstr("was read")));
    EXPECT_THAT(complaintsAbout("?\?=include \"@\"\n", {"-std=c++14"}), isNotFound);
    EXPECT_THAT(complaintsAbout("auto text = u8R\"(\" /* )\";\n#include \"@\"\n// */\n"), isNotFound);
    EXPECT_THAT(complaintsAbout("#if __has_include(<a/*>)\n#endif\n#include \"@\"\n// */\n"), isNotFound);
    EXPECT_THAT(complaintsAbout("// \\ \n#include \"@\"\n"), isNotFound);
    EXPECT_THAT(complaintsAbout("// \\ \n#include <../../../../../../../..@>\n"), isNotFound);
}

TEST_F(Stranger, NoDirectiveReadsOrFindsAFileOutside) {
    EXPECT_THAT(complaintsAbout("#define NAME \"@\"\n#include NAME\n"), HasSubstr("must name its file"));
    EXPECT_THAT(complaintsAbout("char text[] = {\n#embed \"@\"\n};\n"), HasSubstr("cannot be included"));
    EXPECT_EQ(complaintsAbout("#if __has_include(\"@\")\n#error it exists\n#endif\n"), "");
    EXPECT_THAT(complaintsAbout("#line 1 \"@\"\nint x = y;\n"), Not(HasSubstr("was read")));
    EXPECT_THAT(complaintsAbout(R"(__global__ void k() { asm(".incbin \"@\";"); })"), HasSubstr("syntax error"));
}

TEST_F(Stranger, ADataFileLiesInTheFolderAndIsAnOrdinaryOne) {
    const std::string table = outer.write("outside.csv", "7\n");
    std::filesystem::create_symlink(table, folder + "/link.csv");
    std::filesystem::create_directory_symlink(outer.path(), folder + "/up");
    for (const std::string& name : {table, {"../outside.csv"}, {"link.csv"}, {"up/outside.csv"}, {"none/../link.csv"}})
        EXPECT_THAT(loading(name), isRefusedWith("outside the playground's folder")) << name;

    ASSERT_EQ(::mkfifo((folder + "/pipe.csv").c_str(), 0600), 0);
    EXPECT_THAT(loading("pipe.csv"), isRefusedWith("no ordinary file"));
    EXPECT_THAT([&] { outlineDataFile(folder + "/pipe.csv", 1); }, isRefusedWith("no ordinary file"));
    EXPECT_THAT(loading("missing.csv"), isRefusedWith("No such file"));
}

TEST_F(Stranger, ASetupNamesNoHostNoGpuAndNoOptionThatTouchesAFile) {
    for (const std::string line : {"device = 'ssh:lab.invalid'", "device = 'gpu'", "options = ['--time=made.csv']"}) {
        outer.write("a.cu",
                    playground("__global__ void k() {}", line + "\nlaunch = {kernel = 'k', grid = 1, block = 1}"));
        const KpadResult result = runKpad(outer, "run a.cu");
        EXPECT_EQ(result.status, 1) << line;
        EXPECT_THAT(result.diagnostics, HasSubstr("a.cu:4: error: ")) << line;
    }
    EXPECT_FALSE(std::filesystem::exists(outer.path() / "made.csv"));
}

TEST_F(Stranger, NoCommandPassesAnEscapeOnToTheTerminal) {
    outer.write("a.cu", playground("#warning \x1B[2J\n"
                                   "__global__ void k(int* a) { a[0] = 1; printf(\"\\033[2J\"); } // \x1B[2J",
                                   "title = \"\\u001B[2J\"\n\"\\u001B[2J\" = 1\nvalues.n = 1\n"
                                   "buffers.a = {type = 'int', shape = 1}\n"
                                   "launch = {kernel = 'k', grid = 1, block = 'n', args = ['a']}"));
    for (const std::string command : {"run --profile", "run --json", "check", "code", "post", "export"}) {
        const KpadResult result = runKpad(outer, command + " a.cu --device sim");
        EXPECT_EQ(result.status, 0) << command << result.diagnostics;
        EXPECT_THAT(result.output + result.diagnostics, Not(HasSubstr("\x1B"))) << command;
    }
}

} // namespace
} // namespace kp
