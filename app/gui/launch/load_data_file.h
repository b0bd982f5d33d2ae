#pragma once

#include <string>

class QWidget;

namespace kp::gui {

struct Tab;

/// Asks for a data file, and fits a buffer to it in one step of the history. Where the file does not lie in the
/// playground's folder, it offers to save the playground or to copy the file.
void askForDataFile(Tab& tab, const std::string& buffer, QWidget* window);

} // namespace kp::gui
