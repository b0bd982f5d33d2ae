#include "experiments/exercises/course.h"

#include "formats/playground_file.h"
#include "platform/resources.h"

#include <algorithm>

namespace kp {

std::span<const CourseExercise> course() {
    static const std::vector<CourseExercise> exercises = [] {
        std::vector<CourseExercise> all;
        for (const Resource& file : resourcesUnder(courseFolder)) {
            const Setup setup = parseSetup(splitPlayground(file.text).setup.value_or("")).setup;
            if (setup.exercise)
                all.push_back(
                    {setup.exercise->id, setup.title, std::string(file.path.substr(courseFolder.size())), file.text});
        }
        std::ranges::sort(all, {}, &CourseExercise::title);
        return all;
    }();
    return exercises;
}

const CourseExercise* courseExercise(std::string_view id) {
    const auto found = std::ranges::find(course(), id, &CourseExercise::id);
    return found == course().end() ? nullptr : &*found;
}

} // namespace kp
