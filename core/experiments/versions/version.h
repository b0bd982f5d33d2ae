#pragma once

#include "model/estimate.h"
#include "model/setup.h"

// Versions of a kernel side by side: which is faster, why, and whether they give the same results.
namespace kp {

/// Of all launches of a version together. The limit and the occupancy are those of the launch that takes longest.
struct VersionFigures {
    std::string device; ///< The simulator's profile that they were estimated for.
    double milliseconds = 0;
    bool isMeasured = false; ///< Only the time can be. All else is always estimated.
    bool isLowerBound = false;
    Limit limit = Limit::Launch;
    double occupancy = 0;
    WorkDone work;
    std::vector<LineProfile> lines;
};

/// Nothing where no launch has an estimate.
std::optional<VersionFigures> figuresOf(const Estimate& estimate);

struct Version {
    enum class Result {
        NotCompared,
        Baseline, ///< The others were held against it.
        Agrees,
        Differs,
        Fails, ///< It does not compile, or its run has an error.
    };

    std::string name;
    std::string source;
    Setup setup;
    std::string folder;         ///< Where its headers and data files lie.
    std::string kernel;         ///< Of one of several rivals in a playground.
    std::size_t playground = 0; ///< Which of those that were compared it came from.

    std::optional<VersionFigures> figures;
    std::int64_t size = 0; ///< The sizeOfProblem() that the figures are for.
    Result result = Result::NotCompared;
    std::string remark; ///< The reason for the result.
};

/// "not-compared", as in the JSON.
std::string_view nameOf(Version::Result result);

} // namespace kp
