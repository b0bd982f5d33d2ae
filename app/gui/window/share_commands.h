#pragma once

class QMainWindow;
class QMenu;

namespace kp::gui {

struct Tab;

/// "Copy for a forum" and "Export as program…"
void addShareCommands(QMenu& menu, Tab& tab, QMainWindow* window);

} // namespace kp::gui
