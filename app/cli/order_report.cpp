#include "order_report.h"

#include "experiments/comparison_table.h"
#include "formats/report_json.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"

#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const DifferingCell& cell) {
    return {{"index", cell.index}, {"field", cell.field}, {"values", cell.values}};
}

} // namespace

std::string withOtherOrderJson(const std::string& runJson, const Comparison& orders) {
    Json added{{"compared", orders.compared}, {"buffers", Json::array()}};
    for (const BufferDifference& buffer : orders.buffers) {
        if (!buffer.first)
            continue;
        Json cells = Json::array({jsonOf(*buffer.first)});
        for (const DifferingCell& cell : buffer.next)
            cells.push_back(jsonOf(cell));
        added["buffers"].push_back(
            {{"name", buffer.layout.name}, {"changed", buffer.differingCells}, {"first", cells}});
    }
    if (orders.runs[1].ran) {
        added["output"] = orders.runs[1].report.output;
        added["findings"] = Json::parse(outcomeJson(orders.runs[1], {}, {}))["findings"];
    }
    Json json = Json::parse(runJson);
    json["other_order"] = added;
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string describeOtherOrder(const Comparison& orders, const ShownSources& sources) {
    std::string rows;
    for (const ComparisonRow& row : rowsOf(orders)) {
        if (!row.result.empty())
            rows += formatted("{}: {}\n", row.subject, row.result);
        rows +=
            formatted("  {}{}{} becomes {}\n", row.place, row.place.empty() ? "" : ": ", row.values[0], row.values[1]);
    }
    return styled(Style::Bold, verdictOf(orders)) + '\n' + printable(rows) +
           describeFindings(orders.runs[1].report.findings, sources);
}

} // namespace kp
