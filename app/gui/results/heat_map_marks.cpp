// The part of HeatMap that draws what is known about its cells: mismatches, a mask, the gradient and a profile's line.
#include "results/heat_map.h"
#include "results/legend.h"

#include <QPainter>

namespace kp::gui {
namespace {

/// Lines that stay in sight on any colour.
void drawWithHalo(QPainter& painter, const QList<QLineF>& lines, const QColor& halo, const QColor& ink, double width) {
    for (const QPen& pen : {QPen(halo, width + 1.5), QPen(ink, width)}) {
        painter.setPen(pen);
        // One at a time, since Qt is slow to join many wide lines into one shape.
        for (const QLineF& line : lines)
            painter.drawLine(line);
    }
}

} // namespace

void HeatMap::paintMismatches(QPainter& painter, const Sheet& sheet) const {
    if (!sheet.mismatches)
        return;
    constexpr std::size_t mostCrosses = 400;
    constexpr std::size_t mostRings = 24;
    const Picture& marks = *sheet.mismatches;
    const QRectF target = areaOf(sheet.query.region);
    const QSizeF pixel(target.width() / marks.width, target.height() / marks.height);
    const QRectF area = mapArea();
    std::vector<QRectF> seen;
    for (std::size_t k = 0; k < sheet.mismatchedPixels.size() && seen.size() <= mostCrosses; ++k) {
        const auto [x, y, z] = kp::placeOf(sheet.mismatchedPixels[k], {marks.width, marks.height, 1});
        if (const QRectF box(target.topLeft() + QPointF(x * pixel.width(), y * pixel.height()), pixel);
            box.intersects(area))
            seen.push_back(box);
    }
    const double side = std::min(pixel.width(), pixel.height());
    if (side < 8 || seen.size() > mostCrosses) {
        paintImage(painter, sheet, sheet.mismatchImage);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(QColor(mismatchColour), 1.5));
        for (std::size_t k = 0; k < seen.size() && seen.size() <= mostRings; ++k)
            painter.drawEllipse(seen[k].center(), 7, 7);
    } else {
        // A cross in a corner leaves room for the number of a large cell.
        const double size = std::min(side - 4, 10.0);
        QList<QLineF> lines;
        for (const QRectF& box : seen) {
            const QRectF cross(box.topLeft() + QPointF(2, 2), QSizeF(size, size));
            lines << QLineF(cross.topLeft(), cross.bottomRight()) << QLineF(cross.topRight(), cross.bottomLeft());
        }
        painter.setRenderHint(QPainter::Antialiasing);
        drawWithHalo(painter, lines, Qt::white, mismatchColour, 1.8);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void HeatMap::paintArrows(QPainter& painter, const Sheet& sheet) const {
    const QPointF corner = areaOf(sheet.query.region).topLeft();
    const QSizeF cell = cellSize();
    const QRectF area = mapArea();
    QList<QLineF> lines;
    for (const Segment& arrow : sheet.arrows) {
        const QLineF shaft(corner + QPointF(arrow.x1 * cell.width(), arrow.y1 * cell.height()),
                           corner + QPointF(arrow.x2 * cell.width(), arrow.y2 * cell.height()));
        if (!area.contains(shaft.center()) || shaft.length() < 2)
            continue;
        lines += shaft;
        for (const int turn : {-150, 150})
            lines += QLineF::fromPolar(std::min(shaft.length() / 2, 5.0), shaft.angle() + turn).translated(shaft.p2());
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0, 0, 0, 130), 0));
    painter.translate(1, 1);
    painter.drawLines(lines);
    painter.translate(-1, -1);
    painter.setPen(QPen(Qt::white, 0));
    painter.drawLines(lines);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void HeatMap::paintProfileLine(QPainter& painter) const {
    if (!m_state.options.profileLine)
        return;
    const auto [from, to] = *m_state.options.profileLine;
    painter.setRenderHint(QPainter::Antialiasing);
    drawWithHalo(painter, {QLineF(centreOf(from), centreOf(to))}, Qt::black, Qt::white, 1.2);
    painter.drawEllipse(centreOf(from), 3, 3);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace kp::gui
