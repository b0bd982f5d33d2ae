#include "results/profile_plot.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/cell_name.h"
#include "results/legend.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace kp::gui {

ProfilePlot::ProfilePlot(ViewState& state) : PictureView(state) {
    setObjectName("profilePlot");
    setAccessibleName("Profile along a line");
}

std::array<Spot, 2> ProfilePlot::line() const {
    const Region& all = slice().region;
    return m_state.options.profileLine.value_or(
        std::array<Spot, 2>{{{all.rows / 2, 0}, {all.rows / 2, all.columns - 1}}});
}

QRect ProfilePlot::room() const { return plotArea(fontMetrics(), size(), 3 * legendGap); }

QSizeF ProfilePlot::cellSize(double /*zoom*/) const { return {1, 1}; }

void ProfilePlot::complete(SceneRequest& request) const {
    const auto [from, to] = line();
    const Region around = slice().regionBetween(from, to);
    // A slanting line needs the picture of its whole rectangle.
    const int most = std::min(around.rows, around.columns) <= 64 ? 2048 : 512;
    request.whole = {around, request.whole.leaf, most, most, request.whole.range};
    request.detail.reset();
    request.contents.mismatches.reset();
}

std::vector<ProfilePoint> ProfilePlot::points() const {
    const auto [from, to] = line();
    // The picture of the line before may still be up.
    const Region wanted = slice().regionBetween(from, to);
    const bool isOfLine = scene() && scene()->whole.query.region.columns == wanted.columns &&
                          scene()->whole.query.region.rows == wanted.rows;
    return isOfLine ? profileOf(picture(), from, to) : std::vector<ProfilePoint>();
}

Axis ProfilePlot::valueAxis(const std::vector<ProfilePoint>& profile) const {
    const ValueRange& range = scene()->whole.query.range;
    if (range.mode != ValueRange::Mode::Automatic || range.isLog)
        return picture().axis;
    // The picture's own axis spans the cells beside the line too.
    Axis axis{INFINITY, -INFINITY};
    for (const ProfilePoint& point : profile)
        axis = {std::fmin(axis.low, point.value), std::fmax(axis.high, point.value)};
    return axis.low <= axis.high ? axis : Axis();
}

void ProfilePlot::paintScene(QPainter& painter, const Scene& /*scene*/) const {
    const std::vector<ProfilePoint> profile = points();
    const Axis axis = valueAxis(profile);
    const QRect area = room();
    const auto nameOf = [this](Spot spot) {
        return qt(cellName(slice().layout.name, slice().layout.shape, slice().flatIndex(spot.row, spot.column)));
    };
    paintPlotFrame(painter, area, axis, "cells from " + nameOf(line()[0]) + " to " + nameOf(line()[1]),
                   m_state.valueTitle());
    paintDistances(painter);

    QList<QLineF> lines;
    QList<QPointF> dots;
    std::optional<QPointF> last;
    for (const ProfilePoint& point : profile) {
        if (std::isnan(point.value)) {
            last.reset();
            continue;
        }
        const QPointF place(area.left() + point.share * area.width(),
                            area.top() + (1 - std::clamp(axis.positionOf(point.value), 0.0, 1.0)) * area.height());
        if (last)
            lines += QLineF(*last, place);
        const bool isAlone = !last && (&point == &profile.back() || std::isnan((&point + 1)->value));
        if (isAlone || std::ssize(profile) * 8 <= area.width())
            dots += place;
        last = place;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colours().accent, lines.size() > 200 ? 0 : 1.5));
    painter.drawLines(lines);
    painter.setPen(QPen(colours().accent, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(dots.constData(), static_cast<int>(dots.size()));
}

void ProfilePlot::paintDistances(QPainter& painter) const {
    const auto [from, to] = line();
    const double length = std::hypot(to.row - from.row, to.column - from.column);
    const QRect area = room();
    const int spacing = fontMetrics().horizontalAdvance(QString::number(std::llround(length)) + "000");
    painter.setPen(colours().dim);
    for (const std::int64_t distance : roundIndices(0, static_cast<std::int64_t>(length), area.width() / spacing)) {
        const double x = area.left() + (length > 0 ? distance / length : 0) * area.width();
        painter.drawText(QRectF(x - spacing, area.bottom() + 4, 2 * spacing, fontMetrics().height()), Qt::AlignCenter,
                         QString::number(distance));
    }
}

void ProfilePlot::mouseMoveEvent(QMouseEvent* event) {
    const std::vector<ProfilePoint> profile = points();
    const double share = (event->position().x() - room().left()) / room().width();
    std::int64_t cell = -1;
    if (!profile.empty() && share >= 0 && share <= 1) {
        const Spot spot = profile[std::llround(share * static_cast<double>(profile.size() - 1))].spot;
        cell = slice().flatIndex(spot.row, spot.column);
    }
    Q_EMIT m_state.pointedAt(cell);
}

} // namespace kp::gui
