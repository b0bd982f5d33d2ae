#pragma once

class QMenu;

namespace kp::gui {

class MessagesPane;
struct Tab;

/// Adds "Time on the GPU", whose result is a page of `messages`, and "Sweep over values…" to the Run menu.
void addTuningCommands(QMenu& menu, Tab& tab, MessagesPane& messages);

} // namespace kp::gui
