#include "inspect/plot.h"

#include <algorithm>
#include <cmath>
#include <gtest/gtest.h>

namespace kp {
namespace {

constexpr Plot::Frame plotFrame{.left = 50, .top = 10, .right = 650, .bottom = 310};

/// Keeps the place of the label of `until`, and the curve's points.
struct UntilSurface : Surface {
    static constexpr std::uint32_t curveColour = 0xFF0000FF;

    void drawLine(std::span<const Point> points, const Pen& pen) override {
        if (pen.colour == curveColour)
            curve.insert(curve.end(), points.begin(), points.end());
    }
    void drawText(Point start, std::string_view text, std::uint32_t /*colour*/) override {
        if (text.starts_with("until"))
            label = {start.x, start.y - textHeight() / 2, start.x + widthOf(text), start.y + textHeight() / 2};
    }
    void drawTextUpwards(Point /*start*/, std::string_view /*text*/, std::uint32_t /*colour*/) override {}
    double widthOf(std::string_view text) const override { return 8.0 * static_cast<double>(text.size()); }
    double textHeight() const override { return 16; }

    std::vector<Point> curve;
    Plot::Frame label;
};

TEST(Plot, KeepsTheLabelOfUntilOffItsCurves) {
    for (const bool isLog : {false, true}) {
        for (const std::int64_t iterationsToConverge : {30, 100, 500, 1000}) {
            // A slow run beside it makes the axis 1,000 iterations long.
            const Curves slow{.measure = {{1, 1}, {1000, 0.5}}};
            Curves fast{.until = 2e-5};
            for (std::int64_t done = 1; done <= iterationsToConverge; ++done) {
                const double progress = static_cast<double>(done) / static_cast<double>(iterationsToConverge);
                fast.measure.push_back({done, std::pow(*fast.until, progress)});
            }
            UntilSurface surface;
            Plot({{&slow, 0}, {&fast, UntilSurface::curveColour}}, plotFrame, {.isLog = isLog}).draw(surface, {});

            const Plot::Frame& label = surface.label;
            const auto isUnderLabel = [&](const Surface::Point& point) {
                return point.x > label.left && point.x < label.right && point.y > label.top && point.y < label.bottom;
            };
            SCOPED_TRACE(testing::Message() << iterationsToConverge << (isLog ? " on a log axis" : ""));
            ASSERT_FALSE(surface.curve.empty());
            EXPECT_EQ(std::ranges::count_if(surface.curve, isUnderLabel), 0);
            EXPECT_GE(label.left, plotFrame.left);
            EXPECT_LE(label.right, plotFrame.right);
            EXPECT_LE(label.bottom, plotFrame.bottom);
        }
    }
}

} // namespace
} // namespace kp
