#pragma once

#include "inspect/field.h"
#include "results/picture_view.h"

namespace kp::gui {

/// The values of a slice along a line: the one that the user has drawn, or else the middle row.
class ProfilePlot : public PictureView {
public:
    explicit ProfilePlot(ViewState& state);

    bool showsCells() const override { return false; }
    /// Empty until the worker has answered.
    std::vector<ProfilePoint> points() const;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRect room() const override;
    QSizeF cellSize(double zoom) const override;
    void complete(SceneRequest& request) const override;
    void paintScene(QPainter& painter, const Scene& scene) const override;

    std::array<Spot, 2> line() const;
    Axis valueAxis(const std::vector<ProfilePoint>& profile) const;
    void paintDistances(QPainter& painter) const;
};

} // namespace kp::gui
