#pragma once

class QMenu;

namespace kp::gui {

class EditorPane;
class MessagesPane;
class Workspace;

/// F1, which opens the manual at the pane that has the focus or at the finding in hand, and the manual's contents.
void addHelpCommands(QMenu& menu, Workspace& workspace, EditorPane& editor, MessagesPane& messages);

} // namespace kp::gui
