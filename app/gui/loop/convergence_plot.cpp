#include "loop/convergence_plot.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/runner.h"

#include <QMouseEvent>
#include <QPainter>

namespace kp::gui {
namespace {

QPen penOf(const Surface::Pen& pen) {
    QPen made(QColor::fromRgba(pen.colour), pen.width);
    if (pen.dash > 0)
        made.setDashPattern({pen.dash / pen.width, pen.dash / pen.width});
    return made;
}

class PainterSurface final : public Surface {
public:
    explicit PainterSurface(QPainter& painter) : m_painter(painter) {}

    void drawLine(std::span<const Point> points, const Pen& pen) override {
        QPolygonF line;
        for (const Point& point : points)
            line += QPointF(point.x, point.y);
        m_painter.setRenderHint(QPainter::Antialiasing, pen.width > 1);
        m_painter.setPen(penOf(pen));
        if (pen.dash > 0) {
            m_painter.drawPolyline(line);
            return;
        }
        // Qt takes a long time over one wide line that doubles back on itself, and none over its pieces.
        for (qsizetype end = 1; end < line.size(); ++end)
            m_painter.drawLine(line[end - 1], line[end]);
    }

    void drawText(Point start, std::string_view text, std::uint32_t colour) override {
        m_painter.setPen(QColor::fromRgba(colour));
        m_painter.drawText(QRectF(start.x, start.y - textHeight(), widthOf(text) + 4, 2 * textHeight()),
                           Qt::AlignVCenter, qt(text));
    }

    void drawTextUpwards(Point start, std::string_view text, std::uint32_t colour) override {
        m_painter.save();
        m_painter.translate(start.x, start.y);
        m_painter.rotate(-90);
        drawText({}, text, colour);
        m_painter.restore();
    }

    double widthOf(std::string_view text) const override { return m_painter.fontMetrics().horizontalAdvance(qt(text)); }
    double textHeight() const override { return m_painter.fontMetrics().height(); }

private:
    QPainter& m_painter;
};

Plot::Run styled(const PlottedRun& run, bool isLatest = true) {
    return {run.curves, colourOfRun(run.colour, colours().base.lightness() < 128), isLatest ? 2 : 1.25};
}

/// The last point that is no later, as text; empty outside the curve.
QString valueAt(const std::vector<CurvePoint>& curve, std::int64_t iterations) {
    const auto after = std::ranges::upper_bound(curve, iterations, {}, &CurvePoint::iterations);
    if (after == curve.begin() || iterations > curve.back().iterations)
        return {};
    return QString::number(std::prev(after)->value, 'g', 3);
}

} // namespace

ConvergencePlot::ConvergencePlot(Runner& runner) : m_runner(runner) {
    setObjectName("convergencePlot");
    setAccessibleName("Convergence plot");
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 90);
    for (const auto signal : {&Runner::stateChanged, &Runner::outcomeChanged})
        connect(&runner, signal, this, qOverload<>(&QWidget::update));
    // Drawing takes a core from the simulator, so a loop that goes flat out is plotted less often than it is pictured.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    connect(soon, &QTimer::timeout, this, qOverload<>(&QWidget::update));
    connect(&runner, &Runner::buffersChanged, this, [this, soon] {
        if (!soon->isActive())
            soon->start(m_runner.isInLoop() && m_runner.pacer().isFlatOut() ? 100 : 0);
    });
}

QRectF ConvergencePlot::area() const {
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    return QRectF(rect()).adjusted(line + metrics.horizontalAdvance("1e-10") + 8, 10, -16, -2 * line - 6);
}

void ConvergencePlot::setAbscissa(Abscissa abscissa) {
    m_abscissa = abscissa;
    update();
}

const Curves* ConvergencePlot::presentCurves() const {
    const EndedRun* present = m_runner.outcome();
    return present && m_abscissa.stepOf(present->report.loop.curves) ? &present->report.loop.curves : nullptr;
}

Plot ConvergencePlot::plotOf(const std::vector<PlottedRun>& runs) const {
    std::vector<Plot::Run> plotted;
    plotted.reserve(runs.size());
    for (const PlottedRun& run : runs)
        plotted.push_back(styled(run, &run == &runs.back()));
    const QRectF frame = area();
    return {std::move(plotted),
            {frame.left(), frame.top(), frame.right(), frame.bottom()},
            m_abscissa,
            m_runner.isInLoop()};
}

void ConvergencePlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().base);
    const std::vector<PlottedRun> runs = m_runner.plottedRuns();
    if (runs.empty()) {
        painter.setPen(colours().dim);
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         "A loop that watches a buffer plots its change here.");
        return;
    }
    const Plot plot = plotOf(runs);
    PainterSurface surface(painter);
    plot.draw(surface,
              {.text = colours().dim.rgba(), .grid = colours().hover.rgba(), .frame = colours().border.rgba()});
    const auto mark = [&](double x, const QColor& colour) {
        surface.drawSegment({x, area().top()}, {x, area().bottom()}, {colour.rgba()});
    };
    if (m_pointedAt)
        mark(*m_pointedAt, colours().border);
    if (m_runner.shownFrame() && presentCurves())
        mark(plot.xOf(*presentCurves(), *m_runner.shownFrame()), colours().text);
    paintLegend(painter, plot, runs);
}

void ConvergencePlot::paintLegend(QPainter& painter, const Plot& plot, const std::vector<PlottedRun>& runs) const {
    std::optional<double> moment = m_pointedAt;
    if (!moment && m_runner.shownFrame() && presentCurves())
        moment = plot.xOf(*presentCurves(), *m_runner.shownFrame());
    std::vector<std::pair<QString, QPen>> entries;
    const auto add = [&](const QString& name, const Curves& curves, const std::vector<CurvePoint>& curve,
                         const QPen& pen) {
        const QString value = !m_abscissa.stepOf(curves) ? "not known"
                              : moment                   ? valueAt(curve, plot.iterationsAt(curves, *moment))
                                                         : "";
        const int room = static_cast<int>(0.8 * area().width()) - 30 - fontMetrics().horizontalAdvance(value);
        entries.emplace_back(
            fontMetrics().elidedText(name, Qt::ElideMiddle, room) + (value.isEmpty() ? "" : ": " + value), pen);
    };
    const bool isAlone = runs.size() == 1 && m_runner.outcome();
    if (isAlone && !runs.front().isNamed && runs.front().curves->error.empty() && !moment)
        return; // The axis says it all.
    for (const PlottedRun& run : runs)
        add(qt(isAlone && !run.isNamed ? measureLabelOf(*run.curves) : run.name), *run.curves, run.curves->measure,
            penOf(styled(run).measurePen()));
    if (const PlottedRun& last = runs.back(); !last.curves->error.empty())
        add(qt(errorLabel), *last.curves, last.curves->error, penOf(styled(last).errorPen()));
    if (m_pointedAt && presentCurves())
        entries.emplace_back(QString("at iteration %1").arg(plot.iterationsAt(*presentCurves(), *m_pointedAt)),
                             Qt::NoPen);

    const int line = fontMetrics().height();
    int width = 0;
    for (const auto& [text, pen] : entries)
        width = std::max(width, fontMetrics().horizontalAdvance(text));
    QRectF box(area().right() - width - 33, area().top() + 1, width + 32, line * entries.size() + 4);
    // On a log axis, curves keep to the top for longer, and leave the opposite corner free.
    if (m_abscissa.isLog)
        box.moveBottomLeft(area().bottomLeft() + QPointF(1, -1));
    QColor veil = colours().base;
    veil.setAlpha(205);
    painter.fillRect(box, veil);
    double y = box.top() + 2 + line / 2.0;
    for (const auto& [text, pen] : entries) {
        painter.setPen(pen);
        painter.drawLine(QLineF(box.left() + 4, y, box.left() + 22, y));
        painter.setPen(colours().text);
        painter.drawText(QRectF(box.left() + 28, y - line, width + 4, 2 * line), Qt::AlignVCenter, text);
        y += line;
    }
}

void ConvergencePlot::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void ConvergencePlot::mouseMoveEvent(QMouseEvent* event) {
    const std::vector<PlottedRun> runs = m_runner.plottedRuns();
    if (runs.empty())
        return;
    m_pointedAt = std::max(area().left(), std::min(event->position().x(), area().right()));
    if (event->buttons() & Qt::LeftButton && presentCurves())
        m_runner.showFrame(plotOf(runs).iterationsAt(*presentCurves(), *m_pointedAt));
    update();
}

void ConvergencePlot::leaveEvent(QEvent* /*event*/) {
    m_pointedAt.reset();
    update();
}

} // namespace kp::gui
