#include "appearance/widgets.h"

#include "appearance/theme.h"

#include <QEvent>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>
#include <QStyle>
#include <QToolButton>

namespace kp::gui {
namespace {

class ElidingLabel final : public QLabel {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(palette().color(foregroundRole()));
        painter.drawText(contentsRect(), static_cast<int>(alignment()), shownText());
    }

    bool event(QEvent* event) override {
        if (event->type() == QEvent::ToolTip)
            setPlainToolTip(this, shownText() == text() ? QString() : text());
        return QLabel::event(event);
    }

private:
    QString shownText() const { return fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()); }
};

} // namespace

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* wrappingLabel(const QString& text, const char* role) {
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* elidingLabel(const char* role) {
    auto* label = new ElidingLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

void setPlainToolTip(QWidget* widget, const QString& text) {
    widget->setToolTip(text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>");
}

QString withoutMnemonics(QString text) { return text.replace('&', "&&"); }

QToolButton* iconButton(const QString& icon, const QString& description) {
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon, &Colours::dim));
    button->setAccessibleName(description);
    button->setPopupMode(QToolButton::InstantPopup);
    setPlainToolTip(button, description);
    return button;
}

QToolButton* linkButton(const QString& text) {
    auto* button = new QToolButton;
    button->setText(withoutMnemonics(text));
    button->setProperty("role", "link");
    button->setCursor(Qt::PointingHandCursor);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void setStyleProperty(QWidget* widget, const char* name, const QString& value) {
    if (widget->property(name).toString() == value)
        return;
    widget->setProperty(name, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

void showError(QWidget* parent, const QString& text) {
    QMessageBox box(QMessageBox::Warning, "Kernelpad", text, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace kp::gui
