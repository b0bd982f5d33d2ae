#include "appearance/theme.h"

#include "appearance/flat_style.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QStyle>
#include <QStyleHints>
#include <QSvgRenderer>
#include <QWidget>

namespace kp::gui {
namespace {

constexpr QColor rgb(QRgb value) { return {qRed(value), qGreen(value), qBlue(value)}; }

constexpr Colours light{
    .window = rgb(0xf4f5f7),
    .base = rgb(0xffffff),
    .text = rgb(0x1f2328),
    .dim = rgb(0x656d76),
    .border = rgb(0xd0d5dc),
    .hover = rgb(0xe6e9ed),
    .selection = rgb(0xcfe2fb),
    .accent = rgb(0x0b63ce),
    .good = rgb(0x1a7f37),
    .warning = rgb(0x946200),
    .warningWash = rgb(0xfff6d6),
    .error = rgb(0xc9222e),
    .errorWash = rgb(0xffecea),
    .currentLine = rgb(0xf5f8fc),
    .keyword = rgb(0x8a2fb8),
    .type = rgb(0x0a58b5),
    .builtin = rgb(0x00787a),
    .number = rgb(0xa84b00),
    .string = rgb(0x1a7f37),
    .comment = rgb(0x6a737d),
    .directive = rgb(0xa3285f),
};

constexpr Colours dark{
    .window = rgb(0x262a31),
    .base = rgb(0x1b1e24),
    .text = rgb(0xdde1e7),
    .dim = rgb(0x949ca8),
    .border = rgb(0x414752),
    .hover = rgb(0x333841),
    .selection = rgb(0x2b4870),
    .accent = rgb(0x62a8ff),
    .good = rgb(0x5fce7a),
    .warning = rgb(0xe5b84b),
    .warningWash = rgb(0x3b3320),
    .error = rgb(0xff8580),
    .errorWash = rgb(0x43262a),
    .currentLine = rgb(0x22262e),
    .keyword = rgb(0xd19af2),
    .type = rgb(0x74b6ff),
    .builtin = rgb(0x5ad0c8),
    .number = rgb(0xf0a66b),
    .string = rgb(0x9bd37f),
    .comment = rgb(0x88919e),
    .directive = rgb(0xf58fb8),
};

bool isDark(const QPalette& palette) { return palette.color(QPalette::Window).lightness() < 128; }

bool systemIsDark() {
    // Read before the first theme replaces the desktop's palette.
    static const bool paletteWasDark = isDark(QApplication::palette());
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    if (const auto scheme = QGuiApplication::styleHints()->colorScheme(); scheme != Qt::ColorScheme::Unknown)
        return scheme == Qt::ColorScheme::Dark;
#endif
    return paletteWasDark;
}

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette paletteOf(const Colours& theme) {
    QPalette palette(theme.window, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.dim);
    }
    palette.setColor(QPalette::Base, theme.base);
    palette.setColor(QPalette::AlternateBase, theme.currentLine);
    palette.setColor(QPalette::PlaceholderText, theme.dim);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

QString styleSheetOf(const Colours& theme) {
    // A name comes before the shorter ones that it starts with.
    const std::initializer_list<std::pair<const char*, QColor>> names{{"@window", theme.window},
                                                                      {"@base", theme.base},
                                                                      {"@text", theme.text},
                                                                      {"@dim", theme.dim},
                                                                      {"@border", theme.border},
                                                                      {"@hover", theme.hover},
                                                                      {"@selection", theme.selection},
                                                                      {"@accent", theme.accent},
                                                                      {"@warningWash", theme.warningWash},
                                                                      {"@warning", theme.warning},
                                                                      {"@errorWash", theme.errorWash},
                                                                      {"@error", theme.error},
                                                                      {"@good", theme.good}};
    QString sheet = contentsOf(":/themes/window.qss");
    for (const auto& [name, colour] : names)
        sheet.replace(name, colour.name());
    return sheet;
}

class ThemedIconEngine final : public QIconEngine {
public:
    ThemedIconEngine(QByteArray svg, QColor Colours::* colour) : m_svg(std::move(svg)), m_colour(colour) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State) override {
        const QColor colour = mode == QIcon::Disabled ? colours().dim : colours().*m_colour;
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.5 : 1.0);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1())).render(painter, area);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        const QString key = QString::number(
            qHashMulti(0, m_svg, (colours().*m_colour).rgba(), mode == QIcon::Disabled, size.width(), size.height()));
        QPixmap result;
        if (QPixmapCache::find(key, &result))
            return result;
        result = QPixmap(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        painter.end();
        QPixmapCache::insert(key, result);
        return result;
    }

    QIconEngine* clone() const override { return new ThemedIconEngine(m_svg, m_colour); }

private:
    QByteArray m_svg;
    QColor Colours::* m_colour;
};

/// Puts off the restyling of a widget until it is shown. Qt restyles only those that are marked as polished.
///
/// Under a style sheet, Qt also tells a widget and all its children of a new style each time that it gets another
/// parent. That would be half the time of building a pane, and is of no use before the first showing.
class LateRestyling final : public QObject {
public:
    bool isSheetOff = false; ///< For a moment, between two themes.

    static void putOffHidden() {
        for (QWidget* widget : QApplication::allWidgets()) {
            if (!widget->isVisible())
                widget->setAttribute(Qt::WA_WState_Polished, false);
        }
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if ((event->type() != QEvent::StyleChange && event->type() != QEvent::Show) || !watched->isWidgetType())
            return false;
        auto* widget = static_cast<QWidget*>(watched);
        const bool isPutOff = !widget->testAttribute(Qt::WA_WState_Polished);
        if (event->type() == QEvent::StyleChange)
            return isPutOff || isSheetOff;
        if (isPutOff) {
            widget->style()->polish(widget);
            widget->setAttribute(Qt::WA_WState_Polished);
            QEvent change(QEvent::StyleChange);
            QCoreApplication::sendEvent(widget, &change);
        }
        return false;
    }
};

} // namespace

void applyTheme(Theme theme) {
    const bool followsDarkSystem = systemIsDark() && theme == Theme::System;
    const Colours& chosen = theme == Theme::Dark || followsDarkSystem ? dark : light;
    static LateRestyling filter;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new FlatStyle);
        qApp->installEventFilter(&filter);
    }
    // If one sheet directly replaces another, Qt restyles each widget once for each of its ancestors.
    filter.isSheetOff = true;
    qApp->setStyleSheet({});
    filter.isSheetOff = false;
    LateRestyling::putOffHidden();
    QApplication::setPalette(paletteOf(chosen));
    qApp->setStyleSheet(styleSheetOf(chosen));
}

const Colours& colours() { return isDark(QApplication::palette()) ? dark : light; }

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QIcon themedIcon(const QString& name, QColor Colours::* colour) {
    return QIcon(new ThemedIconEngine(contentsOf(":/icons/" + name + ".svg"), colour));
}

} // namespace kp::gui
