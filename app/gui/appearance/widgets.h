#pragma once

#include <QString>
#include <string_view>

class QLabel;
class QToolButton;
class QWidget;

// Small widgets that every pane uses. Qt takes text that looks like HTML for HTML, so whatever comes from a playground,
// the compiler or a kernel reaches the screen through these.
namespace kp::gui {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

/// `role` selects a rule of resources/themes/window.qss.
QLabel* plainLabel(const QString& text = {}, const char* role = "");
/// A plain label that wraps, and so never widens its pane.
QLabel* wrappingLabel(const QString& text = {}, const char* role = "");
/// One line that ends in an ellipsis where it has too little room. Its tool tip then has the whole text.
QLabel* elidingLabel(const char* role);
void setPlainToolTip(QWidget* widget, const QString& text);
/// For the text of a button or menu entry, where '&' marks a mnemonic.
QString withoutMnemonics(QString text);

QToolButton* iconButton(const QString& icon, const QString& description);
QToolButton* linkButton(const QString& text);

/// Sets a property that the style sheet selects by, and restyles the widget if it changed.
void setStyleProperty(QWidget* widget, const char* name, const QString& value);

void showError(QWidget* parent, const QString& text);

} // namespace kp::gui
