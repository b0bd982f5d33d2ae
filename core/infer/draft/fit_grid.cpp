#include "infer/draft/fit_grid.h"

#include "syntax/characters.h"
#include "syntax/text.h"

#include <algorithm>
#include <ranges>

namespace kp {
namespace {

Expr bracketed(const Expr& text) { return std::ranges::all_of(text, isWordPart) ? text : "(" + text + ")"; }

Expr blocksCovering(const Expr& extent, const Expr& threads) {
    const std::int64_t count = parseInteger(threads).value_or(0); // 0 for what is no plain number.
    if (threads.empty() || count == 1)
        return extent;
    const Expr divisor = bracketed(threads);
    return "(" + extent + " + " + (count > 0 ? std::to_string(count - 1) : divisor + " - 1") + ") / " + divisor;
}

} // namespace

std::vector<Expr> gridCovering(const std::vector<Expr>& shape, const LaunchSpec& launch) {
    const std::size_t rank = std::max({launch.grid.size(), launch.block.size(), std::size_t{1}});
    std::vector<Expr> grid;
    for (const Expr& extent : shape | std::views::reverse) {
        if (grid.size() < rank)
            grid.push_back(bracketed(extent));
        else
            grid.back() = bracketed(extent) + " * " + grid.back();
    }
    for (std::size_t axis = 0; axis < grid.size() && axis < launch.block.size(); ++axis)
        grid[axis] = blocksCovering(grid[axis], launch.block[axis]);
    return grid;
}

} // namespace kp
