#pragma once

#include "results/picture_view.h"

namespace kp::gui {

/// A 1-D buffer as a line. Where cells share a pixel, a band spans the least and the greatest, so no spike is lost.
class LinePlot : public PictureView {
public:
    explicit LinePlot(ViewState& state);

private:
    BufferSlice makeSlice() const override;
    QRect room() const override;
    QSizeF cellSize(double zoom) const override;
    using PictureView::cellSize;
    void complete(SceneRequest& request) const override;
    void paintScene(QPainter& painter, const Scene& scene) const override;
    QRect histogramArea() const override;

    void paintMismatches(QPainter& painter, const Sheet& sheet) const;
    void paintCurve(QPainter& painter, const Sheet& sheet) const;
};

} // namespace kp::gui
