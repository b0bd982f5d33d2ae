#pragma once

#include "results/fetcher.h"
#include "results/scene.h"

#include <QWidget>

namespace kp::gui {

/// What the views that draw a buffer share: zoom, pan and selection, and a scene of no more pixels than are seen.
class PictureView : public QWidget {
    Q_OBJECT

public:
    /// Of the whole slice. Empty until the worker has answered.
    const Picture& picture() const;
    /// Null until then.
    const Scene* scene() const { return m_scene.get(); }
    /// Whether the scene is the one for the state as it is now.
    bool isCurrent() const;
    const BufferSlice& slice() const { return m_slice; }

    /// Whether it lays the cells out in rows and columns. Only then can they be zoomed and selected.
    virtual bool showsCells() const { return true; }
    /// The part of the widget that a figure needs.
    virtual QRect drawnArea() const { return rect(); }
    /// Calls `use` while the view has a scene with `scale` times as many pixels each way, as far as there are cells.
    void withSharperScene(double scale, const std::function<void()>& use);

    /// Where cells are drawn.
    QRect mapArea() const;
    /// Of a region of the slice, which may reach far out of view.
    QRectF areaOf(const Region& region) const;

    /// Keeps what lies at `fixed` in its place.
    void zoomBy(double factor, QPointF fixed);
    /// Around the selection, where that is in view.
    void zoomBy(double factor);
    void scrollToCursor();

Q_SIGNALS:
    void sceneChanged();
    /// The user wants the selected cell in the table.
    void activated();

protected:
    explicit PictureView(ViewState& state);

    virtual BufferSlice makeSlice() const;
    /// The widget without its axes and its legend.
    virtual QRect room() const = 0;
    virtual QSizeF cellSize(double zoom) const = 0;
    /// Adds what is particular to the view.
    virtual void complete(SceneRequest& request) const = 0;
    virtual void paintScene(QPainter& painter, const Scene& scene) const = 0;
    /// Empty where there is none.
    virtual QRect histogramArea() const { return {}; }

    QSizeF cellSize() const { return cellSize(m_state.viewport.zoom); }
    /// The top left corner of the slice's first cell.
    QPointF origin() const;
    Region visibleCells() const;
    /// The nearest.
    BufferSlice::Cell cellAround(QPointF point) const;
    /// The one to have while nothing is dragged.
    void setRestingCursor(Qt::CursorShape shape);
    void paintColumnLabels(QPainter& painter, int top) const;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

    ViewState& m_state;

private:
    void followState();
    SceneRequest neededScene(double pixelRatio) const;
    void fetch();
    void placeOrigin(QPointF corner);
    /// -1 for none.
    std::int64_t cellAt(QPointF point) const;
    QRectF cursorArea() const;
    void stepCursor(int down, int across, bool extends);

    Fetcher m_fetcher;
    BufferSlice m_slice;
    std::shared_ptr<const Scene> m_scene;
    int m_serial = 0; ///< Of the slice, so that a late answer about another is dropped.
    std::optional<QPointF> m_pressedAt;
    QPointF m_originAtPress;
    bool m_isPanning = false;
    Qt::CursorShape m_restingCursor = Qt::ArrowCursor;
};

} // namespace kp::gui
