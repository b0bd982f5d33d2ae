#include "versions/roofline_view.h"

#include "appearance/theme.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

namespace kp::gui {

namespace {

constexpr double giga = 1e9;

/// Whole powers of ten.
struct Decades {
    int lowest = 0;
    int highest = 0;

    static Decades around(const std::vector<double>& values) {
        const auto [low, high] = std::ranges::minmax(values);
        return {static_cast<int>(std::floor(std::log10(low / 1.5))),
                static_cast<int>(std::ceil(std::log10(high * 1.5)))};
    }
    double shareOf(double value) const { return (std::log10(value) - lowest) / (highest - lowest); }
    static QString labelOf(int power) {
        return power >= 3 && power < 6 ? QString::number(std::pow(10, power - 3)) + " k"
                                       : QString::number(std::pow(10, power));
    }
};

} // namespace

RooflineView::RooflineView() {
    setObjectName("roofline");
    setAccessibleName("Roofline of the versions");
    setToolTip("<p>No version can lie above the roofs. Under a sloping one it is limited by the bytes that it moves, "
               "and under the flat one by arithmetic. Far below them, something else holds it back. The numbers are "
               "those of the table's rows.</p>");
    setMinimumSize(200, 110);
}

void RooflineView::display(Roofline roofline, int selectedVersion) {
    m_roofline = std::move(roofline);
    m_selected = selectedVersion;
    update();
}

void RooflineView::paintEvent(QPaintEvent* /*event*/) {
    if (m_roofline.points.empty())
        return;
    const double peak = m_roofline.peakOperationsPerSecond;
    // The range leaves a piece of each slope for its name.
    std::vector<double> intensities{peak / m_roofline.memoryBytesPerSecond, peak / m_roofline.l2BytesPerSecond / 3};
    std::vector<double> rates{peak / giga, peak / giga / 10};
    for (const Roofline::Point& point : m_roofline.points) {
        intensities.push_back(point.operationsPerByte);
        rates.push_back(point.operationsPerSecond / giga);
    }
    const Decades across = Decades::around(intensities);
    const Decades up = Decades::around(rates);

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double line = fontMetrics().height();
    const QRectF area =
        QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("1000 k") + 4, line + 4, -line, -2 * line - 2);
    const auto placeOf = [&](double intensity, double rate) {
        return QPointF(area.left() + area.width() * across.shareOf(intensity),
                       area.bottom() - area.height() * up.shareOf(rate / giga));
    };
    painter.fillRect(area, colours().base);
    const auto drawTick = [&](const QLineF& rule, const QRectF& room, Qt::Alignment alignment, int power) {
        painter.setPen(colours().border);
        painter.drawLine(rule);
        painter.setPen(colours().dim);
        painter.drawText(room, static_cast<int>(alignment), Decades::labelOf(power));
    };
    for (int power = across.lowest; power <= across.highest; ++power) {
        const double x = placeOf(std::pow(10, power), giga).x();
        drawTick({x, area.top(), x, area.bottom()}, {x - 2 * line, area.bottom() + 1, 4 * line, line}, Qt::AlignCenter,
                 power);
    }
    const int step = static_cast<int>(std::ceil((up.highest - up.lowest) * line / area.height()));
    for (int power = up.highest; power >= up.lowest; power -= std::max(step, 1)) {
        const double y = placeOf(1, giga * std::pow(10, power)).y();
        drawTick({area.left(), y, area.right(), y},
                 {0, std::min(y - line / 2, area.bottom() - 0.8 * line), area.left() - 4, line},
                 Qt::AlignRight | Qt::AlignVCenter, power);
    }
    painter.drawText(QRectF(area.left(), 0, area.width(), line), Qt::AlignLeft,
                     m_roofline.countsFloats ? "GFLOP/s" : "billion thread instructions/s");
    painter.drawText(QRectF(0, height() - line, width(), line), Qt::AlignCenter,
                     m_roofline.countsFloats ? "FLOP per byte of memory" : "instructions per byte of memory");

    painter.setClipRect(area);
    const auto drawRoof = [&](double bytesPerSecond, const QPen& pen, const QString& name, double gap) {
        const double first = std::pow(10, across.lowest);
        const QPointF start = placeOf(first, first * bytesPerSecond);
        const QPointF ridge = placeOf(peak / bytesPerSecond, peak);
        painter.setPen(pen);
        painter.drawPolyline(QPolygonF({start, ridge, QPointF(area.right(), ridge.y())}));
        // The name lies on the slope, where few points can be, and ends a `gap` before the ridge.
        painter.save();
        painter.translate(ridge);
        painter.rotate(-QLineF(start, ridge).angle());
        painter.drawText(QRectF(-6 * line - gap, -line, 6 * line, line), Qt::AlignRight, name);
        painter.restore();
    };
    drawRoof(m_roofline.l2BytesPerSecond, QPen(colours().dim, 1, Qt::DashLine), "L2 cache", 2);
    drawRoof(m_roofline.memoryBytesPerSecond, QPen(colours().text, 1.5), "memory", 3 * line);

    painter.setClipping(false);
    std::vector<Roofline::Point> points = m_roofline.points;
    const auto isSelected = [this](const Roofline::Point& point) {
        return static_cast<int>(point.version) == m_selected;
    };
    std::ranges::stable_sort(points, {}, isSelected);
    for (const Roofline::Point& point : points) {
        const QPointF centre = placeOf(point.operationsPerByte, point.operationsPerSecond);
        const QRectF disc(centre - QPointF(line, line) / 2, QSizeF(line, line));
        painter.setPen(colours().base);
        painter.setBrush(isSelected(point) ? colours().warning : colours().accent);
        painter.drawEllipse(disc);
        painter.drawText(disc, Qt::AlignCenter, QString::number(point.version + 1));
    }
}

} // namespace kp::gui
