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

Axis acrossAxis(std::span<const Plot::Run> runs, const Abscissa& abscissa, bool isGrowing) {
    double shortestStep = runs.empty() ? 1 : INFINITY;
    double last = 0;
    for (const Plot::Run& run : runs) {
        const double step = *abscissa.stepOf(*run.curves);
        shortestStep = std::min(shortestStep, step);
        for (const auto* curve : {&run.curves->measure, &run.curves->error})
            last = std::max(last, step * static_cast<double>(curve->empty() ? 1 : curve->back().iterations));
    }
    constexpr double growth = 1.5;
    double steps = std::max(last / shortestStep, 1.0);
    if (isGrowing)
        steps = std::pow(growth, std::ceil(std::log(steps) / std::log(growth)));
    if (isGrowing || abscissa.isLog)
        steps = std::max(steps, 10.0);
    return {abscissa.isLog ? shortestStep : 0, steps * shortestStep, abscissa.isLog};
}

std::vector<Plot::Run> thoseWithStep(std::vector<Plot::Run> runs, const Abscissa& abscissa) {
    std::erase_if(runs, [&](const Plot::Run& run) { return !abscissa.stepOf(*run.curves); });
    return runs;
}

/// The number in the largest of the units, each a thousand times the one before, of which it has at least one.
std::string inUnits(double number, std::span<const std::string_view> units) {
    std::size_t unit = 0;
    for (; number > 999.5 && unit + 1 < units.size(); ++unit)
        number /= 1000;
    return number == 0 ? "0" : formatted("{:.4g}{}", number, units[unit]);
}

/// Whether the rectangle around any of the line's segments overlaps the box.
bool mayCross(std::span<const Surface::Point> line, const Plot::Frame& box) {
    const auto overlaps = [&](const Surface::Point& from, const Surface::Point& to) {
        return std::max(from.x, to.x) >= box.left && std::min(from.x, to.x) <= box.right &&
               std::max(from.y, to.y) >= box.top && std::min(from.y, to.y) <= box.bottom;
    };
    return std::ranges::adjacent_find(line, overlaps) != line.end();
}

} // namespace

std::optional<double> Abscissa::stepOf(const Curves& curves) const {
    const std::optional<double> step = kind == Kind::Work   ? curves.threadsOfIteration
                                       : kind == Kind::Time ? curves.millisecondsOfIteration
                                                            : 1;
    return step > 0 && std::isfinite(*step) ? step : std::nullopt;
}

std::string_view Abscissa::title() const {
    return kind == Kind::Work ? "work (threads launched)" : kind == Kind::Time ? "estimated time" : "iterations";
}

std::string measureLabelOf(const Curves& curves) { return curves.measureName.empty() ? "measure" : curves.measureName; }

std::uint32_t colourOfRun(std::size_t number, bool isOnDark) {
    constexpr std::array<std::uint32_t, 6> onLight{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9};
    constexpr std::array<std::uint32_t, 6> onDark{0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xF0E442, 0xD55E00};
    return 0xFF000000 | (isOnDark ? onDark : onLight)[number % onLight.size()];
}

Plot::Plot(std::vector<Run> runs, Frame frame, Abscissa abscissa, bool isGrowing)
    : m_runs(thoseWithStep(std::move(runs), abscissa)), m_frame(frame), m_abscissa(abscissa),
      m_across(acrossAxis(m_runs, abscissa, isGrowing)), m_up(valueAxis(m_runs)) {}

/// The start of a run lies on the left edge of a log axis too.
double Plot::xOf(const Curves& curves, std::int64_t iterations) const {
    const double position = m_across.positionOf(static_cast<double>(iterations) * *m_abscissa.stepOf(curves));
    return std::lerp(m_frame.left, m_frame.right, std::max(position, 0.0));
}

/// A 0 lies on the floor of a log axis, and what has diverged to infinity or NaN on its ceiling.
double Plot::yOf(double value) const {
    return std::lerp(m_frame.bottom, m_frame.top, std::isnan(value) ? 1 : std::clamp(m_up.positionOf(value), 0.0, 1.0));
}

std::int64_t Plot::iterationsAt(const Curves& curves, double x) const {
    const double position = std::clamp((x - m_frame.left) / (m_frame.right - m_frame.left), 0.0, 1.0);
    return std::llround(m_across.valueAt(position) / *m_abscissa.stepOf(curves));
}

void Plot::draw(Surface& surface, const Colours& colours) const {
    drawAxes(surface, colours);
    drawTitles(surface, colours.text);
    std::vector<Line> lines;
    for (const Run& run : m_runs) {
        surface.drawLine(lines.emplace_back(lineOf(*run.curves, run.curves->error)), run.errorPen());
        surface.drawLine(lines.emplace_back(lineOf(*run.curves, run.curves->measure)), run.measurePen());
    }
    if (const auto until = m_runs.empty() ? std::nullopt : m_runs.back().curves->until; until && std::isfinite(*until))
        drawUntil(surface, *until, lines, colours.text);
}

/// The label goes to the first place along the line that no curve crosses. It is above the line if it can be, because
/// the frame is often close below.
void Plot::drawUntil(Surface& surface, double until, std::span<const Line> lines, std::uint32_t colour) const {
    const double y = yOf(until);
    surface.drawSegment({m_frame.left, y}, {m_frame.right, y}, {.colour = colour, .dash = 3});
    const std::string label = formatted("until {:.3g}", until);
    const double width = surface.widthOf(label);
    const double height = surface.textHeight();
    std::vector<Frame> places;
    for (const double top : {y - height, y}) {
        for (const double share : {0.0, 1.0, 0.5, 0.25, 0.75}) {
            const double left = std::lerp(m_frame.left + 5, m_frame.right - 5 - width, share);
            places.push_back({left, top, left + width, top + height});
        }
    }
    const auto isFree = [&](const Frame& place) {
        const auto mayCrossIt = [&](const Line& line) { return mayCross(line, place); };
        return place.top >= m_frame.top && place.bottom <= m_frame.bottom && std::ranges::none_of(lines, mayCrossIt);
    };
    const auto free = std::ranges::find_if(places, isFree);
    const Frame& place = free == places.end() ? places.front() : *free;
    surface.drawText({place.left, place.top + height / 2}, label, colour);
}

void Plot::drawAxes(Surface& surface, const Colours& colours) const {
    const auto [left, top, right, bottom] = m_frame;
    const double line = surface.textHeight();
    for (const auto& [value, label] : m_up.ticks(static_cast<int>((bottom - top) / (1.3 * line)))) {
        const double y = std::round(yOf(value));
        surface.drawSegment({left, y}, {right, y}, {colours.grid});
        surface.drawText({left - 5 - surface.widthOf(label), y}, label, colours.text);
    }
    double mostTicks = (right - left) / (3.5 * line);
    if (m_abscissa.kind != Abscissa::Kind::Time)
        mostTicks = std::min(mostTicks, m_across.high); // So that each is a whole number.
    for (const Axis::Tick& tick : m_across.ticks(static_cast<int>(mostTicks) + 1)) {
        const double x = std::round(std::lerp(left, right, m_across.positionOf(tick.value)));
        const std::string label = labelOf(tick);
        const double width = surface.widthOf(label);
        surface.drawSegment({x, top}, {x, bottom}, {colours.grid});
        surface.drawText({std::min(x - width / 2, right + 12 - width), bottom + 0.7 * line}, label, colours.text);
    }
    const Surface::Point corners[] = {{left, top}, {left, bottom}, {right, bottom}, {right, top}, {left, top}};
    surface.drawLine(corners, {colours.frame});
}

std::string Plot::labelOf(const Axis::Tick& tick) const {
    constexpr std::string_view counts[] = {"", "k", "M", "G", "T"};
    constexpr std::string_view times[] = {" µs", " ms", " s"};
    switch (m_abscissa.kind) {
    case Abscissa::Kind::Work: return inUnits(tick.value, counts);
    case Abscissa::Kind::Time: return inUnits(1000 * tick.value, times);
    default: return withCommas(std::llround(tick.value));
    }
}

void Plot::drawTitles(Surface& surface, std::uint32_t colour) const {
    const auto [left, top, right, bottom] = m_frame;
    const double line = surface.textHeight();
    const std::string_view across = m_abscissa.title();
    surface.drawText({(left + right - surface.widthOf(across)) / 2, bottom + 1.7 * line}, across, colour);
    std::string up = m_runs.empty() ? "" : measureLabelOf(*m_runs.back().curves);
    const auto measuresOther = [&](const Run& run) { return measureLabelOf(*run.curves) != up; };
    if (std::ranges::any_of(m_runs, measuresOther) || surface.widthOf(up) > bottom - top + 2 * line)
        up = "change or measure";
    surface.drawTextUpwards({0.6 * line, (top + bottom + surface.widthOf(up)) / 2}, up, colour);
}

Plot::Line Plot::lineOf(const Curves& curves, std::span<const CurvePoint> curve) const {
    // The lowest and the highest value of each column of pixels draw what all the points would.
    Line line;
    // A log axis has no place for the start.
    auto first = m_across.isLog ? std::ranges::upper_bound(curve, 0, {}, &CurvePoint::iterations) : curve.begin();
    while (first != curve.end()) {
        const std::int64_t inNextColumn = iterationsAt(curves, xOf(curves, first->iterations) + 1);
        const auto last = std::ranges::lower_bound(first + 1, curve.end(), inNextColumn, {}, &CurvePoint::iterations);
        const auto [lowest, highest] = std::ranges::minmax_element(first, last, {}, &CurvePoint::value);
        for (const auto point : {std::min(lowest, highest), std::max(lowest, highest)})
            line.push_back({xOf(curves, point->iterations), yOf(point->value)});
        first = last;
    }
    return line;
}

} // namespace kp
