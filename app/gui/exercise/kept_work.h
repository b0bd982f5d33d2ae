#pragma once

#include "model/setup.h"

#include <QString>

namespace kp {
struct CourseExercise;
}

// What a student has done so far. It lies in the user's data folder, a file for each exercise.
namespace kp::gui {

struct ExerciseProgress {
    bool isSolved = false; ///< At any time so far.
    int hintsShown = 0;
    int casesPassed = 0; ///< Of `cases`, at the last check.
    int cases = 0;
    std::string solution; ///< The last source that passed.
};

QString folderOfKeptWork();

/// What an exercise's progress is kept under.
std::string progressKeyOf(const Setup& setup);

/// Nothing has been done where there is no record, or it cannot be read.
ExerciseProgress readProgress(const std::string& key);
/// A record that cannot be read is put aside, and what a later version has added to one stays. Throws FileError.
void keepProgress(const std::string& key, const ExerciseProgress& progress);

/// The student's own copy of an exercise of the course, which need not exist.
QString pathOfOwnCopy(const CourseExercise& exercise);
/// Makes it, unless it exists. Throws FileError.
void makeOwnCopy(const CourseExercise& exercise);

} // namespace kp::gui
