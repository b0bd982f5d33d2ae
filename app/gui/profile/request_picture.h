#pragma once

#include "perf/request_cost.h"

#include <QWidget>

namespace kp::gui {

/// A warp's lanes, each with a line to the sector or the bank that it touches.
class RequestPicture : public QWidget {
public:
    RequestPicture();

    void display(const WarpRequest& request);
    QRect drawnArea() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    using Targets = std::array<QRectF, warpSize>;

    /// One of 32 cells across the picture.
    QRectF cellAt(int column, double top, double height) const;
    QRectF laneRect(int lane) const;
    /// Where the sectors or the banks begin.
    double topOfTargets() const;
    /// Both draw from `top` down, and give the place of each active lane's bytes.
    Targets drawSectors(QPainter& painter, double top) const;
    Targets drawBanks(QPainter& painter, double top) const;
    void drawCaption(QPainter& painter, double top, const QString& name, const QString& legend) const;
    QString describeLane(int lane) const;

    WarpRequest m_request;
    LaneAccesses m_accesses;
    int m_hovered = -1;
};

} // namespace kp::gui
