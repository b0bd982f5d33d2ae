#pragma once

class QListWidget;

namespace kp::gui {

/// A list of plain texts that wrap, each with an icon beside its first line. Further lines are drawn as details.
QListWidget* makeMessageList();

} // namespace kp::gui
