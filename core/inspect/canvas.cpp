#include "inspect/canvas.h"

#include "platform/encoding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <unordered_map>

// The static analyzer is shown stb's declarations only: its findings in that library are not ours to mend.
#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb/stb_truetype.h>

// The font is compiled in, so that kpad needs no file beside it.
asm(".pushsection .rodata\nkernelpadFont: .incbin \"" KERNELPAD_FONT "\"\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char kernelpadFont[];

namespace kp {

namespace {

struct Font {
    Font() {
        stbtt_InitFont(&info, kernelpadFont, 0);
        scale = stbtt_ScaleForMappingEmToPixels(&info, size);
    }

    double advanceOf(int character) const {
        int advance = 0;
        stbtt_GetCodepointHMetrics(&info, character, &advance, nullptr);
        return std::round(static_cast<double>(advance) * scale);
    }

    static constexpr float size = 16;
    stbtt_fontinfo info{};
    float scale = 0;
};

const Font& font() {
    static const Font loaded;
    return loaded;
}

std::vector<int> charactersOf(std::string_view utf8) {
    const std::string wide = convertText(utf8, "UTF-8", "WCHAR_T", "").value();
    std::vector<int> characters(wide.size() / sizeof(int));
    std::ranges::copy(std::as_bytes(std::span(wide)), std::as_writable_bytes(std::span(characters)).begin());
    return characters;
}

} // namespace

Canvas::Canvas(int width, int height)
    : m_width(width), m_height(height), m_pixels(static_cast<std::size_t>(width) * height, 0xFFFFFFFF) {}

void Canvas::drawLine(std::span<const Point> points, const Pen& pen) {
    // Each pixel is blended once, or a line of many short pieces would lose its smooth edge.
    std::unordered_map<int, double> cover;
    const auto stamp = [&](Point centre, double radius) {
        for (int y = std::max(0, static_cast<int>(centre.y - radius - 1)); y <= centre.y + radius + 1; ++y) {
            for (int x = std::max(0, static_cast<int>(centre.x - radius - 1)); x <= centre.x + radius + 1; ++x) {
                const double share = std::min(radius + 0.5 - std::hypot(x - centre.x, y - centre.y), 1.0);
                if (share > 0 && x < m_width && y < m_height)
                    cover[y * m_width + x] = std::max(cover[y * m_width + x], share);
            }
        }
    };
    double travelled = 0;
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
        const Point from = points[k];
        const Point to = points[k + 1];
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        const int steps = static_cast<int>(2 * length) + 1;
        for (int step = 0; step <= steps; ++step) {
            const double share = static_cast<double>(step) / steps;
            if (pen.dash == 0 || std::fmod(travelled + share * length, 2 * pen.dash) < pen.dash)
                stamp({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, pen.width / 2);
        }
        travelled += length;
    }
    for (const auto& [pixel, share] : cover)
        blend(pixel % m_width, pixel / m_width, pen.colour, share);
}

void Canvas::drawText(Point start, std::string_view text, std::uint32_t colour) {
    traceText(text, [&](int along, int below, double share) {
        blend(static_cast<int>(start.x) + along, static_cast<int>(start.y) + below, colour, share);
    });
}

void Canvas::drawTextUpwards(Point start, std::string_view text, std::uint32_t colour) {
    traceText(text, [&](int along, int below, double share) {
        blend(static_cast<int>(start.x) + below, static_cast<int>(start.y) - along, colour, share);
    });
}

void Canvas::traceText(std::string_view text, const std::function<void(int, int, double)>& plot) {
    const Font& face = font();
    const auto baseline = static_cast<int>(std::lround(0.38 * Font::size));
    int along = 0;
    for (const int character : charactersOf(text)) {
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
        stbtt_GetCodepointBitmapBox(&face.info, character, face.scale, face.scale, &left, &top, &right, &bottom);
        const int width = right - left;
        std::vector<unsigned char> glyph(static_cast<std::size_t>(width) * (bottom - top));
        stbtt_MakeCodepointBitmap(&face.info, glyph.data(), width, bottom - top, width, face.scale, face.scale,
                                  character);
        for (int k = 0; k < std::ssize(glyph); ++k)
            plot(along + left + k % width, baseline + top + k / width, glyph[k] / 255.0);
        along += static_cast<int>(face.advanceOf(character));
    }
}

double Canvas::textHeight() const { return 1.5 * Font::size; }

double Canvas::widthOf(std::string_view text) const {
    double width = 0;
    for (const int character : charactersOf(text))
        width += font().advanceOf(character);
    return width;
}

void Canvas::blend(int x, int y, std::uint32_t colour, double share) {
    if (x < 0 || y < 0 || x >= m_width || y >= m_height)
        return;
    std::uint32_t& pixel = m_pixels[static_cast<std::size_t>(y) * m_width + x];
    std::uint32_t mixed = 0xFF000000;
    for (const int shift : {16, 8, 0})
        mixed |= std::lround(std::lerp(pixel >> shift & 0xFF, colour >> shift & 0xFF, share)) << shift;
    pixel = mixed;
}

} // namespace kp
