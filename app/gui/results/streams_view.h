#pragma once

#include "model/stream_timeline.h"

#include <QAbstractScrollArea>
#include <map>

namespace kp::gui {

/// Draws a StreamTimeline: a row for the host and each stream, a box for each step, and the races in the error colour.
class StreamsView : public QAbstractScrollArea {
    Q_OBJECT

public:
    StreamsView();

    /// Selects the later step of the first race, if there is one.
    void display(const StreamTimeline& timeline);
    /// -1 for none.
    int selected() const { return m_selected; }
    /// In the viewport.
    QRectF boxOf(int step) const;
    /// The part of the viewport that has rows.
    QRect drawnArea() const;

Q_SIGNALS:
    void selectionChanged();
    /// The user has selected it.
    void chosen(int step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double rowHeight() const;
    double namesWidth() const;
    double xOf(std::int64_t time) const;
    int stepAt(const QPointF& point) const;
    bool races(int step) const;
    void fitScrollBars();
    void scrollToSelected();
    void select(int step);

    void drawRows(QPainter& painter) const;
    void drawWaits(QPainter& painter) const;
    void drawStep(QPainter& painter, int step) const;
    void drawRaces(QPainter& painter) const;

    StreamTimeline m_timeline;
    std::map<std::int64_t, int> m_columns{{0, 0}}; ///< By time. Long gaps, where steps were left out, are made short.
    double m_left = 0;                             ///< Where the names of the rows end.
    double m_columnWidth = 0;
    int m_selected = -1;
};

} // namespace kp::gui
