#include "inspect/save_plot.h"

#include "formats/data/image.h"
#include "formats/extension.h"
#include "inspect/canvas.h"
#include "inspect/plot.h"
#include "model/number.h"
#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"

#include <cmath>
#include <map>

namespace kp {

namespace {

constexpr int plotWidth = 960;
constexpr Plot::Frame plotFrame{.left = 90, .top = 24, .right = plotWidth - 40, .bottom = 504};
constexpr double legendTop = plotFrame.bottom + 80;
constexpr double legendLine = 24;
constexpr std::uint32_t ink = 0xFF30343A;

struct Series {
    std::string heading; ///< Of its column.
    std::string label;   ///< In the legend.
    std::span<const CurvePoint> points;
    Canvas::Pen pen;
};

std::vector<Series> seriesOf(std::span<const NamedCurves> runs) {
    std::vector<Series> all;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        const std::string suffix = runs[k].name.empty() ? "" : " (" + runs[k].name + ")";
        const Plot::Run run{&runs[k].curves, colourOfRun(k)};
        all.push_back(
            {"measure" + suffix, measureLabelOf(*run.curves) + suffix, run.curves->measure, run.measurePen()});
        all.push_back({"error" + suffix, std::string(errorLabel) + suffix, run.curves->error, run.errorPen()});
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
        text += ',' + csvCell(all[column].heading);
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

std::string pngOf(std::span<const NamedCurves> runs, const std::vector<Series>& all) {
    Canvas canvas(plotWidth, static_cast<int>(legendTop + legendLine * static_cast<double>(all.size())));
    std::vector<Plot::Run> plotted;
    for (const NamedCurves& run : runs)
        plotted.push_back({&run.curves, colourOfRun(plotted.size())});
    Plot(plotted, plotFrame).draw(canvas, {.text = ink, .grid = 0xFFE4E6EA, .frame = ink});

    constexpr double swatchLength = 35;
    double y = legendTop;
    for (const Series& series : all) {
        canvas.drawSegment({plotFrame.left, y}, {plotFrame.left + swatchLength, y}, series.pen);
        canvas.drawText({plotFrame.left + swatchLength + 8, y}, series.label, ink);
        y += legendLine;
    }
    return writePng(plotWidth, static_cast<int>(y), canvas.pixels());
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
    try {
        writeFileAtomically(path, extensionOf(path) == ".csv" ? csvOf(all) : pngOf(runs, all));
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp
