#include "experiments/exercises/course.h"
#include "experiments/grading/goals.h"
#include "formats/loaded_playground.h"
#include "support/playground_run.h"

#include <gmock/gmock.h>
#include <regex>
#include <sstream>

namespace kp {
namespace {

using testing::ElementsAre;

constexpr const char* keptFolder = KERNELPAD_SOURCE_DIR "/tests/kept";

std::string kept(const std::string& name) { return readTextFile(std::filesystem::path(keptFolder) / name); }

TEST(KeptFiles, Format1MeansTheSameForGood) {
    const PlaygroundRun run(kept("format-1.cu"), {}, [](RunRequest& request) { request.folder = keptFolder; });
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_THAT(run.numbers("out"), ElementsAre(106, 106, 106, 106));
    EXPECT_THAT(run.numbers("u"), ElementsAre(4, 4.0625, 4.125, 4.1875, 4, 4.0625, 4.125, 4.1875));
    EXPECT_THAT(run.numbers("noise"), ElementsAre(182, 799, 508));
    const ParsedSetup parsed = playgroundOf(kept("format-1.cu"), "-").parsed;
    EXPECT_TRUE(parsed.findings.empty());
    EXPECT_EQ(parsed.setup.title, "Format 1");
    EXPECT_EQ(parsed.setup.device, "sim:t4");
    EXPECT_EQ(parsed.setup.timeout, "30");
    EXPECT_THAT(parsed.setup.sliders, ElementsAre(SliderSpec{"gain", {"1", "8"}}));
    EXPECT_THAT(parsed.setup.guesses, ElementsAre(NamedExpr{"values.n", "the post does not say"}));
    EXPECT_EQ(PlaygroundRun(kept("format-1-program.cu")).report.output, "from the kernel\n");
    const PlaygroundRun function(kept("format-1-function.cu"));
    EXPECT_THAT(function.numbers("out"), ElementsAre(528, 283, 62));
    EXPECT_EQ(function.report.buffers.at(0).comparedCells, 3);
    const PlaygroundRun homework(kept("format-1-homework.cu"), {},
                                 [](RunRequest& request) { request.folder = keptFolder; });
    EXPECT_EQ(homework.report.output, "two words 70\n");
}

TEST(KeptFiles, APaintedStartIsReadForGood) {
    const PlaygroundRun run(kept("format-1-painted.cu"), {}, [](RunRequest& request) { request.folder = keptFolder; });
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_THAT(run.numbers("u"), ElementsAre(1, 1, 1, 1, 10.5, 10.5));
}

// Students' copies are kept under the names of the files, and their progress under the ids.
TEST(KeptFiles, TheCourseKeepsItsNamesAndIds) {
    std::istringstream lines(kept("course-1.txt"));
    int count = 0;
    for (std::string name, id; lines >> name >> id; ++count) {
        ASSERT_NE(courseExercise(id), nullptr) << id;
        EXPECT_EQ(courseExercise(id)->name, name);
    }
    EXPECT_EQ(count, 26);
}

TEST(KeptFiles, UseEveryGoalThatThereIs) {
    const std::string exercises = kept("format-1-exercise.cu") + kept("format-1-timed.cu");
    for (const GoalKind& goal : goalKinds())
        EXPECT_THAT(exercises, testing::HasSubstr(std::string(goal.key) + " = "));
}

TEST(KeptFiles, UseEveryKeyThatThereIs) {
    std::string fields;
    for (const auto& file : std::filesystem::directory_iterator(keptFolder)) {
        if (file.path().extension() != ".cu")
            continue;
        for (const auto& [field, line] : loadPlayground(file.path()).parsed.fieldLines)
            fields += "\n" + field + "\n";
    }
    // The warning about an unknown key lists the known ones.
    const std::map<std::string, std::string> tables{{"", ""},
                                                    {"[buffers.a]", "buffers.*\\."},
                                                    {"[textures.a]", "textures.*\\."},
                                                    {"[[launch]]", "launch.*\\."},
                                                    {"[loop]", "loop\\."},
                                                    {"[guesses.a]", "guesses.*\\."}};
    const std::regex listedKey("(?:are|,| and) (\\w+)");
    for (const auto& [header, path] : tables) {
        const std::string hint = parseSetup("format = 1\n" + header + "\nzzzzzzzz = 1").findings.at(0).hint;
        ASSERT_THAT(hint, testing::StartsWith("the keys here are"));
        for (std::sregex_iterator key(hint.begin(), hint.end(), listedKey), end; key != end; ++key)
            EXPECT_TRUE(std::regex_search(fields, std::regex("\n" + path + key->str(1) + "\n"))) << key->str(1);
    }
}

} // namespace
} // namespace kp
