#include "results/legend.h"
#include "results/picture_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <cmath>

namespace kp::gui {

bool PictureView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const bool isOnHistogram = m_scene && histogramArea().contains(help->pos());
    QToolTip::showText(help->globalPos(),
                       isOnHistogram ? describeBin(picture(), histogramArea(), help->pos().y()) : QString(), this);
    return true;
}

void PictureView::wheelEvent(QWheelEvent* event) {
    // Two notches double the size.
    zoomBy(std::exp2(event->angleDelta().y() / 240.0), event->position());
    Q_EMIT m_state.pointedAt(cellAt(event->position()));
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    if (!m_scene || !showsCells())
        return;
    const std::int64_t cell = cellAt(event->position());
    if (event->button() == Qt::RightButton) {
        if (cell >= 0 && !m_slice.isSelected(m_state.selection, m_slice.cellOf(cell)))
            m_state.moveCursor(cell, false);
    } else if (event->modifiers() & Qt::ShiftModifier) {
        if (cell >= 0)
            m_state.moveCursor(cell, true);
    } else {
        m_pressedAt = event->position();
        m_originAtPress = origin();
    }
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    if (!m_scene)
        return;
    if (m_pressedAt) {
        const QPointF moved = event->position() - *m_pressedAt;
        m_isPanning |= moved.manhattanLength() >= QApplication::startDragDistance() / 2.0;
        if (m_isPanning) {
            setCursor(Qt::ClosedHandCursor);
            placeOrigin(m_originAtPress + moved);
        }
    } else if (event->buttons() & Qt::LeftButton && event->modifiers() & Qt::ShiftModifier) {
        const auto [row, column] = cellAround(event->position());
        m_state.moveCursor(m_slice.nearest(row, column), true);
    }
    Q_EMIT m_state.pointedAt(cellAt(event->position()));
}

void PictureView::mouseReleaseEvent(QMouseEvent* event) {
    if (m_pressedAt && !m_isPanning && event->button() == Qt::LeftButton)
        m_state.moveCursor(cellAt(event->position()), false);
    m_pressedAt.reset();
    m_isPanning = false;
    setCursor(m_restingCursor);
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::int64_t cell = cellAt(event->position()); cell >= 0 && event->button() == Qt::LeftButton) {
        m_pressedAt.reset();
        m_state.moveCursor(cell, false);
        Q_EMIT activated();
    }
}

void PictureView::stepCursor(int down, int across, bool extends) {
    if (!m_scene || !showsCells())
        return;
    const bool isFirst = m_state.selection.isEmpty();
    const auto [row, column] = isFirst ? cellAround(QRectF(room()).center()) : m_slice.cellOf(m_state.selection.cursor);
    // Where cells are smaller than pixels, a step of one would not be seen.
    const auto step = [isFirst](double size) { return isFirst ? 0 : static_cast<std::int64_t>(std::ceil(1 / size)); };
    m_state.moveCursor(
        m_slice.nearest(row + down * step(cellSize().height()), column + across * step(cellSize().width())), extends);
    scrollToCursor();
    Q_EMIT m_state.pointedAt(-1);
}

void PictureView::keyPressEvent(QKeyEvent* event) {
    const bool extends = event->modifiers() & Qt::ShiftModifier;
    switch (event->key()) {
    case Qt::Key_Left: stepCursor(0, -1, extends); break;
    case Qt::Key_Right: stepCursor(0, 1, extends); break;
    case Qt::Key_Up: stepCursor(-1, 0, extends); break;
    case Qt::Key_Down: stepCursor(1, 0, extends); break;
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoomBy(2); break;
    case Qt::Key_Minus: zoomBy(0.5); break;
    case Qt::Key_0: zoomBy(0); break;
    case Qt::Key_Escape: m_state.select({}); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT activated(); break;
    default: QWidget::keyPressEvent(event);
    }
}

void PictureView::leaveEvent(QEvent*) { Q_EMIT m_state.pointedAt(-1); }

} // namespace kp::gui
