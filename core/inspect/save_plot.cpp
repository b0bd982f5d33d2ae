#include "inspect/save_plot.h"

#include "formats/data/image.h"
#include "formats/extension.h"
#include "inspect/axis.h"
#include "inspect/canvas.h"
#include "model/number.h"
#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"

#include <cmath>
#include <map>
#include <set>

namespace kp {

namespace {

constexpr int plotWidth = 960;
constexpr double plotLeft = 90;
constexpr double plotRight = plotWidth - 40;
constexpr double plotTop = 24;
constexpr double plotBottom = 504;
constexpr double legendTop = plotBottom + 80;
constexpr double legendLine = 24;

constexpr std::uint32_t ink = 0xFF30343A;
constexpr Canvas::Pen gridPen{.colour = 0xFFE4E6EA};
constexpr Canvas::Pen untilPen{.colour = 0xFF70757D, .width = 1.5, .dash = 3};
// After Okabe and Ito, whose colours stay apart for the colour-blind.
constexpr std::uint32_t runColours[] = {0xFF0072B2, 0xFFD55E00, 0xFF009E73, 0xFFCC79A7, 0xFFE69F00, 0xFF56B4E9};

struct Series {
    std::string label;
    std::span<const CurvePoint> points;
    Canvas::Pen pen;
};

std::vector<Series> seriesOf(std::span<const NamedCurves> runs) {
    std::vector<Series> all;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        const std::string suffix = runs[k].name.empty() ? "" : " (" + runs[k].name + ")";
        const std::uint32_t colour = runColours[k % std::size(runColours)];
        all.push_back({"measure" + suffix, runs[k].curves.measure, {.colour = colour, .width = 2}});
        all.push_back({"error" + suffix, runs[k].curves.error, {.colour = colour, .width = 2, .dash = 7}});
    }
    std::erase_if(all, [](const Series& series) { return series.points.empty(); });
    return all;
}

std::string csvCell(const std::string& text) {
    if (text.find_first_of(",;\"\r\n") == std::string::npos)
        return text;
    std::string cell = "\"";
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

std::string csvOf(const std::vector<Series>& all) {
    std::string text = "iterations";
    std::map<std::int64_t, std::vector<std::string>> rows;
    for (std::size_t column = 0; column < all.size(); ++column) {
        text += ',' + csvCell(all[column].label);
        for (const CurvePoint& point : all[column].points)
            rows.try_emplace(point.iterations, all.size()).first->second[column] =
                formatNumber(Number::of(point.value));
    }
    text += '\n';
    for (const auto& [iterations, cells] : rows) {
        text += std::to_string(iterations);
        for (const std::string& cell : cells)
            text += ',' + cell;
        text += '\n';
    }
    return text;
}

/// Whole powers of ten, unless a number is negative or none is positive.
Axis valueAxis(const std::vector<Series>& all, const std::set<double>& untils) {
    std::vector<double> values(untils.begin(), untils.end());
    for (const Series& series : all)
        std::ranges::transform(series.points, std::back_inserter(values), &CurvePoint::value);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return {};
    if (const auto [low, high] = std::ranges::minmax(values); low < 0 || high == 0)
        return {low, high};
    std::erase(values, 0.0);
    const auto [low, high] = std::ranges::minmax(values);
    const auto power = [](double exponent) { return std::pow(10, std::clamp(exponent, -307.0, 308.0)); };
    // The margin keeps a line at a power of ten off the frame.
    return {power(std::floor(std::log10(low) - 0.01)), power(std::ceil(std::log10(high) + 0.01)), true};
}

Axis iterationAxis(const std::vector<Series>& all) {
    Axis axis;
    for (const Series& series : all)
        axis.high = std::max(axis.high, static_cast<double>(series.points.back().iterations));
    return axis;
}

double xOf(const Axis& axis, double iterations) { return std::lerp(plotLeft, plotRight, axis.positionOf(iterations)); }

/// A 0 lies on the floor of a log axis.
double yOf(const Axis& axis, double value) {
    return std::isfinite(value) ? std::lerp(plotBottom, plotTop, std::clamp(axis.positionOf(value), 0.0, 1.0)) : NAN;
}

void drawAxes(Canvas& canvas, const Axis& across, const Axis& up) {
    const auto centred = [&](double x, double y, const std::string& text) {
        canvas.drawText({x - Canvas::widthOf(text) / 2, y}, text, ink);
    };
    for (const Axis::Tick& tick : across.ticks(9)) {
        if (tick.value != std::floor(tick.value))
            continue;
        const double x = std::round(xOf(across, tick.value));
        canvas.drawLine({x, plotTop}, {x, plotBottom}, gridPen);
        centred(x, plotBottom + 18, withCommas(std::llround(tick.value)));
    }
    for (const Axis::Tick& tick : up.ticks(12)) {
        const double y = std::round(yOf(up, tick.value));
        canvas.drawLine({plotLeft, y}, {plotRight, y}, gridPen);
        canvas.drawText({plotLeft - 10 - Canvas::widthOf(tick.label), y}, tick.label, ink);
    }
    const Canvas::Point corner[] = {{plotLeft, plotTop}, {plotLeft, plotBottom}, {plotRight, plotBottom}};
    canvas.drawLine(corner, {.colour = ink});
    centred((plotLeft + plotRight) / 2, plotBottom + 44, "iterations");
}

constexpr double swatchLength = 35;

/// Where each entry of the legend starts. They follow each other like words.
std::vector<Canvas::Point> placeLegend(const std::vector<Series>& entries) {
    std::vector<Canvas::Point> places;
    Canvas::Point next{plotLeft, legendTop};
    for (const Series& entry : entries) {
        const double width = swatchLength + 8 + Canvas::widthOf(entry.label);
        if (next.x > plotLeft && next.x + width > plotRight)
            next = {plotLeft, next.y + legendLine};
        places.push_back(next);
        next.x += width + 28;
    }
    return places;
}

std::string pngOf(std::vector<Series> all, const std::set<double>& untils) {
    const Axis across = iterationAxis(all);
    const Axis up = valueAxis(all, untils);
    for (const double until : untils)
        all.push_back({formatted("until {:g}", until), {}, untilPen});
    const std::vector<Canvas::Point> legend = placeLegend(all);
    const auto height = static_cast<int>(legend.back().y + legendLine);

    Canvas canvas(plotWidth, height);
    drawAxes(canvas, across, up);
    for (const double until : untils)
        canvas.drawLine({plotLeft, yOf(up, until)}, {plotRight, yOf(up, until)}, untilPen);
    for (std::size_t k = 0; k < all.size(); ++k) {
        std::vector<Canvas::Point> line(all[k].points.size());
        std::ranges::transform(all[k].points, line.begin(), [&](const CurvePoint& point) {
            return Canvas::Point{xOf(across, static_cast<double>(point.iterations)), yOf(up, point.value)};
        });
        canvas.drawLine(line, all[k].pen);
        canvas.drawLine(legend[k], {legend[k].x + swatchLength, legend[k].y}, all[k].pen);
        canvas.drawText({legend[k].x + swatchLength + 8, legend[k].y}, all[k].label, ink);
    }
    return writePng(plotWidth, height, canvas.pixels());
}

} // namespace

void requirePlotExtension(const std::filesystem::path& path) {
    if (const std::string extension = extensionOf(path); extension != ".png" && extension != ".csv")
        throw InputError("cannot save the plot to " + path.string() + ": the name must end in .png or .csv");
}

void savePlot(std::span<const NamedCurves> runs, const std::filesystem::path& path) {
    requirePlotExtension(path);
    const std::vector<Series> all = seriesOf(runs);
    if (all.empty())
        throw InputError("cannot save " + path.string() + ": no iteration has been measured");
    std::set<double> untils;
    for (const NamedCurves& run : runs) {
        if (run.curves.until && std::isfinite(*run.curves.until))
            untils.insert(*run.curves.until);
    }
    try {
        writeFileAtomically(path, extensionOf(path) == ".csv" ? csvOf(all) : pngOf(all, untils));
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp
