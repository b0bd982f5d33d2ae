#include "results/heat_map.h"

#include "appearance/theme.h"
#include "results/legend.h"

#include <QPainter>
#include <cmath>

namespace kp::gui {
namespace {

constexpr double arrowPixels = 22;
constexpr double shortestSide = 16;
constexpr int shortestBar = 90;
constexpr int mostNumbersDrawn = 2000;

/// With as many digits as fit; nothing where not even two do.
QString numberWithin(double value, bool isInteger, int characters) {
    if (isInteger || (std::abs(value) < 1e9 && value == std::trunc(value))) {
        const QString whole = QString::number(value, 'f', 0);
        if (whole.size() <= characters && std::abs(value) < 0x1p53)
            return whole;
    }
    for (int digits = 6; digits >= 1; --digits) {
        const QString text = QString::number(value, 'g', digits).replace("e-0", "e-").replace("e+0", "e").remove('+');
        if (text.size() <= characters)
            return text;
    }
    return {};
}

} // namespace

HeatMap::HeatMap(ViewState& state) : PictureView(state) {
    setObjectName("heatMap");
    setAccessibleName("Heat map");
}

bool HeatMap::hasRoomForHistogram() const { return m_state.options.showsHistogram && width() >= 280; }

int HeatMap::legendWidth() const {
    if (m_state.asColours)
        return 3 * legendGap;
    return 3 * legendGap + (hasRoomForHistogram() ? histogramWidth : 0) + colourBarWidth +
           valueLabelWidth(fontMetrics());
}

int HeatMap::rowLabelsWidth() const {
    return fontMetrics().horizontalAdvance(slice().rowTitle() + ' ' + slice().rowLabel(slice().region.rows - 1)) +
           2 * legendGap;
}

QRect HeatMap::drawnArea() const {
    const QRect map = m_state.asColours ? mapArea() : mapArea() | barArea();
    const int line = fontMetrics().height();
    return rect() & QRect(QPoint(mapArea().left() - rowLabelsWidth(), map.top() - line - 3),
                          QPoint(mapArea().right() + std::max(legendWidth(), 2 * line), map.bottom() + line / 2));
}

QRect HeatMap::room() const {
    const int left = rowLabelsWidth();
    const int line = fontMetrics().height();
    return {left, line + 3, std::max(1, width() - left - legendWidth()), std::max(1, height() - 3 - line * 3 / 2)};
}

QSizeF HeatMap::cellSize(double zoom) const {
    const auto columns = static_cast<double>(slice().region.columns);
    const auto rows = static_cast<double>(slice().region.rows);
    const QRect free = room();
    const double side = zoom * std::min(free.width() / columns, free.height() / rows);
    // Cells are square, unless the map would then be too thin to see.
    return {std::max(side, shortestSide / columns), std::max(side, shortestSide / rows)};
}

void HeatMap::complete(SceneRequest& request) const {
    const ViewOptions& options = m_state.options;
    request.asColours = m_state.asColours;
    request.whole.withHistogram = hasRoomForHistogram() && !request.asColours;
    request.map = m_state.colouring().map;
    request.withContours = options.showsContours && !request.asColours;
    if (options.showsGradient && !request.asColours && !slice().isFolded())
        request.arrowSpacing = std::ceil(arrowPixels / std::min(cellSize().width(), cellSize().height()));
    const LaunchSummary* launch = m_state.outlinedLaunch();
    if (launch && launch->evaluated && (options.outlinesBlocks || options.outlinesWarps))
        request.outlined = {launch->grid, launch->block};
}

QRect HeatMap::barArea() const {
    const QRect area = mapArea();
    const int length = std::max(area.height(), std::min(shortestBar, room().height()));
    return {area.right() + 2 * legendGap + (hasRoomForHistogram() ? histogramWidth : 0),
            area.top() + (area.height() - length) / 2, colourBarWidth, length};
}

QRect HeatMap::histogramArea() const {
    const QRect bar = barArea();
    return hasRoomForHistogram() ? QRect(bar.left() - histogramWidth - 1, bar.top(), histogramWidth, bar.height())
                                 : QRect();
}

void HeatMap::paintScene(QPainter& painter, const Scene& scene) const {
    painter.save();
    painter.setClipRect(mapArea());
    paintCells(painter, scene.whole);
    if (scene.detail)
        paintCells(painter, *scene.detail);
    paintImage(painter, scene.finest(), scene.finest().maskImage);
    paintOverlays(painter, scene);
    paintArrows(painter, scene.finest());
    paintMismatches(painter, scene.finest());
    paintProfileLine(painter);
    if (m_state.options.showsNumbers && !scene.request.asColours)
        paintNumbers(painter, scene);
    painter.setClipRect(mapArea().adjusted(-8, -8, 8, 8));
    paintMarks(painter, scene.finest());
    paintPencil(painter);
    painter.restore();

    paintColumnLabels(painter, mapArea().top() - fontMetrics().height() - 1);
    paintRowLabels(painter);
    paintTitles(painter);
    if (scene.request.asColours || m_state.asColours || picture().finite == 0)
        return;
    const QRect bar = barArea();
    paintHistogram(painter, histogramArea(), picture(), Qt::RightEdge);
    paintColourBar(painter, bar, scene.request.map.value_or(ColourMap::Viridis));
    paintValueLabels(painter, bar.translated(colourBarWidth + legendGap, 0), picture().axis, Qt::AlignLeft);
}

void HeatMap::paintImage(QPainter& painter, const Sheet& sheet, const QImage& image) const {
    const QRectF target = areaOf(sheet.query.region);
    const QRectF seen = target.intersected(mapArea());
    if (seen.isEmpty() || image.isNull())
        return;
    // Only the pixels in view are scaled, since the whole may be millions of pixels wide.
    const double across = target.width() / image.width();
    const double down = target.height() / image.height();
    painter.drawImage(seen, image,
                      QRectF((seen.left() - target.left()) / across, (seen.top() - target.top()) / down,
                             seen.width() / across, seen.height() / down));
}

void HeatMap::paintCells(QPainter& painter, const Sheet& sheet) const {
    const QRectF seen = areaOf(sheet.query.region).intersected(mapArea());
    if (sheet.picture().unwritten + sheet.picture().uncovered > 0)
        painter.fillRect(seen, gapBrush());
    paintImage(painter, sheet, sheet.image);

    const Region& all = slice().region;
    if (const std::int64_t used = slice().layout.elements() % all.rowLength; used > 0) {
        const Region rest = slice().regionBetween({all.rows - 1, used}, {all.rows - 1, all.columns - 1});
        // A pixel that is shared with the row above holds cells.
        if (cellSize().height() >= 2)
            painter.fillRect(areaOf(rest).intersected(seen), colours().base);
    }
}

bool HeatMap::paintLines(QPainter& painter, const Sheet& sheet, std::span<const Segment> lines, const QPen& pen) const {
    const QPointF corner = areaOf(sheet.query.region).topLeft();
    const QSizeF cell = cellSize();
    const QRectF area = mapArea();
    const QRectF reach = area.adjusted(-2 * cell.width(), -2 * cell.height(), 2 * cell.width(), 2 * cell.height());
    const auto pointAt = [&](double x, double y) {
        return QPointF(std::clamp(corner.x() + x * cell.width(), reach.left(), reach.right()),
                       std::clamp(corner.y() + y * cell.height(), reach.top(), reach.bottom()));
    };
    QList<QLineF> seen;
    double length = 0;
    for (const Segment& segment : lines) {
        const QLineF line(pointAt(segment.x1, segment.y1), pointAt(segment.x2, segment.y2));
        if (QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects(area)) {
            seen += line;
            length += std::abs(line.dx()) + std::abs(line.dy());
        }
    }
    if (length > 0.4 * area.width() * area.height())
        return false;
    // A shadow keeps a light line in sight on light colours.
    painter.setPen(QPen(QColor(0, 0, 0, pen.color().alpha() / 2), 0, pen.style()));
    painter.translate(1, 1);
    painter.drawLines(seen);
    painter.translate(-1, -1);
    painter.setPen(pen);
    painter.drawLines(seen);
    return true;
}

void HeatMap::paintOverlays(QPainter& painter, const Scene& scene) const {
    const Sheet& sheet = scene.finest();
    QStringList hidden;
    if (scene.request.withContours) {
        painter.setRenderHint(QPainter::Antialiasing);
        if (!sheet.contours || !paintLines(painter, sheet, *sheet.contours, QPen(QColor(255, 255, 255, 200), 0)))
            hidden += "contours";
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
    if (sheet.outlines) {
        const bool showsBlocks = paintLines(painter, sheet, sheet.outlines->blocks, QPen(Qt::white, 0));
        const QPen dotted(QColor(255, 255, 255, 190), 0, Qt::DotLine);
        if (!showsBlocks)
            hidden += "blocks";
        else if (m_state.options.outlinesWarps && !paintLines(painter, sheet, sheet.outlines->warps, dotted))
            hidden += "warps";
    }
    if (hidden.isEmpty())
        return;
    const QString hint = " Zoom in for " + hidden.join(" and ") + ' ';
    QRect box(QPoint(), fontMetrics().size(0, hint));
    box.moveBottomLeft(mapArea().bottomLeft());
    painter.save();
    painter.setClipping(false);
    painter.fillRect(box, colours().base);
    painter.setPen(colours().dim);
    painter.drawText(box, hint);
    painter.restore();
}

void HeatMap::paintNumbers(QPainter& painter, const Scene& scene) const {
    const Sheet& sheet = scene.finest();
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    const QFontMetricsF metrics(small);
    const QSizeF cell = cellSize();
    const int characters = static_cast<int>((cell.width() - 3) / metrics.horizontalAdvance('0'));
    const Region visible = visibleCells();
    if (!sheet.isExact() || characters < 4 || cell.height() < metrics.height() ||
        visible.rows * visible.columns > mostNumbersDrawn)
        return;
    const bool isInteger = !isFloating(leavesOf(slice().layout.type).at(sheet.query.leaf).scalar);
    const Region& held = sheet.query.region;
    const QPointF corner = areaOf(held).topLeft();
    const std::int64_t top = visible.firstRow - slice().region.firstRow - held.firstRow % slice().region.rows;
    const std::int64_t left = visible.firstColumn - held.firstColumn;
    painter.setFont(small);
    for (auto y = std::max<std::int64_t>(top, 0); y < std::min(top + visible.rows, held.rows); ++y) {
        for (auto x = std::max<std::int64_t>(left, 0); x < std::min(left + visible.columns, held.columns); ++x) {
            const std::size_t pixel = y * held.columns + x;
            if (sheet.picture().gapAt(pixel) != Picture::Gap::None)
                continue;
            const QRgb under = sheet.image.pixel(static_cast<int>(x), static_cast<int>(y));
            painter.setPen(qGray(under) > 120 ? Qt::black : Qt::white);
            painter.drawText(QRectF(corner + QPointF(x * cell.width(), y * cell.height()), cell), Qt::AlignCenter,
                             numberWithin(sheet.picture().values[pixel], isInteger, characters));
        }
    }
    painter.setFont(font());
}

void HeatMap::paintMarks(QPainter& painter, const Sheet& sheet) const {
    const QRectF area = mapArea();
    for (const Region& part : slice().regionsOf(m_state.selection)) {
        QRectF box = areaOf(part).intersected(area);
        if (box.isEmpty())
            continue;
        const double across = std::max(0.0, 3 - box.width() / 2);
        const double down = std::max(0.0, 3 - box.height() / 2);
        box.adjust(-across, -down, across, down);
        painter.setPen(QPen(Qt::black, 3));
        painter.drawRect(box);
        painter.setPen(QPen(Qt::white, 1));
        painter.drawRect(box);
    }
    if (std::min(cellSize().width(), cellSize().height()) >= 6)
        return;
    // One pixel is easily missed, so it gets a ring.
    const QRectF target = areaOf(sheet.query.region);
    const int width = sheet.image.width();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const std::size_t pixel : sheet.rareNonFinite) {
        const QPoint place(static_cast<int>(pixel % width), static_cast<int>(pixel / width));
        const QPointF centre(target.left() + (place.x() + 0.5) * target.width() / width,
                             target.top() + (place.y() + 0.5) * target.height() / sheet.image.height());
        painter.setPen(QPen(sheet.image.pixelColor(place), 1.5));
        if (area.contains(centre))
            painter.drawEllipse(centre, 6, 6);
    }
}

void HeatMap::paintTitles(QPainter& painter) const {
    const QRect area = mapArea();
    const int line = fontMetrics().height();
    QFont slanted = font();
    slanted.setItalic(true);
    painter.setFont(slanted);
    painter.setPen(colours().text);
    painter.drawText(QRect(area.left() - rowLabelsWidth() + legendGap / 2, area.top(), 2 * line, area.height()),
                     Qt::AlignVCenter | Qt::TextDontClip, slice().rowTitle());
    // Far enough out to clear half of the last column's label.
    const int clear = fontMetrics().horizontalAdvance(slice().columnLabel(slice().region.columns - 1)) / 2;
    const int left = std::min(area.right() + std::max(legendGap, clear + legendGap - qRound(cellSize().width() / 2)),
                              width() - line / 2);
    painter.drawText(QRect(left, area.top() - line - 1, 2 * line, line), Qt::AlignVCenter, slice().columnTitle());
    painter.setFont(font());
}

void HeatMap::paintRowLabels(QPainter& painter) const {
    const QRect area = mapArea();
    const int line = fontMetrics().height();
    const std::int64_t first = visibleCells().firstRow - slice().region.firstRow;
    painter.setPen(colours().dim);
    for (const std::int64_t row :
         roundIndices(first, first + visibleCells().rows - 1, area.height() * 2 / (3 * line))) {
        const double y = origin().y() + (row + 0.5) * cellSize().height();
        if (y >= area.top() && y <= area.bottom() + 1)
            painter.drawText(QRectF(0, y - line, area.left() - legendGap, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                             slice().rowLabel(row));
    }
}

} // namespace kp::gui
