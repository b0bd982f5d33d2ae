#pragma once

#include <QColor>
#include <QFont>

class QIcon;

namespace kp::gui {

enum class Theme { System, Light, Dark };

struct Colours {
    QColor window, base, text, dim, border, hover, selection, accent;
    QColor good, warning, warningWash, error, errorWash;
    QColor currentLine, keyword, type, builtin, number, string, comment, directive;
};

/// Restyles the whole application. Widgets that keep colours of their own hear of it as a QEvent::StyleChange.
/// Those that are hidden hear of it when they are next shown.
void applyTheme(Theme theme);

/// Of the theme in use.
const Colours& colours();

QFont codeFont();

/// resources/icons/NAME.svg, sharp at any scale and in the colour that the theme has when it is painted.
QIcon themedIcon(const QString& name, QColor Colours::* colour = &Colours::text);

} // namespace kp::gui
