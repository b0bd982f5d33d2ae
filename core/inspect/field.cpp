#include "inspect/field.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// The box's height, where its sides are 1.
constexpr double boxHeight = 0.6;

/// NaN where the pixel has no finite value.
double heightAt(const Picture& picture, std::int64_t x, std::int64_t y) {
    const std::size_t pixel = y * picture.width + x;
    const double value = picture.values[pixel];
    return picture.gapAt(pixel) == Picture::Gap::None && std::isfinite(value) ? value : NAN;
}

} // namespace

std::vector<Segment> gradientArrowsOf(const Picture& picture, const Region& region, double spacing) {
    struct Slope {
        double x, y, across, down, steepness;
    };
    const double pixelWidth = static_cast<double>(region.columns) / picture.width;
    const double pixelHeight = static_cast<double>(region.rows) / picture.height;
    const int stepX = static_cast<int>(std::clamp(std::round(spacing / pixelWidth), 1.0, 1e6));
    const int stepY = static_cast<int>(std::clamp(std::round(spacing / pixelHeight), 1.0, 1e6));
    std::vector<Slope> slopes;
    for (int y = stepY / 2; y < picture.height; y += stepY) {
        for (int x = stepX / 2; x < picture.width; x += stepX) {
            // Central differences, and one-sided ones at the edges.
            const int left = std::max(x - 1, 0);
            const int right = std::min(x + 1, picture.width - 1);
            const int above = std::max(y - 1, 0);
            const int below = std::min(y + 1, picture.height - 1);
            const double across =
                (heightAt(picture, right, y) - heightAt(picture, left, y)) / (std::max(right - left, 1) * pixelWidth);
            const double down = (heightAt(picture, x, below) - heightAt(picture, x, above)) /
                                (std::max(below - above, 1) * pixelHeight);
            if (const double steepness = std::hypot(across, down); std::isfinite(steepness) && steepness > 0)
                slopes.push_back({(x + 0.5) * pixelWidth, (y + 0.5) * pixelHeight, across, down, steepness});
        }
    }
    if (slopes.empty())
        return {};
    // A few cliffs, such as the edges of an obstacle, must not shrink all other arrows.
    const auto steep = slopes.begin() + std::ssize(slopes) * 9 / 10;
    std::ranges::nth_element(slopes, steep, {}, &Slope::steepness);
    std::vector<Segment> arrows;
    for (const Slope& slope : slopes) {
        const double half = 0.42 * spacing * std::sqrt(std::min(slope.steepness / steep->steepness, 1.0));
        const double across = half * (slope.across / slope.steepness);
        const double down = half * (slope.down / slope.steepness);
        arrows.push_back({slope.x - across, slope.y - down, slope.x + across, slope.y + down});
    }
    return arrows;
}

std::vector<ProfilePoint> profileOf(const Picture& picture, Spot from, Spot to) {
    const auto between = [](std::int64_t first, std::int64_t last, double share) {
        return first + std::llround(share * static_cast<double>(last - first));
    };
    const auto pixelAt = [&](int pixels, bool isRising, double share) {
        return between(0, pixels - 1, isRising ? share : 1 - share);
    };
    const int count = std::max(picture.width, picture.height);
    std::vector<ProfilePoint> points;
    for (int k = 0; k < count; ++k) {
        const double share = count == 1 ? 0 : static_cast<double>(k) / (count - 1);
        points.push_back({share,
                          {between(from.row, to.row, share), between(from.column, to.column, share)},
                          heightAt(picture, pixelAt(picture.width, from.column <= to.column, share),
                                   pixelAt(picture.height, from.row <= to.row, share))});
    }
    return points;
}

Camera::Point Camera::project(double across, double down, double height) const {
    const double right = (across - 0.5) * std::cos(turn) - (down - 0.5) * std::sin(turn);
    const double near = (across - 0.5) * std::sin(turn) + (down - 0.5) * std::cos(turn);
    return {right, near * std::sin(tilt) - (height - 0.5) * boxHeight * std::cos(tilt), near};
}

std::vector<Facet> facetsOf(const Picture& picture, const Camera& camera) {
    const double across = 1.0 / std::max(picture.width - 1, 1);
    const double down = 1.0 / std::max(picture.height - 1, 1);
    std::vector<double> heights;
    std::vector<Camera::Point> points;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const double value = heightAt(picture, x, y);
            heights.push_back(std::isnan(value) ? NAN : std::clamp(picture.axis.positionOf(value), 0.0, 1.0));
            points.push_back(camera.project(x * across, y * down, heights.back()));
        }
    }
    std::vector<Facet> facets;
    for (int y = 0; y + 1 < picture.height; ++y) {
        for (int x = 0; x + 1 < picture.width; ++x) {
            // Clockwise from the top left.
            const int a = y * picture.width + x;
            const int b = a + 1;
            const int c = b + picture.width;
            const int d = a + picture.width;
            const double height = (heights[a] + heights[b] + heights[c] + heights[d]) / 4;
            if (std::isnan(height))
                continue;
            const double slopeAcross = boxHeight * (heights[b] + heights[c] - heights[a] - heights[d]) / (2 * across);
            const double slopeDown = boxHeight * (heights[c] + heights[d] - heights[a] - heights[b]) / (2 * down);
            // The cosine between the facet's normal and a lamp that stands high above the bottom left corner.
            const double light = (0.9 + 0.3 * slopeAcross - 0.3 * slopeDown) / std::hypot(1.0, slopeAcross, slopeDown);
            facets.push_back({{points[a], points[b], points[c], points[d]}, height, std::clamp(light, 0.0, 1.0)});
        }
    }
    std::ranges::sort(facets, {}, [](const Facet& facet) { return facet.corners[0].depth; });
    return facets;
}

} // namespace kp
