#include "results/surface_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "results/legend.h"

#include <QMouseEvent>
#include <QPainter>
#include <numbers>

namespace kp::gui {
namespace {

/// More could not be drawn thirty times a second.
constexpr int mostPointsAlongSurface = 48;
/// Across and down, round the floor.
constexpr std::array<std::array<double, 2>, 4> floorCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

QPointF pointOf(const Camera::Point& point) { return {point.x, point.y}; }

void drawCentred(QPainter& painter, QPointF centre, const QString& text) {
    painter.drawText(QRectF(centre, QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
}

} // namespace

SurfaceView::SurfaceView(ViewState& state) : PictureView(state) {
    setObjectName("surface");
    setAccessibleName("Surface");
    setRestingCursor(Qt::OpenHandCursor);
}

QRect SurfaceView::room() const {
    const int line = fontMetrics().height();
    const int labels = valueLabelWidth(fontMetrics()) + 2 * legendGap;
    const int right = labels + colourBarWidth + 2 * line;
    return {labels, 3 * line / 2, std::max(1, width() - labels - right), std::max(1, height() - 3 * line)};
}

QSizeF SurfaceView::cellSize(double /*zoom*/) const { return {1, 1}; }

void SurfaceView::complete(SceneRequest& request) const {
    request.whole.maxWidth = request.whole.maxHeight = mostPointsAlongSurface;
    request.whole.withHistogram = false;
    request.detail.reset();
    request.contents.mismatches.reset();
    request.map = m_state.colouring().map;
}

QTransform SurfaceView::placing() const {
    QPolygonF box;
    for (const auto& [across, down] : floorCorners)
        box << pointOf(m_camera.project(across, down, 0)) << pointOf(m_camera.project(across, down, 1));
    const QRectF bounds = box.boundingRect();
    const QRectF area = room();
    const double down = area.height() / bounds.height();
    const double across = std::min(area.width() / bounds.width(), 1.4 * down);
    return QTransform()
        .translate(area.center().x(), area.center().y())
        .scale(across, std::min(down, across))
        .translate(-bounds.center().x(), -bounds.center().y());
}

void SurfaceView::paintScene(QPainter& painter, const Scene& scene) const {
    const ColourMap map = scene.request.map.value_or(ColourMap::Viridis);
    paintFloor(painter);
    const QTransform place = placing();
    for (const Facet& facet : facetsOf(picture(), m_camera)) {
        std::array<QPointF, 4> corners;
        std::ranges::transform(facet.corners, corners.begin(),
                               [&](const Camera::Point& corner) { return place.map(pointOf(corner)); });
        const QColor colour = QColor(colourAt(map, facet.height)).darker(qRound(150 - 55 * facet.light));
        // The outline closes the gaps between facets.
        painter.setPen(QPen(colour, 0));
        painter.setBrush(colour);
        painter.drawConvexPolygon(corners.data(), corners.size());
    }
    painter.setBrush(Qt::NoBrush);
    if (picture().finite == 0)
        return;
    paintHeightAxis(painter);
    const QRect bar(room().right() + 2 * fontMetrics().height(), room().top(), colourBarWidth, room().height());
    paintColourBar(painter, bar, map);
    paintValueLabels(painter, bar.translated(colourBarWidth + legendGap, 0), picture().axis, Qt::AlignLeft);
}

void SurfaceView::paintFloor(QPainter& painter) const {
    const QTransform place = placing();
    const QPointF centre = place.map(pointOf(m_camera.project(0.5, 0.5, 0)));
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t side = 0; side < floorCorners.size(); ++side) {
        const auto [across, down] = floorCorners[side];
        const auto [nextAcross, nextDown] = floorCorners[(side + 1) % floorCorners.size()];
        const QLineF edge(place.map(pointOf(m_camera.project(across, down, 0))),
                          place.map(pointOf(m_camera.project(nextAcross, nextDown, 0))));
        painter.setPen(colours().border);
        painter.drawLine(edge);
        // Only the edges in front get labels, and only if they are not seen from their end.
        const bool isInFront = m_camera.project((across + nextAcross) / 2, (down + nextDown) / 2, 0).depth > 0;
        if (!isInFront || edge.length() < 5 * fontMetrics().height())
            continue;
        QLineF outwards = edge.normalVector().unitVector();
        if (QPointF::dotProduct(outwards.p2() - outwards.p1(), edge.center() - centre) < 0)
            outwards = {outwards.p2(), outwards.p1()};
        const QPointF offset = (outwards.p2() - outwards.p1()) * 0.8 * fontMetrics().height();
        const bool runsAcross = down == nextDown;
        const std::int64_t last = (runsAcross ? slice().region.columns : slice().region.rows) - 1;
        const bool rises = runsAcross ? across < nextAcross : down < nextDown;
        painter.setPen(colours().dim);
        drawCentred(painter, edge.pointAt(0.06) + offset, QString::number(rises ? 0 : last));
        drawCentred(painter, edge.pointAt(0.94) + offset, QString::number(rises ? last : 0));
        drawCentred(painter, edge.center() + offset, runsAcross ? slice().columnTitle() : slice().rowTitle());
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void SurfaceView::paintHeightAxis(QPainter& painter) const {
    const auto [across, down] = std::ranges::min(floorCorners, {}, [this](const std::array<double, 2>& corner) {
        return m_camera.project(corner[0], corner[1], 0).x;
    });
    const QPointF foot = placing().map(pointOf(m_camera.project(across, down, 0)));
    const QPointF head = placing().map(pointOf(m_camera.project(across, down, 1)));
    const int line = fontMetrics().height();
    if (foot.y() - head.y() < 2 * line)
        return;
    painter.setPen(colours().border);
    painter.drawLine(foot, head);
    const QRect labels(QPoint(0, qRound(head.y())), QPoint(qRound(head.x()) - legendGap, qRound(foot.y()) - 1));
    paintValueLabels(painter, labels, picture().axis, Qt::AlignRight);
    drawCentred(painter, head - QPointF(0, line), m_state.valueTitle());
}

void SurfaceView::turnBy(QPointF pixels) {
    constexpr double radiansPerPixel = 0.01;
    m_camera.turn -= radiansPerPixel * pixels.x();
    m_camera.tilt = std::clamp(m_camera.tilt + radiansPerPixel * pixels.y(), 0.05, std::numbers::pi / 2);
    update();
}

void SurfaceView::mousePressEvent(QMouseEvent* event) { m_draggedFrom = event->position(); }

void SurfaceView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() & Qt::LeftButton)
        turnBy(event->position() - std::exchange(m_draggedFrom, event->position()));
}

void SurfaceView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left: turnBy({-10, 0}); break;
    case Qt::Key_Right: turnBy({10, 0}); break;
    case Qt::Key_Up: turnBy({0, -10}); break;
    case Qt::Key_Down: turnBy({0, 10}); break;
    case Qt::Key_0:
        m_camera = {};
        update();
        break;
    default: PictureView::keyPressEvent(event);
    }
}

} // namespace kp::gui
