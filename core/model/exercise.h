#pragma once

#include "model/named.h"

#include <vector>

// The part of a set-up that makes it an exercise, as the user wrote it. docs/teaching.md explains each key.
namespace kp {

/// What a buffer should hold after a run.
struct Answer {
    std::string buffer;
    std::string bytes;   ///< Its elements, without the padding of rows.
    std::string covered; ///< For each leaf of each element, whether it is compared. Empty where all are.
    bool operator==(const Answer&) const = default;
};

struct CaseSpec {
    std::vector<NamedExpr> values; ///< They replace those of the set-up.
    bool isPrivate = false;        ///< A handout leaves it out.
    std::vector<NamedExpr> goals;  ///< What is measured, and the most that is allowed.
    std::vector<Answer> answers;   ///< They apply to any run that has `values`.
    std::vector<NamedExpr> unknown;
    bool operator==(const CaseSpec&) const = default;
};

struct ExerciseSpec {
    std::string id;        ///< A student's progress is kept under it.
    std::string statement; ///< Markdown.
    std::string starter;   ///< The source of a handout. Empty for the file's own.
    std::vector<std::string> hints;
    std::vector<CaseSpec> cases;
    std::vector<NamedExpr> unknown;
    bool operator==(const ExerciseSpec&) const = default;
};

} // namespace kp
