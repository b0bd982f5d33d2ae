#include "inspect/overlays.h"

#include "inspect/survey.h"

#include <algorithm>

namespace kp {

namespace {

struct Owner {
    std::int64_t block = -1; ///< -1 for a cell beyond the grid.
    std::int64_t warp = 0;
};

Owner ownerOf(const LaunchSummary& launch, const BufferLayout& layout, std::int64_t cell) {
    const auto& [grid, block] = std::tie(launch.grid, launch.block);
    if (cell >= layout.elements())
        return {};
    const bool isFlat = grid[1] * block[1] == 1 && grid[2] * block[2] == 1;
    Dim3 place{cell, 0, 0};
    if (!isFlat) {
        // A 1-D buffer under such a grid is taken to hold the grid's rows, one after another.
        place = placeOf(cell, layout.shape.size() == 1 ? Dim3{grid[0] * block[0], grid[1] * block[1], 1}
                                                       : Dim3{layout.columns(), layout.rows(), 1});
        if (grid[2] * block[2] == 1 && layout.shape.size() > 2)
            place[2] = 0; // Each thread then goes through the layers.
    }
    Owner owner{0, 0};
    for (const int axis : {2, 1, 0}) {
        if (place[axis] / block[axis] >= grid[axis])
            return {};
        owner.block = owner.block * grid[axis] + place[axis] / block[axis];
        owner.warp = owner.warp * block[axis] + place[axis] % block[axis];
    }
    return {owner.block, owner.warp / warpSize};
}

/// Lengthens the last segment where the new one continues it.
void extend(std::vector<Segment>& lines, const Segment& piece) {
    if (!lines.empty() && lines.back().x2 == piece.x1 && lines.back().y2 == piece.y1 &&
        (lines.back().x1 == piece.x2 || lines.back().y1 == piece.y2)) {
        lines.back().x2 = piece.x2;
        lines.back().y2 = piece.y2;
    } else {
        lines.push_back(piece);
    }
}

} // namespace

std::optional<std::vector<Segment>> contoursOf(const Picture& picture, const Region& region,
                                               std::span<const double> levels, std::size_t most) {
    const double across = static_cast<double>(region.columns) / picture.width;
    const double down = static_cast<double>(region.rows) / picture.height;
    // The corners of a square of pixel centres, clockwise, and the first one again.
    constexpr std::array right{0, 1, 1, 0, 0};
    constexpr std::array below{0, 0, 1, 1, 0};
    std::vector<Segment> lines;
    for (int y = 0; y + 1 < picture.height; ++y) {
        for (int x = 0; x + 1 < picture.width; ++x) {
            std::array<double, 5> corners{};
            bool isWhole = true;
            for (std::size_t k = 0; k < corners.size(); ++k) {
                const std::size_t pixel = static_cast<std::size_t>(y + below[k]) * picture.width + x + right[k];
                corners[k] = picture.values[pixel];
                isWhole &= std::isfinite(corners[k]) && picture.gapAt(pixel) == Picture::Gap::None;
            }
            const auto [low, high] = std::ranges::minmax(corners);
            for (const double level : levels) {
                if (!isWhole || level <= low || level > high)
                    continue;
                std::array<std::array<double, 2>, 4> crossings{};
                std::size_t count = 0;
                for (std::size_t k = 0; k < 4; ++k) {
                    if ((corners[k] < level) == (corners[k + 1] < level))
                        continue;
                    const double share = (level - corners[k]) / (corners[k + 1] - corners[k]);
                    crossings[count++] = {(x + 0.5 + std::lerp(right[k], right[k + 1], share)) * across,
                                          (y + 0.5 + std::lerp(below[k], below[k + 1], share)) * down};
                }
                for (std::size_t k = 0; k + 1 < count; k += 2)
                    lines.push_back({crossings[k][0], crossings[k][1], crossings[k + 1][0], crossings[k + 1][1]});
            }
            if (lines.size() > most)
                return std::nullopt;
        }
    }
    return lines;
}

Outlines outlinesOf(const LaunchSummary& launch, const BufferLayout& layout, const Picture& picture,
                    const Region& region) {
    Outlines lines;
    if (!launch.evaluated || std::min(std::ranges::min(launch.grid), std::ranges::min(launch.block)) < 1)
        return lines;
    const Survey cut{.region = region, .width = picture.width, .height = picture.height};
    std::vector<Owner> owners(picture.values.size());
    for (std::size_t pixel = 0; pixel < owners.size(); ++pixel) {
        const auto [x, y, z] = placeOf(static_cast<std::int64_t>(pixel), {picture.width, picture.height, 1});
        const std::int64_t turned =
            (region.firstRow + cut.rowOf(y)) * region.rowLength + region.firstColumn + cut.columnOf(x);
        owners[pixel] = ownerOf(launch, layout, unturnedIndex(layout, region.axis, turned));
    }
    // The border between a pixel and the one to its left or above it.
    const auto separate = [&](int x, int y, bool isUpright) {
        const std::size_t pixel = static_cast<std::size_t>(y) * picture.width + x;
        const Owner& one = owners[pixel];
        const Owner& other = owners[pixel - (isUpright ? 1 : picture.width)];
        if (one.block != other.block || one.warp != other.warp) {
            extend(one.block != other.block ? lines.blocks : lines.warps,
                   {static_cast<double>(cut.columnOf(x)), static_cast<double>(cut.rowOf(y)),
                    static_cast<double>(cut.columnOf(x + !isUpright)), static_cast<double>(cut.rowOf(y + isUpright))});
        }
    };
    for (int y = 1; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x)
            separate(x, y, false);
    }
    for (int x = 1; x < picture.width; ++x) {
        for (int y = 0; y < picture.height; ++y)
            separate(x, y, true);
    }
    return lines;
}

} // namespace kp
