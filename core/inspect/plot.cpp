#include "inspect/plot.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// Logarithmic, over whole powers of ten, unless a number is negative or none is positive.
Axis valueAxis(std::span<const Plot::Run> runs) {
    std::vector<double> values;
    for (const Plot::Run& run : runs) {
        values.push_back(run.curves->until.value_or(NAN));
        for (const auto* curve : {&run.curves->measure, &run.curves->error})
            std::ranges::transform(*curve, std::back_inserter(values), &CurvePoint::value);
    }
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return {0.1, 10, true};
    if (const auto [low, high] = std::ranges::minmax(values); low < 0 || high == 0)
        return {low, high};
    std::erase(values, 0.0);
    const auto [low, high] = std::ranges::minmax(values);
    const auto power = [](double exponent) { return std::pow(10, std::clamp(exponent, -307.0, 308.0)); };
    // The margin keeps a line at a power of ten off the frame.
    return {power(std::floor(std::log10(low) - 0.01)), power(std::ceil(std::log10(high) + 0.01)), true};
}

Axis iterationAxis(std::span<const Plot::Run> runs, bool isGrowing) {
    double last = 1;
    for (const Plot::Run& run : runs) {
        for (const auto* curve : {&run.curves->measure, &run.curves->error})
            last = std::max(last, curve->empty() ? 0 : static_cast<double>(curve->back().iterations));
    }
    constexpr double growth = 1.5;
    return {.high = isGrowing ? std::max(10.0, std::pow(growth, std::ceil(std::log(last) / std::log(growth)))) : last};
}

} // namespace

std::uint32_t colourOfRun(std::size_t number, bool isOnDark) {
    constexpr std::array<std::uint32_t, 6> onLight{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9};
    constexpr std::array<std::uint32_t, 6> onDark{0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xF0E442, 0xD55E00};
    return 0xFF000000 | (isOnDark ? onDark : onLight)[number % onLight.size()];
}

Plot::Plot(std::vector<Run> runs, Frame frame, bool isGrowing)
    : m_runs(std::move(runs)), m_frame(frame), m_across(iterationAxis(m_runs, isGrowing)), m_up(valueAxis(m_runs)) {}

double Plot::xOf(double iterations) const {
    return std::lerp(m_frame.left, m_frame.right, m_across.positionOf(iterations));
}

/// A 0 lies on the floor of a log axis, and what has diverged to infinity or NaN on its ceiling.
double Plot::yOf(double value) const {
    return std::lerp(m_frame.bottom, m_frame.top, std::isnan(value) ? 1 : std::clamp(m_up.positionOf(value), 0.0, 1.0));
}

std::int64_t Plot::iterationsAt(double x) const {
    return std::llround(m_across.valueAt(std::clamp((x - m_frame.left) / (m_frame.right - m_frame.left), 0.0, 1.0)));
}

void Plot::draw(Surface& surface, const Colours& colours) const {
    drawAxes(surface, colours);
    for (const Run& run : m_runs) {
        drawCurve(surface, run.curves->error, run.errorPen());
        drawCurve(surface, run.curves->measure, run.measurePen());
    }
    if (const std::optional<double> until = m_runs.back().curves->until; until && std::isfinite(*until)) {
        const double y = yOf(*until);
        surface.drawSegment({m_frame.left, y}, {m_frame.right, y}, {.colour = colours.text, .dash = 3});
        surface.drawText({m_frame.left + 5, y - surface.textHeight() / 2}, formatted("until {:.3g}", *until),
                         colours.text);
    }
}

void Plot::drawAxes(Surface& surface, const Colours& colours) const {
    const auto [left, top, right, bottom] = m_frame;
    const double line = surface.textHeight();
    for (const auto& [value, label] : m_up.ticks(static_cast<int>((bottom - top) / (1.3 * line)))) {
        const double y = std::round(yOf(value));
        surface.drawSegment({left, y}, {right, y}, {colours.grid});
        surface.drawText({left - 5 - surface.widthOf(label), y}, label, colours.text);
    }
    // No more than there are iterations, so that each is a whole number.
    const double mostTicks = std::min((right - left) / (3.5 * line), m_across.high);
    for (const Axis::Tick& tick : m_across.ticks(static_cast<int>(mostTicks) + 1)) {
        const double x = std::round(xOf(tick.value));
        const std::string label = withCommas(std::llround(tick.value));
        const double width = surface.widthOf(label);
        surface.drawSegment({x, top}, {x, bottom}, {colours.grid});
        surface.drawText({std::min(x - width / 2, right + 12 - width), bottom + 0.7 * line}, label, colours.text);
    }
    const Surface::Point corners[] = {{left, top}, {left, bottom}, {right, bottom}, {right, top}, {left, top}};
    surface.drawLine(corners, {colours.frame});
}

void Plot::drawCurve(Surface& surface, std::span<const CurvePoint> curve, const Surface::Pen& pen) const {
    // The lowest and the highest value of each column of pixels draw what all the points would.
    const std::int64_t iterationsInColumn = std::llround(m_across.high / std::max(1.0, m_frame.right - m_frame.left));
    std::vector<Surface::Point> line;
    for (auto first = curve.begin(); first != curve.end();) {
        const auto last = std::ranges::upper_bound(first, curve.end(), first->iterations + iterationsInColumn, {},
                                                   &CurvePoint::iterations);
        const auto [lowest, highest] = std::ranges::minmax_element(first, last, {}, &CurvePoint::value);
        for (const auto point : {std::min(lowest, highest), std::max(lowest, highest)})
            line.push_back({xOf(static_cast<double>(point->iterations)), yOf(point->value)});
        first = last;
    }
    surface.drawLine(line, pen);
}

} // namespace kp
