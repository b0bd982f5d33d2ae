#pragma once

#include "results/pencil.h"
#include "results/picture_view.h"

namespace kp::gui {

/// A slice as colours, with a colour bar and a histogram along it.
class HeatMap : public PictureView {
public:
    explicit HeatMap(ViewState& state);

    QRect drawnArea() const override;
    /// With one, the left button draws. The middle button still pans, and Shift still selects.
    void setPencil(std::optional<Pencil> pencil);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QRect room() const override;
    QSizeF cellSize(double zoom) const override;
    using PictureView::cellSize;
    void complete(SceneRequest& request) const override;
    void paintScene(QPainter& painter, const Scene& scene) const override;
    QRect histogramArea() const override;

    int rowLabelsWidth() const;
    int legendWidth() const;
    bool hasRoomForHistogram() const;
    QRect barArea() const;
    /// Of an image that has the sheet's pixels.
    void paintImage(QPainter& painter, const Sheet& sheet, const QImage& image) const;
    void paintCells(QPainter& painter, const Sheet& sheet) const;
    /// Returns false, and draws nothing, where they would lie too close to tell apart.
    bool paintLines(QPainter& painter, const Sheet& sheet, std::span<const Segment> lines, const QPen& pen) const;
    void paintOverlays(QPainter& painter, const Scene& scene) const;
    void paintNumbers(QPainter& painter, const Scene& scene) const;
    void paintMarks(QPainter& painter, const Sheet& sheet) const;
    void paintRowLabels(QPainter& painter) const;
    void paintTitles(QPainter& painter) const;

    // heat_map_marks.cpp
    void paintMismatches(QPainter& painter, const Sheet& sheet) const;
    void paintArrows(QPainter& painter, const Sheet& sheet) const;
    void paintProfileLine(QPainter& painter) const;

    // heat_map_pencil.cpp
    QPointF centreOf(Spot spot) const;
    void liftPencil();
    void paintPencil(QPainter& painter) const;

    std::optional<Pencil> m_pencil;
    std::vector<Spot> m_path; ///< Of the drag under way; empty while the pencil is up.
    std::optional<Spot> m_hovered;
};

} // namespace kp::gui
