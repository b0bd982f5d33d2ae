#include "syntax/line_diff.h"

#include "syntax/text.h"

#include <algorithm>
#include <deque>

namespace kp {

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after) {
    const std::vector<std::string_view> old = splitLines(before);
    const std::vector<std::string_view> now = splitLines(after);
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(old, now).in1 - old.begin());
    std::size_t oldEnd = old.size();
    std::size_t nowEnd = now.size();
    while (oldEnd > start && nowEnd > start && old[oldEnd - 1] == now[nowEnd - 1]) {
        --oldEnd;
        --nowEnd;
    }

    // The longest common subsequence of what lies between. A part too large for its table counts as replaced.
    constexpr std::size_t mostCells = 1 << 20;
    const std::size_t width = nowEnd - start + 1;
    const bool fits = (oldEnd - start + 1) * width <= mostCells;
    std::vector<int> table(fits ? (oldEnd - start + 1) * width : 0);
    const auto common = [&](std::size_t a, std::size_t b) -> int& { return table[(a - start) * width + b - start]; };
    for (std::size_t a = fits ? oldEnd : start; a-- > start;) {
        for (std::size_t b = nowEnd; b-- > start;)
            common(a, b) = old[a] == now[b] ? common(a + 1, b + 1) + 1 : std::max(common(a + 1, b), common(a, b + 1));
    }

    std::vector<DiffLine> diff;
    for (std::size_t a = 0, b = 0; a < old.size() || b < now.size();) {
        const bool isBetween = a >= start && (a < oldEnd || b < nowEnd);
        if (!isBetween || (fits && a < oldEnd && b < nowEnd && old[a] == now[b]))
            diff.push_back({static_cast<int>(++a), static_cast<int>(++b), now[b - 1]});
        else if (a < oldEnd && (b == nowEnd || !fits || common(a + 1, b) >= common(a, b + 1)))
            diff.push_back({static_cast<int>(++a), 0, old[a - 1]});
        else
            diff.push_back({0, static_cast<int>(++b), now[b - 1]});
    }
    return diff;
}

std::vector<int> earlierLines(const std::vector<DiffLine>& diff) {
    std::vector<int> earlier(1);
    std::deque<int> replaced;
    for (const DiffLine& line : diff) {
        if (line.after == 0) {
            replaced.push_back(line.before);
        } else if (line.before != 0 || replaced.empty()) {
            earlier.push_back(line.before);
            replaced.clear();
        } else {
            earlier.push_back(replaced.front());
            replaced.pop_front();
        }
    }
    return earlier;
}

} // namespace kp
