#include "infer/draft/block_values.h"

#include "infer/draft/setup_names.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <array>

namespace kp {
namespace {

bool replaceEnding(Expr& expression, const std::string& ending, const std::string& replacement) {
    const bool fits = expression.ends_with(ending);
    if (fits)
        expression.replace(expression.size() - ending.size(), ending.size(), replacement);
    return fits;
}

void letGridFollow(Expr& grid, std::int64_t threads, const std::string& name) {
    const std::string roundedUp = formatted(" + {0} - 1) / {0}", name);
    if (!replaceEnding(grid, formatted(" + {}) / {}", threads - 1, threads), roundedUp) &&
        !replaceEnding(grid, formatted(" + {0} - 1) / {0}", threads), roundedUp))
        replaceEnding(grid, formatted(" / {}", threads), " / " + name);
}

} // namespace

std::vector<std::string> nameBlockSizes(Setup& setup) {
    const std::vector<LaunchSpec*> launches = kernelLaunches(setup);
    const std::vector<Expr> block = launches.empty() ? std::vector<Expr>() : launches.front()->block;
    constexpr std::array axisNames{"block_x", "block_y", "block_z"};
    const bool isPlain = block.size() <= axisNames.size() &&
                         std::ranges::all_of(block, [](const Expr& extent) { return parseInteger(extent) > 0; });
    const bool isShared = std::ranges::all_of(launches, [&](const LaunchSpec* each) { return each->block == block; });
    std::vector<std::string> names;
    for (std::size_t axis = 0; isPlain && isShared && axis < block.size(); ++axis) {
        const std::int64_t threads = parseInteger(block[axis]).value_or(1);
        if (threads == 1)
            continue;
        const std::string& name =
            names.emplace_back(unusedName(setup, block.size() == 1 ? "threads" : axisNames[axis]));
        setup.values.push_back({name, block[axis]});
        for (LaunchSpec* launch : launches) {
            launch->block[axis] = name;
            if (axis < launch->grid.size())
                letGridFollow(launch->grid[axis], threads, name);
            if (block.size() == 1 && launch->shared.starts_with(block[axis] + " * "))
                launch->shared.replace(0, block[axis].size(), name);
        }
    }
    return names;
}

} // namespace kp
