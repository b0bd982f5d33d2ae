#include "debugger/warp_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/setup.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QHeaderView>
#include <QScrollBar>

namespace kp::gui {
namespace {

/// A real with all its digits would leave room for few variables.
QString brief(const std::string& value) {
    bool isNumber = false;
    const double number = qt(value).toDouble(&isNumber);
    return isNumber && value.size() > 6 && value.find_first_of(".e") != std::string::npos
               ? QString::number(number, 'g', 4)
               : qt(value);
}

/// "5", "5,2" or "5,2,1", with as many indices as the block has dimensions.
std::string indicesOf(std::int64_t thread, const Dim3& blockSize) {
    const Dim3 place = kp::placeOf(thread, blockSize);
    std::string text = std::to_string(place[0]);
    for (int axis = 1; axis < (blockSize[2] > 1 ? 3 : blockSize[1] > 1 ? 2 : 1); ++axis)
        text += formatted(",{}", place[axis]);
    return text;
}

} // namespace

WarpView::WarpView() {
    setObjectName("warpView");
    setAccessibleName("Variables by lane");
    setFrameShape(NoFrame);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setCornerButtonEnabled(false);
    horizontalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setHighlightSections(false);
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

int WarpView::lane() const {
    if (!selectedItems().isEmpty())
        return selectedItems().front()->row();
    return m_last && m_last->activeLanes ? std::countr_zero(m_last->activeLanes) : 0;
}

void WarpView::showNothing() {
    m_last.reset();
    setRowCount(0);
    setColumnCount(0);
}

void WarpView::display(const StepperStop& stop, std::span<const SourceFile> files) {
    const bool isSameWarp =
        m_last && m_last->launch == stop.launch && m_last->block == stop.block && m_last->warp == stop.warp;
    const int selectedLane = stop.lane.value_or(selectedItems().isEmpty() ? -1 : lane());
    setRowCount(warpSize);
    setColumnCount(1 + static_cast<int>(stop.variables.size()));
    labelLanes(stop, files);
    VariableRow indices{.name = "threadIdx", .type = "uint3"};
    for (int lane = 0; lane < warpSize; ++lane)
        indices.values.push_back(indicesOf(stop.warp * warpSize + lane, stop.blockSize));
    fillColumn(0, indices, nullptr, stop.activeLanes);
    // What is declared last is mostly what the line is about.
    for (int column = 1; column < columnCount(); ++column) {
        const VariableRow& variable = stop.variables[stop.variables.size() - column];
        fillColumn(column, variable, isSameWarp ? findNamed(m_last->variables, variable.name) : nullptr,
                   stop.activeLanes);
    }
    if (selectedLane >= 0)
        setCurrentCell(selectedLane, std::max(0, currentColumn()));
    m_last = stop;
    fit();
}

void WarpView::labelLanes(const StepperStop& stop, std::span<const SourceFile> files) {
    for (int lane = 0; lane < warpSize; ++lane) {
        const std::int64_t thread = stop.warp * warpSize + lane;
        const auto group = std::ranges::find_if(
            stop.groups, [&](const LaneGroup& each) { return each.warp == stop.warp && (each.lanes >> lane & 1); });
        auto* heading = new QTableWidgetItem(QString::number(lane));
        const std::string state =
            group == stop.groups.end() ? "has ended" : "is at " + describeLine(group->line, files);
        heading->setToolTip(Qt::convertFromPlainText(
            qt(formatted("Lane {}: thread {} {}", lane, formatPlace(kp::placeOf(thread, stop.blockSize)), state)),
            Qt::WhiteSpaceNormal));
        setVerticalHeaderItem(lane, heading);
        setRowHidden(lane, thread >= volume(stop.blockSize));
    }
}

void WarpView::fillColumn(int column, const VariableRow& variable, const VariableRow* before,
                          std::uint32_t activeLanes) {
    auto* heading = new QTableWidgetItem(qt(variable.name));
    heading->setToolTip("<pre>" + qt(variable.type).toHtmlEscaped() + "</pre>");
    heading->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setHorizontalHeaderItem(column, heading);
    for (int lane = 0; lane < warpSize; ++lane) {
        const std::string& value = variable.values[lane];
        // A pointer to the start of the buffer of its own name says nothing new.
        auto* cell = new QTableWidgetItem(value == variable.name ? "·" : brief(value));
        cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        cell->setToolTip("<pre>" + qt(value).toHtmlEscaped() + "</pre>");
        if (!(activeLanes >> lane & 1)) {
            cell->setForeground(colours().dim);
            cell->setBackground(colours().window);
        } else if (before && before->values[lane] != value) {
            cell->setBackground(colours().warningWash);
        }
        setItem(lane, column, cell);
    }
}

void WarpView::fit() {
    // Digits stay legible down to this size, in pixels. Below it the view scrolls.
    constexpr int smallestFont = 9;
    constexpr int longestValue = 24;
    QFont small = codeFont();
    const int room = height() - horizontalHeader()->sizeHint().height() - horizontalScrollBar()->sizeHint().height();
    const int rowHeight = std::clamp(room / warpSize, smallestFont + 2, QFontMetrics(small).height() + 4);
    small.setPixelSize(std::min(QFontInfo(small).pixelSize(), rowHeight - 2));
    setFont(small);
    verticalHeader()->setFont(small);
    verticalHeader()->setDefaultSectionSize(rowHeight);
    for (int column = 0; column < columnCount(); ++column) {
        qsizetype longest = 0;
        for (int lane = 0; lane < warpSize; ++lane)
            longest = std::max(longest, item(lane, column)->text().size());
        const int values =
            QFontMetrics(small).horizontalAdvance(QString(std::min<qsizetype>(longest, longestValue), '0'));
        setColumnWidth(column, std::max(values + 14, horizontalHeader()->sectionSizeHint(column)));
    }
}

void WarpView::resizeEvent(QResizeEvent* event) {
    QTableWidget::resizeEvent(event);
    if (m_last)
        fit();
}

} // namespace kp::gui
