#pragma once

class QMainWindow;
class QMenu;
class QWidget;

// Getting about the window without a mouse.
namespace kp::gui {

/// Moves the focus as Tab or Shift+Tab does, in the order in which things are laid out. Qt's own order is that in
/// which they were made, and rows, sliders and fixes are made all the time.
bool moveFocus(QWidget& window, bool forwards);

/// Focuses the first control in `pane`. False where it has none.
bool enter(QWidget& pane);

/// Adds the commands that go from pane to pane and from tab to tab, and draws a ring around a view that the keyboard
/// has brought the focus to.
void addKeyboardCommands(QMenu& menu, QMainWindow& window);

} // namespace kp::gui
