// The part of HeatMap that lets the mouse draw on it.
#include "results/heat_map.h"

#include <QMouseEvent>
#include <QPainter>

namespace kp::gui {

void HeatMap::setPencil(std::optional<Pencil> pencil) {
    if (!pencil && m_pencil)
        liftPencil();
    if (pencil.has_value() != m_pencil.has_value())
        update();
    m_pencil = std::move(pencil);
    setRestingCursor(m_pencil ? Qt::CrossCursor : Qt::ArrowCursor);
}

void HeatMap::liftPencil() {
    if (!std::exchange(m_path, {}).empty() && m_pencil->setDown)
        m_pencil->setDown(false);
    update();
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    // A drag that starts a little outside the map is meant for its edge.
    const bool isOnMap = scene() && mapArea().adjusted(-8, -8, 8, 8).contains(event->position().toPoint());
    if (!m_pencil || event->button() != Qt::LeftButton || event->modifiers() & Qt::ShiftModifier || !isOnMap)
        return PictureView::mousePressEvent(event);
    const Spot spot = cellAround(event->position());
    m_path = {spot};
    const Pencil pencil = *m_pencil; // What it calls may replace it.
    if (pencil.setDown)
        pencil.setDown(true);
    if (pencil.shape == Pencil::Shape::Brush)
        pencil.draw(spot, spot);
    update();
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    PictureView::mouseMoveEvent(event);
    if (!m_pencil || !scene())
        return;
    const Spot spot = cellAround(event->position());
    const bool isOnMap = mapArea().contains(event->position().toPoint());
    m_hovered = isOnMap ? std::optional(spot) : std::nullopt;
    if (!m_path.empty() && m_path.back() != spot) {
        const Pencil pencil = *m_pencil;
        const Spot last = m_path.back();
        // A brush's trail is needed only until the picture has caught up.
        constexpr std::size_t longestTrail = 200;
        if (pencil.shape != Pencil::Shape::Brush)
            m_path.resize(1);
        else if (m_path.size() == longestTrail)
            m_path.erase(m_path.begin());
        m_path.push_back(spot);
        if (pencil.shape == Pencil::Shape::Brush)
            pencil.draw(last, spot);
    }
    update();
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
    if (m_path.empty() || event->button() != Qt::LeftButton)
        return PictureView::mouseReleaseEvent(event);
    const Pencil pencil = *m_pencil;
    const Spot from = m_path.front();
    liftPencil();
    if (pencil.shape != Pencil::Shape::Brush && scene())
        pencil.draw(from, cellAround(event->position()));
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_pencil)
        mousePressEvent(event);
    else
        PictureView::mouseDoubleClickEvent(event);
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && !m_path.empty())
        liftPencil();
    else
        PictureView::keyPressEvent(event);
}

void HeatMap::leaveEvent(QEvent* event) {
    if (std::exchange(m_hovered, {}))
        update();
    PictureView::leaveEvent(event);
}

void HeatMap::hideEvent(QHideEvent* /*event*/) {
    if (m_pencil)
        liftPencil();
}

QPointF HeatMap::centreOf(Spot spot) const { return areaOf(slice().regionBetween(spot, spot)).center(); }

void HeatMap::paintPencil(QPainter& painter) const {
    if (!m_pencil)
        return;
    const QColor trace(255, 255, 255, 110);
    const QSizeF cell = cellSize();
    const double width = std::max(m_pencil->width * std::min(cell.width(), cell.height()), 2.0);
    const QPointF offset = m_pencil->width % 2 == 0 ? QPointF(cell.width(), cell.height()) / 2 : QPointF();
    painter.setRenderHint(QPainter::Antialiasing);
    if (!m_path.empty() && m_pencil->shape == Pencil::Shape::Box) {
        painter.fillRect(areaOf(slice().regionBetween(m_path.front(), m_path.back())), trace);
    } else if (!m_path.empty() && (m_pencil->shape == Pencil::Shape::Line || !m_state.isReadable)) {
        QPolygonF line;
        for (const Spot& spot : m_path)
            line += centreOf(spot) + offset;
        painter.setPen(QPen(trace, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(line);
    }
    if (m_hovered && m_pencil->shape != Pencil::Shape::Box) {
        for (const QPen& pen : {QPen(QColor(0, 0, 0, 160), 3), QPen(Qt::white, 1)}) {
            painter.setPen(pen);
            painter.drawEllipse(centreOf(*m_hovered) + offset, width / 2, width / 2);
        }
    }
}

} // namespace kp::gui
