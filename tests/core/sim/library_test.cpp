// Each tests/programs/NAME.txt is what NAME.cu prints. For a program without kernels, it comes from a build with GCC.
#include "platform/files.h"
#include "support/playground_run.h"

#include <algorithm>

namespace kp {
namespace {

const std::filesystem::path programs = KERNELPAD_SOURCE_DIR "/tests/programs";

std::vector<std::string> programNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(programs)) {
        if (entry.path().extension() == ".cu")
            names.push_back(entry.path().stem());
    }
    std::ranges::sort(names);
    return names;
}

class Library : public testing::TestWithParam<std::string> {};

TEST_P(Library, PrintsWhatTheRealOneDoes) {
    const PlaygroundRun run(playground(readFile(programs / (GetParam() + ".cu"), 1 << 20), "program = true\n"));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, readFile(programs / (GetParam() + ".txt"), 1 << 20));
    EXPECT_EQ(run.report.program.status, 0);
}

INSTANTIATE_TEST_SUITE_P(, Library, testing::ValuesIn(programNames()),
                         [](const testing::TestParamInfo<std::string>& name) { return name.param; });

TEST(Vectors, AnIndexPastTheEndIsAFindingOnTheProgramsLine) {
    const PlaygroundRun run(
        playground("#include <vector>\nint main() {\n std::vector<int> v(5);\n v[5] = 1;\n}", "program = true\n"));
    ASSERT_EQ(run.report.findings.size(), 1) << run.findingsText();
    EXPECT_EQ(run.report.findings[0].kind, FindingKind::OutOfBounds);
    EXPECT_EQ(run.report.findings[0].line, 4);
}

} // namespace
} // namespace kp
