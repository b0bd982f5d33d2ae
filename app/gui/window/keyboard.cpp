#include "window/keyboard.h"

#include "appearance/theme.h"
#include "editor/code_editor.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QPainter>
#include <QPointer>
#include <QTabBar>
#include <algorithm>

namespace kp::gui {
namespace {

void gatherWidgets(const QLayout& layout, QWidgetList& widgets) {
    for (int index = 0; index < layout.count(); ++index) {
        if (QWidget* widget = layout.itemAt(index)->widget())
            widgets += widget;
        else if (const QLayout* inner = layout.itemAt(index)->layout())
            gatherWidgets(*inner, widgets);
    }
}

/// As the widget's rows, columns or grid were filled, and else as one reads.
QWidgetList partsOf(const QWidget& widget) {
    QWidgetList parts;
    if (const QLayout* layout = widget.layout();
        qobject_cast<const QBoxLayout*>(layout) || qobject_cast<const QGridLayout*>(layout)) {
        gatherWidgets(*layout, parts);
        return parts;
    }
    parts = widget.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    parts.removeIf([](const QWidget* part) { return part->isWindow(); });
    std::ranges::stable_sort(parts, {}, [](const QWidget* part) { return std::pair(part->y(), part->x()); });
    return parts;
}

/// Where Tab stops. `present` keeps its place among them even while it is being hidden.
void gatherStops(QWidget& widget, const QWidget* present, QWidgetList& stops) {
    const bool isUsable = widget.isVisible() && widget.isEnabled();
    if (&widget == present || (isUsable && (widget.focusPolicy() & Qt::TabFocus) && !widget.focusProxy()))
        stops += &widget;
    else if (isUsable || widget.isAncestorOf(present)) {
        for (QWidget* part : partsOf(widget))
            gatherStops(*part, present, stops);
    }
}

/// All of `ring`, from the one after `place` on round to itself.
QWidgetList following(QWidgetList ring, qsizetype place, bool forwards) {
    std::rotate(ring.begin(), ring.begin() + std::max<qsizetype>(0, place + (forwards ? 1 : 0)), ring.end());
    if (!forwards)
        std::ranges::reverse(ring);
    return ring;
}

bool showsItsFocus(const QWidget* widget) {
    return qobject_cast<const QLineEdit*>(widget) || qobject_cast<const QComboBox*>(widget) ||
           qobject_cast<const QAbstractSpinBox*>(widget) || qobject_cast<const QTabBar*>(widget) ||
           qobject_cast<const CodeEditor*>(widget) ||
           (qobject_cast<const QAbstractButton*>(widget) && !qobject_cast<const QCheckBox*>(widget));
}

/// Lies on top of its parent.
class FocusRing final : public QWidget {
public:
    explicit FocusRing(QWidget* focused) : QWidget(focused) {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        resize(focused->size());
        focused->installEventFilter(this);
        show();
    }

protected:
    bool eventFilter(QObject* /*focused*/, QEvent* event) override {
        if (event->type() == QEvent::Resize)
            resize(parentWidget()->size());
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(colours().accent);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
};

class Navigator final : public QObject {
public:
    explicit Navigator(QMainWindow& window) : QObject(&window), m_window(window) {
        connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) { follow(now); });
    }

    void goToPane(bool forwards) {
        const QWidgetList all = panes();
        for (QWidget* pane : following(all, all.indexOf(paneOf(m_window.focusWidget())), forwards)) {
            QWidget* last = m_lastInPane.value(pane);
            if (last && last->isVisible() && last->isEnabled() && pane->isAncestorOf(last))
                return last->setFocus(Qt::ShortcutFocusReason);
            if (enter(contentOf(*pane)) || enter(*pane))
                return;
        }
    }

    /// In the innermost part of the pane that has tabs.
    void goToTab(bool forwards) {
        QWidget* pane = paneOf(m_window.focusWidget());
        for (QWidget* part = m_window.focusWidget(); pane && pane->isAncestorOf(part); part = part->parentWidget()) {
            for (QTabBar* tabs : part->findChildren<QTabBar*>()) {
                // The tabs inside a dock's page must not keep one from leaving that page.
                if (tabs->isVisible() && (!qobject_cast<QDockWidget*>(pane) || !contentOf(*pane).isAncestorOf(tabs)))
                    return turn(*tabs, forwards, *pane);
            }
        }
    }

private:
    static QWidget& contentOf(QWidget& pane) {
        const auto* dock = qobject_cast<QDockWidget*>(&pane);
        return dock ? *dock->widget() : pane;
    }

    static void turn(QTabBar& tabs, bool forwards, QWidget& pane) {
        int index = tabs.currentIndex();
        do
            index = (index + (forwards ? 1 : tabs.count() - 1)) % tabs.count();
        while (!tabs.isTabVisible(index));
        tabs.setCurrentIndex(index);
        // A page with no control of its own would let the focus slip into another pane.
        if (!pane.isAncestorOf(pane.window()->focusWidget()))
            tabs.setFocus(Qt::ShortcutFocusReason);
    }

    QWidgetList panes() const {
        QWidgetList parts = partsOf(m_window);
        parts.removeIf([this](QWidget* part) {
            // A dock behind another's tab is moved out of the window.
            return !part->isVisible() || part->x() < 0 ||
                   (part != m_window.centralWidget() && !qobject_cast<QDockWidget*>(part));
        });
        return parts;
    }

    QWidget* paneOf(QWidget* widget) const {
        while (widget && widget->parentWidget() != &m_window)
            widget = widget->parentWidget();
        return widget;
    }

    void follow(QWidget* focused) {
        if (m_ring) {
            m_ring->hide();
            m_ring->deleteLater();
            m_ring.clear();
        }
        if (!focused || !m_window.isAncestorOf(focused))
            return;
        m_lastInPane[paneOf(focused)] = focused;
        if ((focused->focusPolicy() & Qt::TabFocus) && !showsItsFocus(focused) &&
            QApplication::mouseButtons() == Qt::NoButton)
            m_ring = new FocusRing(focused);
    }

    QMainWindow& m_window;
    QHash<QWidget*, QPointer<QWidget>> m_lastInPane;
    QPointer<QWidget> m_ring;
};

} // namespace

bool moveFocus(QWidget& window, bool forwards) {
    QWidget* present = window.focusWidget();
    QWidgetList stops;
    gatherStops(window, present, stops);
    if (stops.isEmpty() || stops == QWidgetList{present})
        return false;
    following(stops, stops.indexOf(present), forwards)
        .front()
        ->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

bool enter(QWidget& pane) {
    QWidgetList stops;
    gatherStops(pane, nullptr, stops);
    if (!stops.isEmpty())
        stops.front()->setFocus(Qt::ShortcutFocusReason);
    return !stops.isEmpty();
}

void addKeyboardCommands(QMenu& menu, QMainWindow& window) {
    auto* navigator = new Navigator(window);
    const auto add = [&](const char* text, const char* keys, void (Navigator::*go)(bool), bool forwards) {
        menu.addAction(text, QKeySequence(keys), navigator, [navigator, go, forwards] { (navigator->*go)(forwards); });
    };
    add("&Next pane", "Ctrl+Tab", &Navigator::goToPane, true);
    add("Pre&vious pane", "Ctrl+Shift+Tab", &Navigator::goToPane, false);
    add("Next &tab of the pane", "Ctrl+PgDown", &Navigator::goToTab, true);
    add("Previous ta&b of the pane", "Ctrl+PgUp", &Navigator::goToTab, false);
}

} // namespace kp::gui
