#pragma once

#include <QString>

class QWidget;

// Saving the playground, with the questions and messages that keep anything from being lost.
namespace kp::gui {

class Document;

constexpr const char* playgroundFilters = "CUDA playgrounds (*.cu);;All files (*)";

/// Also through links.
bool isSameFile(const QString& first, const QString& second);

/// Returns whether it was saved, at `path` or where the user chose to instead.
bool saveTo(Document& document, QWidget* window, const QString& path);

/// Asks for a name, starting in `folder`, and saves the playground. Returns whether that was done.
bool askWhereToSave(Document& document, QWidget* window, const QString& folder);

} // namespace kp::gui
