#pragma once

#include "inspect/plot.h"

#include <QWidget>

namespace kp::gui {

class Runner;
struct PlottedRun;

/// The curves of the present and the earlier runs on a log axis. Dragging in it goes back in time.
class ConvergencePlot : public QWidget {
public:
    explicit ConvergencePlot(Runner& runner);

    void setAbscissa(Abscissa abscissa);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF area() const;
    Plot plotOf(const std::vector<PlottedRun>& runs) const;
    /// Null where the present run has no curve on this abscissa.
    const Curves* presentCurves() const;
    void paintLegend(QPainter& painter, const Plot& plot, const std::vector<PlottedRun>& runs) const;

    Runner& m_runner;
    Abscissa m_abscissa;
    std::optional<double> m_pointedAt; ///< The pointer's x.
};

} // namespace kp::gui
