#pragma once

#include "inspect/colour_map.h"

#include <QBrush>
#include <QRect>

class QPainter;

// What stands around a picture and explains it. Values rise upwards.
namespace kp::gui {

constexpr int legendGap = 6;
constexpr int histogramWidth = 36;
constexpr int colourBarWidth = 12;
constexpr QRgb mismatchColour = 0xFFFF1E1E;

/// Stripes for cells that have no value, which no colour map can be taken for.
QBrush gapBrush();

void paintColourBar(QPainter& painter, const QRect& bar, ColourMap map);
/// The room that the labels of any axis need, so that a picture does not move as its range changes.
int valueLabelWidth(const QFontMetrics& metrics);
/// Labels the ends of the axis and round values between them. Returns the heights of the latter.
std::vector<double> paintValueLabels(QPainter& painter, const QRect& area, const Axis& axis, Qt::Alignment side);

/// Where the curve of a plot goes in a widget of this size, with room for its axes and `right` more.
QRect plotArea(const QFontMetrics& metrics, QSize size, int right);
/// The frame of such an area, its value axis with grid lines, and the titles of both axes.
void paintPlotFrame(QPainter& painter, const QRect& area, const Axis& axis, const QString& across, const QString& up);

/// Bars grow from `base`, which is Qt::LeftEdge or Qt::RightEdge.
void paintHistogram(QPainter& painter, const QRect& area, const Picture& picture, Qt::Edge base);
/// "0.5 to 0.6: 12 cells"
QString describeBin(const Picture& picture, const QRect& area, int y);

/// Rich text: the least, greatest and mean value, and a key to the cells that have none.
QString describeValues(const Picture& picture);
QString describeOddCells(const Picture& picture, std::int64_t mismatches);

/// About `most` round indices from `first` to `last`, and at least one.
std::vector<std::int64_t> roundIndices(std::int64_t first, std::int64_t last, int most);

} // namespace kp::gui
