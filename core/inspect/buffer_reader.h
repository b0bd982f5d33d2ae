#pragma once

#include "model/report.h"

#include <functional>

namespace kp {

struct Survey;
struct SurveyResult;

/// A buffer's elements by flat index, wherever they live.
struct BufferReader {
    BufferLayout layout;
    /// Fills `out` with whole elements, from `first` on, without padding.
    std::function<void(std::int64_t first, std::span<std::byte> out)> read;
    /// Gives 1 for each element that has a value, and 0 for one that was never written or that `expect` does not
    /// cover. Empty where all have one, or where the device cannot tell.
    std::function<void(std::int64_t first, std::span<std::uint8_t> out)> readKnown;
    /// Sums cells up where they live. Empty, or false, where reading them is the better way.
    std::function<bool(const Survey& survey, SurveyResult& result)> survey;
};

/// Names a buffer's contents at some time.
struct BufferRef {
    /// Mismatches has a byte for each cell: 1 where the run's end found it to differ from what is expected.
    enum class Version { Now, Frame, Initial, PreviousRun, Expected, Mismatches };

    std::string name;
    Version version = Version::Now;
    std::int64_t iterations = 0; ///< Of a frame: one of Report::frames.
    bool operator==(const BufferRef&) const = default;
};

} // namespace kp
