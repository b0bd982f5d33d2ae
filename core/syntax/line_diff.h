#pragma once

#include <string_view>
#include <vector>

namespace kp {

/// A line of either of two texts, or of both. Lines count from 1, and 0 stands for none.
struct DiffLine {
    int before = 0;
    int after = 0;
    std::string_view text;
};

/// All lines of both texts in their order, with the removed ones ahead of those that take their place.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

/// By line of the later text: the line that it was, whether or not it has been edited since. 0 for a new one.
std::vector<int> earlierLines(const std::vector<DiffLine>& diff);

} // namespace kp
