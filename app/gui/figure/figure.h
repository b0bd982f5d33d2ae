#pragma once

#include "figure/drawing.h"

#include <QImage>
#include <QRect>
#include <QString>

class QWidget;

// A view as it is on the screen, between a title and a caption, for a report.
namespace kp::gui {

struct FigureSource {
    QWidget* view = nullptr;
    QRect area;       ///< The part of it to show.
    QString title;    ///< Plain text; may be empty.
    QString caption;  ///< Rich text; may be empty.
    QString fileName; ///< To suggest, without an extension.
};

constexpr int longestFigureSide = 8192;

// These are for the window's thread. Their units are the screen's pixels.
QSize sizeOfFigure(const FigureSource& source);
Drawing recordFigure(const FigureSource& source);

// These are slow, and are for any thread. They throw InputError.
QImage imageOfFigure(const Drawing& figure, int width);
/// Writes .png, .svg or .pdf, by the extension. Only a .png needs the `width`. A failure leaves the file as it was.
void saveFigure(const Drawing& figure, const QString& title, int width, const QString& path);

} // namespace kp::gui
