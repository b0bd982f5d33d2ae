#pragma once

#include "inspect/field.h"
#include "results/picture_view.h"

namespace kp::gui {

/// A slice as a landscape, with its values as heights. A drag or the arrow keys turn it.
class SurfaceView : public PictureView {
public:
    explicit SurfaceView(ViewState& state);

    bool showsCells() const override { return false; }

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect room() const override;
    QSizeF cellSize(double zoom) const override;
    void complete(SceneRequest& request) const override;
    void paintScene(QPainter& painter, const Scene& scene) const override;

    void turnBy(QPointF pixels);
    /// From the camera's places to the widget's, so that the box fills the room.
    QTransform placing() const;
    void paintFloor(QPainter& painter) const;
    void paintHeightAxis(QPainter& painter) const;

    Camera m_camera;
    QPointF m_draggedFrom;
};

} // namespace kp::gui
