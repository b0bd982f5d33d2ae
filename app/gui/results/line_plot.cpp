#include "results/line_plot.h"

#include "appearance/theme.h"
#include "results/legend.h"

#include <QPainter>
#include <cmath>

namespace kp::gui {

LinePlot::LinePlot(ViewState& state) : PictureView(state) {
    setObjectName("linePlot");
    setAccessibleName("Line plot");
}

BufferSlice LinePlot::makeSlice() const {
    return BufferSlice::forPicture(m_state.layout, m_state.axis, m_state.layer, m_state.layout.columns());
}

QRect LinePlot::room() const {
    return plotArea(fontMetrics(), size(),
                    2 * legendGap + (m_state.options.showsHistogram ? histogramWidth : legendGap));
}

QSizeF LinePlot::cellSize(double zoom) const {
    return {zoom * room().width() / static_cast<double>(slice().region.columns), static_cast<double>(room().height())};
}

void LinePlot::complete(SceneRequest& request) const {
    request.whole.withExtremes = true;
    if (request.detail)
        request.detail->withExtremes = true;
}

QRect LinePlot::histogramArea() const {
    const QRect area = room();
    return m_state.options.showsHistogram ? QRect(area.right() + legendGap, area.top(), histogramWidth, area.height())
                                          : QRect();
}

void LinePlot::paintScene(QPainter& painter, const Scene& scene) const {
    const QRect area = room();
    paintPlotFrame(painter, area, picture().axis, "index", m_state.valueTitle());
    paintColumnLabels(painter, area.bottom() + 4);
    paintHistogram(painter, histogramArea(), picture(), Qt::LeftEdge);

    painter.save();
    painter.setClipRect(area.adjusted(0, -3, 1, 4));
    for (const Region& part : slice().regionsOf(m_state.selection))
        painter.fillRect(areaOf(part).adjusted(-1, 1, 1, 0).intersected(area), colours().selection);
    paintMismatches(painter, scene.finest());
    paintCurve(painter, scene.finest());
    painter.restore();
}

void LinePlot::paintMismatches(QPainter& painter, const Sheet& sheet) const {
    const QRectF area = room();
    const QRectF target = areaOf(sheet.query.region);
    const double step = target.width() / sheet.picture().width;
    for (const std::int64_t pixel : sheet.mismatchedPixels) {
        const QRectF tick(target.left() + pixel * step, area.top(), std::max(step, 2.0), 6);
        painter.fillRect(tick.intersected(area), QColor(mismatchColour));
    }
}

void LinePlot::paintCurve(QPainter& painter, const Sheet& sheet) const {
    const Picture& points = sheet.picture();
    const QRectF area = room();
    const QRectF target = areaOf(sheet.query.region);
    const double step = target.width() / points.width;
    const auto heightOf = [&](double value) {
        return area.bottom() - std::clamp(picture().axis.positionOf(value), 0.0, 1.0) * area.height();
    };
    QColor band = colours().accent;
    band.setAlpha(110);
    const QBrush stripes = gapBrush();
    QList<QLineF> lines;
    QList<QPointF> dots;
    std::optional<QPointF> last;
    for (int k = 0; k < points.width; ++k) {
        const double left = target.left() + k * step;
        if (left + 2 * step < area.left() || left - step > area.right())
            continue;
        const QRectF column(left, area.top(), std::max(step, 2.0), area.height());
        if (!sheet.isExact() && points.lows[k] < points.highs[k])
            painter.fillRect(
                QRectF(QPointF(left, heightOf(points.highs[k])), QPointF(left + step, heightOf(points.lows[k]))), band);
        if (points.gapAt(k) != Picture::Gap::None || !std::isfinite(points.values[k])) {
            const bool isGap = points.gapAt(k) != Picture::Gap::None;
            painter.fillRect(column.intersected(area), isGap ? stripes : QColor(heatColour(points.values[k], 0, 1)));
            last.reset();
            continue;
        }
        const QPointF point(left + step / 2, heightOf(points.values[k]));
        if (last)
            lines += QLineF(*last, point);
        if (!last || (sheet.isExact() && step >= 6))
            dots += point;
        last = point;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    // A hairline is many times quicker to draw, which counts where noise makes every line long.
    painter.setPen(QPen(colours().accent, lines.size() > 200 ? 0 : 1.5));
    painter.drawLines(lines);
    painter.setPen(QPen(colours().accent, step >= 6 ? 5 : 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(dots.constData(), static_cast<int>(dots.size()));
}

} // namespace kp::gui
