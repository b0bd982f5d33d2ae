#pragma once

#include <QString>

class QDockWidget;
class QMainWindow;
class QWidget;

namespace kp::gui {

/// A pane that can be moved and closed. Its `controls` share the title bar, since height is scarce on a laptop;
/// where they are tabs, they stand in for the title.
QDockWidget* makeDock(QMainWindow& window, const QString& title, QWidget* pane, QWidget* controls = nullptr);

/// Shows it, in front of any others that share its place.
void bringUp(QDockWidget& dock);

} // namespace kp::gui
