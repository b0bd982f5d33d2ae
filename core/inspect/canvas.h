#pragma once

#include "inspect/surface.h"

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace kp {

/// Smooth lines and text on white, for pictures that are made without the window.
class Canvas final : public Surface {
public:
    Canvas(int width, int height);

    void drawLine(std::span<const Point> points, const Pen& pen) override;
    void drawText(Point start, std::string_view text, std::uint32_t colour) override;
    void drawTextUpwards(Point start, std::string_view text, std::uint32_t colour) override;
    double widthOf(std::string_view text) const override;
    double textHeight() const override;

    std::span<const std::uint32_t> pixels() const { return m_pixels; }

private:
    /// Calls `plot(along, below, share)` for the pixels of a text, counted from the middle of its left end.
    static void traceText(std::string_view text, const std::function<void(int, int, double)>& plot);
    void blend(int x, int y, std::uint32_t colour, double share);

    int m_width;
    int m_height;
    std::vector<std::uint32_t> m_pixels;
};

} // namespace kp
