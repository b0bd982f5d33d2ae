#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace kp {

/// Something to draw lines and text on: a picture for a file, or a widget of the window. Colours are 0xAARRGGBB.
class Surface {
public:
    struct Point {
        double x = 0;
        double y = 0;
    };
    struct Pen {
        std::uint32_t colour = 0xFF000000;
        double width = 1;
        double dash = 0; ///< The length of dashes and gaps; 0 for a solid line.
    };

    virtual ~Surface() = default;

    virtual void drawLine(std::span<const Point> points, const Pen& pen) = 0;
    /// `start` is the middle of its left end.
    virtual void drawText(Point start, std::string_view text, std::uint32_t colour) = 0;
    /// The same, turned to run upwards. `start` is the middle of its lower end.
    virtual void drawTextUpwards(Point start, std::string_view text, std::uint32_t colour) = 0;
    virtual double widthOf(std::string_view text) const = 0;
    virtual double textHeight() const = 0;

    void drawSegment(Point from, Point to, const Pen& pen) {
        const Point ends[] = {from, to};
        drawLine(ends, pen);
    }
};

} // namespace kp
