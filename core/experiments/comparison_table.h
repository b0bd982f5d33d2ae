#pragma once

#include "experiments/comparison.h"

// A comparison in words, which kpad and the window lay out each in its own way.
namespace kp {

struct ComparisonRow {
    std::string subject; ///< A buffer's name, "Printed lines" or "Iterations".
    bool agrees = true;
    std::string result; ///< "identical", "3 of 64 cells differ, within tolerance"
    std::string place;  ///< Of the first difference: "u[2][5].x"
    std::array<std::string, 2> values;
    std::string largest;               ///< "1.19e-07 (1 ulp)"
    std::optional<std::int64_t> index; ///< The flat one of `place`.
};

/// None where nothing was compared. Of two orders only what differs, where a row without a result is a further cell.
std::vector<ComparisonRow> rowsOf(const Comparison& comparison);

/// One sentence, without a full stop.
std::string verdictOf(const Comparison& comparison);

} // namespace kp
