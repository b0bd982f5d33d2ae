#include "results/grid_map_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <algorithm>
#include <bit>
#include <utility>

namespace kp::gui {
namespace {

constexpr int mapMargin = 8;
constexpr int gap = 4;
constexpr int stripHeight = 14;

/// The threads from the first to the last of the cells that have a bit in `marked`: "992–1,023".
std::string spanOf(std::uint32_t marked, std::int64_t cells, std::int64_t threads) {
    const auto firstThreadOf = [&](std::int64_t cell) { return divideRoundingUp(cell * threads, cells); };
    const std::int64_t first = firstThreadOf(std::countr_zero(marked));
    const std::int64_t last = firstThreadOf(std::bit_width(marked)) - 1;
    return first == last ? withCommas(first) : formatted("{}–{}", withCommas(first), withCommas(last));
}

/// Empty where no thread is marked.
QString captionOf(const GridMap& map) {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    for (std::size_t row = 0; row < map.rows.size(); ++row) {
        columns |= map.rows[row];
        rows |= map.rows[row] != 0 ? 1U << row : 0;
    }
    if (map.threadsAcross == 0 || columns == 0)
        return {};
    std::string text = formatted("{} threads lie in x {}", map.isPartial ? "The first affected" : "Affected",
                                 spanOf(columns, map.columns(), map.threadsAcross));
    if (map.threadsDown > 1)
        text += ", y " + spanOf(rows, std::ssize(map.rows), map.threadsDown);
    return qt(map.isPartial ? text + "; later ones were not counted" : text);
}

} // namespace

GridMapView::GridMapView() : m_caption(wrappingLabel({}, "dim")) {
    setObjectName("gridMap");
    setAccessibleName("Map of the affected threads");
    setPlainToolTip(this, "The whole grid, seen along z. x is blockIdx.x * blockDim.x + threadIdx.x, and y likewise. "
                          "A cell is filled if any of its threads is affected.");
    m_caption->setObjectName("affectedThreads");
    (new QVBoxLayout(this))->addWidget(m_caption);
    hide();
}

void GridMapView::showFinding(const Finding* finding) {
    m_map = finding ? finding->affected : GridMap{};
    m_severity = finding ? finding->severity : Severity::Error;
    m_caption->setText(captionOf(m_map));
    fit();
}

void GridMapView::setRoom(int height) {
    if (std::exchange(m_room, height) != height)
        fit();
}

void GridMapView::fit() {
    // The map is painted in the caption's lower margin.
    layout()->setContentsMargins(mapMargin, gap, mapMargin, gap + plotHeight() + fontMetrics().height() + gap);
    setVisible(!m_caption->text().isEmpty() && plotHeight() + heightOfWords() <= m_room);
    update();
}

int GridMapView::heightOfWords() const { return 2 * fontMetrics().height() + 3 * gap; }

int GridMapView::plotHeight() const {
    constexpr int mostPixelsOfRow = 3;
    return isStrip() ? stripHeight
                     : GridMap::side * std::clamp((m_room - heightOfWords()) / GridMap::side, 1, mostPixelsOfRow);
}

QRect GridMapView::plotRect() const {
    const int left =
        mapMargin + (isStrip() ? 0 : fontMetrics().horizontalAdvance(qt(withCommas(m_map.threadsDown))) + gap);
    return {left, height() - gap - fontMetrics().height() - plotHeight(), width() - mapMargin - left, plotHeight()};
}

QRect GridMapView::cellRect(int row, int column) const {
    const QRect plot = plotRect();
    const auto corner = [&](int down, int across) {
        return plot.topLeft() + QPoint(across * plot.width() / m_map.columns(),
                                       down * plot.height() / static_cast<int>(m_map.rows.size()));
    };
    return {corner(row, column), corner(row + 1, column + 1) - QPoint(1, 1)};
}

void GridMapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Colours& theme = colours();
    const QColor ink = m_severity == Severity::Error ? theme.error : theme.warning;
    for (int row = 0; row < std::ssize(m_map.rows); ++row) {
        for (int column = 0; column < m_map.columns(); ++column) {
            const bool isAffected = (m_map.rows[row] >> column & 1U) != 0;
            const QRect cell = cellRect(row, column);
            painter.fillRect(cell.adjusted(0, 0, -1, cell.height() > 1 ? -1 : 0), isAffected ? ink : theme.border);
        }
    }
    paintAxes(painter);
}

void GridMapView::paintAxes(QPainter& painter) const {
    const QRect plot = plotRect();
    painter.setPen(colours().dim);
    const QRect below(plot.left(), plot.bottom() + 1, plot.width(), fontMetrics().height());
    painter.drawText(below, Qt::AlignLeft, "0");
    painter.drawText(below, Qt::AlignHCenter, "thread x");
    painter.drawText(below, Qt::AlignRight, qt(withCommas(m_map.threadsAcross - 1)));
    if (isStrip())
        return;
    const QRect beside(0, plot.top(), plot.left() - gap, plot.height());
    painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, "0");
    painter.drawText(beside, Qt::AlignRight | Qt::AlignVCenter, "y");
    painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, qt(withCommas(m_map.threadsDown - 1)));
}

} // namespace kp::gui
