#pragma once

#include <span>
#include <string>

namespace kp {

constexpr std::string_view courseFolder = "samples/course/";

/// An exercise that comes with Kernelpad. Its source is the starter code.
struct CourseExercise {
    std::string id;
    std::string title;     ///< "5.2 Bank conflicts", which is in the fifth chapter.
    std::string name;      ///< Of its file.
    std::string_view text; ///< Of its file.
};

/// In the order of their titles.
std::span<const CourseExercise> course();
/// Null for any other id.
const CourseExercise* courseExercise(std::string_view id);

} // namespace kp
