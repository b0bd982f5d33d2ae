#pragma once

#include "experiments/versions/version.h"

#include <array>
#include <span>

// The table of versions in words, which kpad and the window lay out each in its own way. The first is the baseline.
namespace kp {

constexpr std::array versionHeadings{"Version", "Time",       "Speed-up",     "Limited by", "Occupancy",
                                     "Sectors", "Wavefronts", "Instructions", "Results"};
using VersionCells = std::array<std::string, versionHeadings.size()>;

/// Whether both have figures, but for problems of different sizes.
bool hasOtherSize(const Version& version, const Version& baseline);

/// Nothing unless both times are whole, and are of the same card, of the same kind and for the same size.
std::optional<double> speedUpOf(const Version& version, const Version& baseline);

VersionCells cellsOf(const Version& version, const Version& baseline);
/// Says where the times come from. Empty where there are none.
std::string captionOf(std::span<const Version> versions);

std::string versionsAsMarkdown(std::span<const Version> versions);
/// With plain numbers, for a spreadsheet.
std::string versionsAsCsv(std::span<const Version> versions);

/// How the cost of a line of the source has changed since an earlier version.
struct LineChange {
    int line = 0;
    std::string text;  ///< "wavefronts ÷ 32"
    double factor = 1; ///< What it costs now over what it did; 1 for a new line.
};

/// Only of the lines of the main source that have changed notably.
std::vector<LineChange> changesSince(const Version& earlier, const Version& now);

} // namespace kp
