#pragma once

#include "model/outcome.h"

namespace kp {

/// Something that an exercise can set a limit on.
struct GoalKind {
    std::string_view key;   ///< In a case's `goals`.
    std::string_view title; ///< "global sectors"
    /// Of a run that got to its end and was profiled. Nothing where it cannot be told.
    std::optional<double> (*measure)(const Outcome&);
    std::string (*format)(double);
    /// How much of it a line need not have spent; null where that has no meaning.
    std::int64_t (*wasteOf)(const LineProfile&) = nullptr;
};

/// The one goal that needs Report::estimate as well.
constexpr std::string_view goalOnTime = "microseconds";

std::span<const GoalKind> goalKinds();
/// Throws InputError.
const GoalKind& goalKindOf(std::string_view key);

struct Goal {
    const GoalKind* kind = nullptr;
    double most = 0;
    std::optional<double> measured;

    bool isMet() const { return measured && *measured <= most; }
};

/// "global sectors: 65,536, but the goal is at most 16,384; line 9 wastes the most"
std::string describeMiss(const Goal& goal, const Outcome& outcome);

} // namespace kp
