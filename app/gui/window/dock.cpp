#include "window/dock.h"

#include "appearance/widgets.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QMainWindow>
#include <QTabBar>
#include <QToolButton>

namespace kp::gui {

QDockWidget* makeDock(QMainWindow& window, const QString& title, QWidget* pane, QWidget* controls) {
    auto* dock = new QDockWidget(title, &window);
    dock->setObjectName(title + "Dock");
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(pane);

    auto* bar = new QFrame;
    bar->setProperty("role", "titleBar");
    auto* row = new QHBoxLayout(bar);
    row->setSpacing(6);
    row->addStrut(window.fontMetrics().height() + 15); // As high as a tab of window.qss.
    const bool hasTabs = qobject_cast<QTabBar*>(controls) != nullptr;
    row->setContentsMargins(hasTabs ? 0 : 12, 0, 4, 0);
    if (!hasTabs)
        row->addWidget(plainLabel(title));
    if (controls)
        row->addWidget(controls, hasTabs ? 0 : 1);
    row->addStretch();
    QToolButton* close = iconButton("close", "Close this pane. The View menu brings it back");
    close->setFocusPolicy(Qt::NoFocus);
    QObject::connect(close, &QToolButton::clicked, dock, &QWidget::close);
    row->addWidget(close);
    dock->setTitleBarWidget(bar);
    return dock;
}

void bringUp(QDockWidget& dock) {
    dock.show();
    dock.raise();
}

} // namespace kp::gui
