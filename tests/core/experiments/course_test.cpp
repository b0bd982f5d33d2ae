#include "experiments/exercises/course.h"
#include "experiments/exercises/exercise.h"
#include "experiments/grading/submission.h"
#include "experiments/grading/task_check.h"
#include "support/course_files.h"

#include <gmock/gmock.h>
#include <set>

namespace kp {
namespace {

std::vector<std::string> namesInCourse() {
    std::vector<std::string> names;
    for (const CourseExercise& exercise : course())
        names.push_back(exercise.name.substr(0, exercise.name.find('.')));
    return names;
}

class CourseExercises : public testing::TestWithParam<std::string> {};

TEST_P(CourseExercises, PassTheModelSolutionAndNoOther) {
    LocalEngine engine;
    const LoadedPlayground file = playgroundOf(starterOfCourse(GetParam()), "-");
    const Task task = preparedTask(file, deviceOfExercise(file.parsed.setup), {}, engine);
    EXPECT_GE(task.sizes.size(), 3);
    const auto expectFailure = [&](const std::string& source, const std::string& reason) {
        Submission submission(task, playgroundOf(source, "-"), engine);
        std::vector<GradedRun> runs = task.plannedRuns();
        std::string messages;
        for (std::size_t size = 0; size < runs.size() && messages.find(reason) == std::string::npos; ++size) {
            submission.run(size, runs[size], {});
            messages += runs[size].verdict == Grade::Passed ? "" : runs[size].message + '\n';
        }
        EXPECT_THAT(messages, testing::HasSubstr(reason)) << source;
    };
    const CourseSolutions solutions(GetParam());
    expectFailure(starterOfCourse(GetParam()), solutions.starterFails);
    ASSERT_GE(solutions.wrong.size(), 2);
    for (const CourseSolutions::Wrong& wrong : solutions.wrong)
        expectFailure(wrong.source, wrong.fails);
    for (const GradedRun& run : Submission(task, playgroundOf(solutions.model, "-"), engine).runAll({})) {
        EXPECT_EQ(run.verdict, Grade::Passed) << run.setting();
        EXPECT_EQ(run.message, "") << run.setting();
    }
}

INSTANTIATE_TEST_SUITE_P(, CourseExercises, testing::ValuesIn(namesInCourse()),
                         [](const testing::TestParamInfo<std::string>& name) { return name.param; });

TEST(CourseFiles, AreAllExercisesWithAnIdAndHints) {
    EXPECT_EQ(course().size(), resourcesUnder(courseFolder).size());
    std::set<std::string> ids;
    for (const CourseExercise& exercise : course()) {
        EXPECT_TRUE(ids.insert(exercise.id).second) << exercise.id;
        EXPECT_GE(playgroundOf(exercise.text, "-").parsed.setup.exercise->hints.size(), 2) << exercise.id;
    }
}

} // namespace
} // namespace kp
