#include "experiments/comparison_table.h"

#include "model/cell_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

std::string placeOf(const BufferLayout& layout, const DifferingCell& cell) {
    return cellName(layout.name, layout.shape, cell.index) +
           (cell.field.empty() || cell.field.starts_with('[') ? "" : ".") + cell.field;
}

std::string describeLargest(const BufferDifference& buffer) {
    if (std::isinf(buffer.largest))
        return "not finite";
    if (!buffer.largestUlps)
        return formatted("{}", buffer.largest);
    const std::uint64_t ulps = *buffer.largestUlps;
    const std::string count = ulps < 1'000'000 ? withCommas(ulps) : formatted("{:.2g}", static_cast<double>(ulps));
    return formatted("{:.3g} ({} ulp)", buffer.largest, count);
}

ComparisonRow rowOf(const BufferDifference& buffer) {
    if (!buffer.first)
        return {.subject = buffer.layout.name, .result = "identical"};
    const std::int64_t beyond = buffer.cellsBeyondTolerance;
    const std::string judgement = beyond == 0                       ? "within"
                                  : beyond == buffer.differingCells ? "beyond"
                                                                    : withCommas(beyond) + " beyond";
    return {.subject = buffer.layout.name,
            .agrees = beyond == 0,
            .result = formatted("{} of {} {}, {} tolerance", withCommas(buffer.differingCells),
                                counted(buffer.layout.elements(), "cell"),
                                buffer.differingCells == 1 ? "differs" : "differ", judgement),
            .place = placeOf(buffer.layout, *buffer.first),
            .values = buffer.first->values,
            .largest = describeLargest(buffer),
            .index = buffer.first->index};
}

/// A race can change any cell by any amount, so no tolerance applies.
void addChangedCells(const BufferDifference& buffer, std::vector<ComparisonRow>& rows) {
    if (!buffer.first)
        return;
    ComparisonRow& first = rows.emplace_back(rowOf(buffer));
    first.agrees = false;
    first.result =
        formatted("{} of {} {}", withCommas(buffer.differingCells), counted(buffer.layout.elements(), "cell"),
                  buffer.differingCells == 1 ? "changes" : "change");
    for (const DifferingCell& cell : buffer.next)
        rows.push_back({.subject = buffer.layout.name,
                        .agrees = false,
                        .place = placeOf(buffer.layout, cell),
                        .values = cell.values,
                        .index = cell.index});
}

std::string verdictOfOrders(const Comparison& comparison) {
    if (!comparison.runs[1].ran)
        return "No race between threads was found, so no other order was tried";
    if (!comparison.compared)
        return "The two orders were not compared, because of an error";
    std::int64_t cells = 0;
    for (const BufferDifference& buffer : comparison.buffers)
        cells += buffer.differingCells;
    if (cells > 0)
        return formatted("In another order, {} {}", counted(cells, "cell"), cells == 1 ? "changes" : "change");
    if (comparison.differingLine || !comparison.iterationsAgree())
        return "In another order, the run goes differently";
    return "This other order changes nothing, but a GPU has many more";
}

} // namespace

std::vector<ComparisonRow> rowsOf(const Comparison& comparison) {
    std::vector<ComparisonRow> rows;
    if (!comparison.compared)
        return rows;
    for (const BufferDifference& buffer : comparison.buffers) {
        if (comparison.isOfOrders)
            addChangedCells(buffer, rows);
        else
            rows.push_back(rowOf(buffer));
    }
    const auto& [first, second] = comparison.runs;
    if (comparison.differingLine)
        rows.push_back(
            {.subject = "Printed lines", .agrees = false, .result = "differ", .values = *comparison.differingLine});
    else
        rows.push_back({.subject = "Printed lines", .result = first.report.output.empty() ? "none" : "identical"});
    if (comparison.iterationsAgree())
        rows.push_back({.subject = "Iterations", .result = withCommas(first.report.loop.iterations) + " on both"});
    else
        rows.push_back(
            {.subject = "Iterations",
             .agrees = false,
             .result = "differ",
             .values = {withCommas(first.report.loop.iterations), withCommas(second.report.loop.iterations)}});
    if (comparison.isOfOrders)
        std::erase_if(rows, [](const ComparisonRow& row) { return row.agrees; });
    return rows;
}

std::string verdictOf(const Comparison& comparison) {
    if (comparison.stopped)
        return "The comparison was stopped";
    if (comparison.isOfOrders)
        return verdictOfOrders(comparison);
    if (!comparison.compared)
        return "Nothing was compared, because of an error";
    const std::string devices = comparison.runs[0].device.name + " and " + comparison.runs[1].device.name;
    if (comparison.hasRunErrors())
        return devices + " were compared, but a run has an error";
    if (!comparison.agrees())
        return devices + " differ";
    const bool isExact = std::ranges::none_of(comparison.buffers, &BufferDifference::differingCells);
    return devices + (isExact ? " give identical results" : " agree within tolerance");
}

} // namespace kp
