#include "debugger/warp_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/setup.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QHeaderView>

namespace kp::gui {
namespace {

/// A real with all its digits would leave room for few lanes.
QString brief(const std::string& value) {
    bool isNumber = false;
    const double number = qt(value).toDouble(&isNumber);
    return isNumber && value.size() > 6 && value.find_first_of(".e") != std::string::npos
               ? QString::number(number, 'g', 4)
               : qt(value);
}

} // namespace

WarpView::WarpView() {
    setObjectName("warpView");
    setAccessibleName("Variables by lane");
    setFrameShape(NoFrame);
    setFont(codeFont());
    setColumnCount(warpSize);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setCornerButtonEnabled(false);
    horizontalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
}

int WarpView::lane() const {
    if (!selectedItems().isEmpty())
        return selectedItems().front()->column();
    return m_last && m_last->activeLanes ? std::countr_zero(m_last->activeLanes) : 0;
}

void WarpView::display(const StepperStop& stop, std::span<const SourceFile> files) {
    const bool isSameWarp =
        m_last && m_last->launch == stop.launch && m_last->block == stop.block && m_last->warp == stop.warp;
    const int selectedLane = stop.lane.value_or(selectedItems().isEmpty() ? -1 : lane());
    // What is declared last is mostly what the line is about.
    const std::vector<VariableRow> rows(stop.variables.rbegin(), stop.variables.rend());
    setRowCount(static_cast<int>(rows.size()));
    labelLanes(stop, files);
    qsizetype longest = 2;
    for (int row = 0; row < rowCount(); ++row) {
        fillRow(row, rows[row], isSameWarp ? findNamed(m_last->variables, rows[row].name) : nullptr, stop.activeLanes);
        for (int column = 0; column < warpSize; ++column)
            longest = std::max(longest, item(row, column)->text().size());
    }
    horizontalHeader()->setDefaultSectionSize(
        fontMetrics().horizontalAdvance(QString(std::min<qsizetype>(longest, 14), '0')) + 12);
    if (selectedLane >= 0 && rowCount() > 0)
        setCurrentCell(0, selectedLane);
    if (stop.lane && rowCount() > 0)
        scrollToItem(item(0, selectedLane), PositionAtCenter);
    m_last = stop;
}

void WarpView::labelLanes(const StepperStop& stop, std::span<const SourceFile> files) {
    for (int lane = 0; lane < warpSize; ++lane) {
        const std::int64_t thread = stop.warp * warpSize + lane;
        const auto group = std::ranges::find_if(
            stop.groups, [&](const LaneGroup& each) { return each.warp == stop.warp && (each.lanes >> lane & 1); });
        auto* heading = new QTableWidgetItem(QString::number(lane));
        heading->setForeground(stop.activeLanes >> lane & 1 ? colours().accent : colours().dim);
        const std::string state =
            group == stop.groups.end() ? "has ended" : "is at " + describeLine(group->line, files);
        heading->setToolTip(Qt::convertFromPlainText(
            qt(formatted("Thread {} {}", formatPlace(kp::placeOf(thread, stop.blockSize)), state)),
            Qt::WhiteSpaceNormal));
        setHorizontalHeaderItem(lane, heading);
        setColumnHidden(lane, thread >= volume(stop.blockSize));
    }
}

void WarpView::fillRow(int row, const VariableRow& variable, const VariableRow* before, std::uint32_t activeLanes) {
    auto* heading = new QTableWidgetItem(qt(variable.name));
    heading->setToolTip("<pre>" + qt(variable.type).toHtmlEscaped() + "</pre>");
    setVerticalHeaderItem(row, heading);
    // A pointer is mostly the same in every lane, and its name would widen them all.
    const auto first = std::ranges::find_if(variable.values, [](const std::string& value) { return !value.empty(); });
    const bool isLabel = variable.type.ends_with('*') && first != variable.values.end() &&
                         std::ranges::all_of(variable.values, [&](const std::string& value) {
                             return value.empty() || value == *first;
                         });
    if (isLabel && *first != variable.name)
        heading->setText(qt(variable.name + " = " + *first));
    for (int lane = 0; lane < warpSize; ++lane) {
        const std::string& value = variable.values[lane];
        auto* cell = new QTableWidgetItem(isLabel && !value.empty() ? "·" : brief(value));
        cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        cell->setToolTip("<pre>" + qt(value).toHtmlEscaped() + "</pre>");
        if (!(activeLanes >> lane & 1)) {
            cell->setForeground(colours().dim);
            cell->setBackground(colours().window);
        } else if (before && before->values[lane] != value) {
            cell->setBackground(colours().warningWash);
        }
        setItem(row, lane, cell);
    }
}

} // namespace kp::gui
