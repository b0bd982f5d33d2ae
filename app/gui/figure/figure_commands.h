#pragma once

#include "figure/figure.h"

#include <QObject>

class QMenu;
class QToolButton;

namespace kp::gui {

struct Tab;

/// Saves or copies a pane's view as a figure. The slow part of that is done on another thread.
class FigureCommands : public QObject {
    Q_OBJECT

public:
    /// Calls `record` while the view has enough detail to be drawn `scale` times as large.
    using Sharpen = std::function<void(double scale, const std::function<void()>& record)>;

    /// `source` gives no view while the pane has nothing to show.
    FigureCommands(Tab& tab, QWidget& pane, std::function<FigureSource()> source, Sharpen sharpen = {});

    void addTo(QMenu& menu);
    /// Lets the user choose the title and the size, and then a file or the clipboard. It pauses a running loop.
    void ask();
    /// With the usual title, at twice the size on the screen.
    void copy();

Q_SIGNALS:
    /// How it went, where it went well.
    void told(const QString& text);

private:
    /// Without a `path`, to the clipboard.
    void make(const QString& title, int width, const QString& path);
    void encode(Drawing figure, const QString& title, int width, const QString& path);

    Tab& m_tab;
    QWidget& m_pane;
    std::function<FigureSource()> m_source;
    Sharpen m_sharpen;
    int m_width = 1600; ///< The last that was chosen.
};

/// A disk button for a pane with one view, whose menu has the commands. A tool tip at it says how they went.
QToolButton* figureButton(Tab& tab, QWidget& pane, std::function<FigureSource()> source);

} // namespace kp::gui
