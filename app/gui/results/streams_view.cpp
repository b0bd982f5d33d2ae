#include "results/streams_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"

#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>

namespace kp::gui {

namespace {

using Step = StreamTimeline::Step;

constexpr std::int64_t widestGap = 6;
constexpr double fewestLettersOfColumn = 2.6;
constexpr double mostLettersOfColumn = 5;
constexpr double margin = 8;

QColor colourOf(Step::Kind kind) {
    switch (kind) {
    case Step::Kind::Launch: return colours().accent;
    case Step::Kind::Copy:
    case Step::Kind::Fill: return colours().good;
    case Step::Kind::Callback:
    case Step::Kind::Event: return colours().warning;
    case Step::Kind::Wait: return colours().dim;
    case Step::Kind::HostAccess:
    case Step::Kind::Exit: break;
    }
    return colours().error;
}

/// Opaque, so that lines pass behind a box.
QColor washOf(const QColor& colour) {
    const QColor& base = colours().base;
    const auto mixed = [](float own, float other) { return 0.2F * own + 0.8F * other; };
    return QColor::fromRgbF(mixed(colour.redF(), base.redF()), mixed(colour.greenF(), base.greenF()),
                            mixed(colour.blueF(), base.blueF()));
}

} // namespace

StreamsView::StreamsView() {
    setObjectName("streams");
    setAccessibleName("Timeline of the streams");
    setFrameShape(NoFrame);
}

void StreamsView::display(const StreamTimeline& timeline) {
    m_timeline = timeline;
    m_columns = {{0, 0}};
    for (const Step& step : timeline.steps)
        m_columns.insert({{step.start, 0}, {step.end, 0}});
    for (auto at = std::next(m_columns.begin()); at != m_columns.end(); ++at)
        at->second = std::prev(at)->second + static_cast<int>(std::min(at->first - std::prev(at)->first, widestGap));
    fitScrollBars();
    select(timeline.races.empty() ? -1 : timeline.races.front().later);
}

double StreamsView::rowHeight() const { return fontMetrics().height() + 14; }

double StreamsView::namesWidth() const {
    int widest = 0;
    for (const std::string& name : m_timeline.rows)
        widest = std::max(widest, fontMetrics().horizontalAdvance(qt(name)));
    return std::min(widest, 24 * fontMetrics().averageCharWidth()) + 2 * margin;
}

double StreamsView::xOf(std::int64_t time) const {
    return m_left + margin + m_columns.at(time) * m_columnWidth - horizontalScrollBar()->value();
}

QRectF StreamsView::boxOf(int step) const {
    const Step& shown = m_timeline.steps[step];
    const double top = shown.row * rowHeight() - verticalScrollBar()->value();
    return QRectF(QPointF(xOf(shown.start), top), QPointF(xOf(shown.end), top + rowHeight())).adjusted(1, 5, -1, -5);
}

QRect StreamsView::drawnArea() const {
    const double rows = static_cast<double>(m_timeline.rows.size()) * rowHeight();
    return viewport()->rect() & QRect(0, 0, viewport()->width(), static_cast<int>(rows) + 1);
}

int StreamsView::stepAt(const QPointF& point) const {
    for (auto step = static_cast<int>(m_timeline.steps.size()); step-- > 0 && point.x() > m_left;) {
        if (boxOf(step).contains(point))
            return step;
    }
    return -1;
}

bool StreamsView::races(int step) const {
    return std::ranges::any_of(
        m_timeline.races, [&](const StreamTimeline::Race& race) { return race.earlier == step || race.later == step; });
}

void StreamsView::fitScrollBars() {
    m_left = namesWidth();
    // A short timeline uses the room for its labels.
    const double letter = fontMetrics().averageCharWidth();
    const double fitting = (viewport()->width() - m_left - 2 * margin - 1) / std::max(m_columns.rbegin()->second, 1);
    m_columnWidth = std::clamp(fitting, fewestLettersOfColumn * letter, mostLettersOfColumn * letter);
    const auto fit = [](QScrollBar& bar, double needed, int shown) {
        bar.setRange(0, std::max(0, static_cast<int>(needed) - shown));
        bar.setPageStep(shown);
        bar.setSingleStep(20);
    };
    const double right = xOf(m_columns.rbegin()->first) + horizontalScrollBar()->value() + margin;
    fit(*horizontalScrollBar(), right, viewport()->width());
    fit(*verticalScrollBar(), static_cast<double>(m_timeline.rows.size()) * rowHeight(), viewport()->height());
}

void StreamsView::scrollToSelected() {
    if (m_selected < 0)
        return;
    const QRect box = boxOf(m_selected).adjusted(-margin, -5, margin, 5).toRect();
    const auto move = [](QScrollBar& bar, int tooEarly, int tooLate) {
        bar.setValue(bar.value() + (tooEarly > 0 ? -tooEarly : std::max(tooLate, 0)));
    };
    move(*horizontalScrollBar(), static_cast<int>(m_left) - box.left(), box.right() - viewport()->width());
    move(*verticalScrollBar(), -box.top(), box.bottom() - viewport()->height());
}

void StreamsView::select(int step) {
    m_selected = step;
    scrollToSelected();
    viewport()->update();
    Q_EMIT selectionChanged();
}

void StreamsView::resizeEvent(QResizeEvent*) {
    fitScrollBars();
    horizontalScrollBar()->setValue(m_selected < 0 ? horizontalScrollBar()->value() : 0);
    scrollToSelected();
}

void StreamsView::drawRows(QPainter& painter) const {
    for (int row = 0; row < std::ssize(m_timeline.rows); ++row) {
        const QRectF name(margin, row * rowHeight() - verticalScrollBar()->value(), m_left - margin, rowHeight());
        painter.setPen(colours().dim);
        painter.drawText(
            name, Qt::AlignVCenter,
            fontMetrics().elidedText(qt(m_timeline.rows[row]), Qt::ElideMiddle, static_cast<int>(name.width())));
        painter.setPen(colours().border);
        painter.drawLine(QPointF(0, name.bottom()), QPointF(viewport()->width(), name.bottom()));
    }
}

void StreamsView::drawWaits(QPainter& painter) const {
    painter.setPen(colours().dim);
    painter.setBrush(colours().dim);
    for (int step = 0; step < std::ssize(m_timeline.steps); ++step) {
        const QRectF box = boxOf(step);
        const bool isHosts = m_timeline.steps[step].kind == Step::Kind::Wait;
        for (const int earlier : m_timeline.steps[step].after) {
            const QRectF awaited = boxOf(earlier);
            const double down = awaited.top() < box.top() ? 1 : -1;
            const QPointF tip(isHosts ? box.right() - 3 : box.left() + 3, down > 0 ? box.top() : box.bottom());
            const QPointF corner(tip.x(), awaited.center().y());
            painter.drawPolyline(QPolygonF{awaited.center(), corner, tip});
            painter.drawPolygon(QPolygonF{tip, tip + QPointF(-3, -5 * down), tip + QPointF(3, -5 * down)});
        }
    }
}

void StreamsView::drawStep(QPainter& painter, int step) const {
    const QRectF box = boxOf(step);
    if (box.right() < m_left || box.left() > viewport()->width())
        return;
    const Step& shown = m_timeline.steps[step];
    const QColor colour = races(step) ? colours().error : colourOf(shown.kind);
    painter.setPen(
        QPen(colour, step == m_selected ? 2.5 : 1, shown.kind == Step::Kind::Wait ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(shown.kind == Step::Kind::Wait ? colours().base : washOf(colour));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(shown.kind == Step::Kind::Wait ? colours().dim : colours().text);
    const QString label = qt(shown.label).remove(QRegularExpression("^cuda"));
    if (box.width() > 4 * fontMetrics().averageCharWidth())
        painter.drawText(box, Qt::AlignCenter,
                         fontMetrics().elidedText(label, Qt::ElideRight, static_cast<int>(box.width()) - 6));
}

void StreamsView::drawRaces(QPainter& painter) const {
    painter.setPen(QPen(colours().error, 2.5));
    for (const StreamTimeline::Race& race : m_timeline.races)
        painter.drawLine(boxOf(race.earlier).center(), boxOf(race.later).center());
}

void StreamsView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().base);
    drawRows(painter);
    painter.setClipRect(QRectF(viewport()->rect()).adjusted(m_left, 0, 0, 0));
    painter.setRenderHint(QPainter::Antialiasing);
    drawWaits(painter);
    drawRaces(painter);
    for (int step = 0; step < std::ssize(m_timeline.steps); ++step)
        drawStep(painter, step);
}

void StreamsView::mousePressEvent(QMouseEvent* event) {
    select(stepAt(event->position()));
    if (m_selected >= 0)
        Q_EMIT chosen(m_selected);
}

void StreamsView::keyPressEvent(QKeyEvent* event) {
    const int move = event->key() == Qt::Key_Right ? 1 : event->key() == Qt::Key_Left ? -1 : 0;
    const bool chooses = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (move != 0 && !m_timeline.steps.empty())
        select(std::clamp(m_selected + move, 0, static_cast<int>(m_timeline.steps.size()) - 1));
    else if (chooses && m_selected >= 0)
        Q_EMIT chosen(m_selected);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace kp::gui
