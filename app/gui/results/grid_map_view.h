#pragma once

#include "model/finding.h"

#include <QWidget>

class QLabel;

namespace kp::gui {

/// A small picture of a launch's threads, with those of one finding filled in. A 1-D grid is a strip.
class GridMapView : public QWidget {
public:
    GridMapView();

    /// Hides the view where the finding is null or has no map.
    void showFinding(const Finding* finding);
    /// It gets lower to stay within this height, and hides where it cannot.
    void setRoom(int height);
    /// Where a cell of the map is drawn.
    QRect cellRect(int row, int column) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool isStrip() const { return m_map.threadsDown == 1; }
    void fit();
    int heightOfWords() const;
    int plotHeight() const;
    QRect plotRect() const;
    void paintAxes(QPainter& painter) const;

    QLabel* m_caption;
    GridMap m_map;
    int m_room = QWIDGETSIZE_MAX;
    Severity m_severity = Severity::Error;
};

} // namespace kp::gui
