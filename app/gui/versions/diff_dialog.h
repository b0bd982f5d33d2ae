#pragma once

#include <QString>
#include <string_view>

class QWidget;

namespace kp::gui {

/// Opens a window with the later text, in which the lines that were removed and added since the earlier are marked.
void showDiff(QWidget* parent, const QString& title, std::string_view before, std::string_view after);

} // namespace kp::gui
