#include "window/layouts.h"

#include "engine/runner.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QEvent>
#include <QMainWindow>
#include <QMenu>
#include <QTimer>
#include <QToolBar>

namespace kp::gui {

Layouts::Layouts(QMainWindow& window, SavedLayout& saved, Docks docks, std::function<void()> arrangeForWriting)
    : QObject(&window), m_window(window), m_saved(saved), m_docks(docks),
      m_arrangeForWriting(std::move(arrangeForWriting)), m_choices(new QActionGroup(this)),
      m_enlarge(new QAction("&Enlarge the pane", this)) {
    m_enlarge->setCheckable(true);
    m_enlarge->setShortcut(QKeySequence("F4"));
    connect(m_enlarge, &QAction::triggered, this, [this](bool on) { on ? enlargeFocusedPane() : endEnlargement(); });
}

void Layouts::addActions(QMenu& menu, QToolBar& toolBar) {
    const auto add = [&](Layout layout, const QString& name, const QString& keys, const QString& purpose) {
        QAction* action = m_choices->addAction(name + " layout");
        action->setIconText(name);
        action->setShortcut(QKeySequence(keys));
        action->setToolTip(QString("Make room for %1 (%2)").arg(purpose, keys));
        action->setCheckable(true);
        action->setChecked(layout == m_current);
        connect(action, &QAction::triggered, this, [this, layout] { choose(layout); });
    };
    add(Layout::Write, "Write", "Alt+1", "the launch and the results");
    add(Layout::Debug, "Debug", "Alt+2", "a warp's lanes");
    add(Layout::Tune, "Tune", "Alt+3", "the code and its profile");
    menu.addActions(m_choices->actions());
    menu.addAction(m_enlarge);
    menu.addAction("&Reset the layout", this, [this] {
        endEnlargement();
        m_saved.docks(m_current).clear();
        apply();
    });
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar.addWidget(gap);
    toolBar.addActions(m_choices->actions());
}

void Layouts::follow(const Runner& runner) {
    // Their owners may now want the panes that are covered open or closed.
    if (m_coversOtherDocks)
        endEnlargement();
    const EndedRun* outcome = runner.outcome();
    if (!outcome && runner.state() != Runner::State::Idle) {
        m_suggested.reset();
        return;
    }
    const bool isMeasured = outcome && (outcome->report.profile() || outcome->report.timing());
    const Layout suggested = runner.stepperStop() ? Layout::Debug : isMeasured ? Layout::Tune : m_chosen;
    if (std::exchange(m_suggested, suggested) != suggested)
        switchTo(suggested);
    if (runner.stepperStop() && m_current == Layout::Debug && m_beforeEnlargement.isEmpty())
        m_docks.warp->show();
}

void Layouts::switchTo(Layout layout) {
    if (layout == m_current)
        return;
    endEnlargement();
    if (m_window.isVisible()) // A tab that is behind another has missed what the user has arranged since.
        remember();
    m_current = layout;
    m_choices->actions().at(static_cast<int>(layout))->setChecked(true);
    apply();
}

void Layouts::remember() {
    m_known = m_saved.docks(m_current) = m_beforeEnlargement.isEmpty() ? m_window.saveState() : m_beforeEnlargement;
}

void Layouts::recall() {
    if (m_known != m_saved.docks(m_current)) {
        endEnlargement();
        apply();
    }
}

QList<QDockWidget*> Layouts::allDocks() const {
    return m_window.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly);
}

bool Layouts::isOwn(const QDockWidget* dock) const {
    return dock == m_docks.launch || dock == m_docks.results || dock == m_docks.messages || dock == m_docks.warp ||
           dock == m_docks.versions;
}

void Layouts::apply() {
    // Whatever shares the launch panel's place goes where that goes.
    QList<QDockWidget*> companions = std::exchange(m_behindLaunch, {});
    for (QDockWidget* dock : companions)
        dock->show();
    for (QDockWidget* dock : m_window.tabifiedDockWidgets(m_docks.launch)) {
        if (!dock->isHidden() && !isOwn(dock) && !companions.contains(dock))
            companions += dock;
    }
    std::vector<std::pair<QDockWidget*, bool>> others;
    for (QDockWidget* dock : allDocks()) {
        if (!isOwn(dock))
            others.emplace_back(dock, dock->isHidden() && dock->testAttribute(Qt::WA_WState_ExplicitShowHide));
    }
    // Qt shows the new layout's panes before it hides the old one's, and would widen the window to hold this one too.
    m_docks.versions->hide();
    // A saved state may lack a dock, which then needs its usual place.
    const bool isFirst = !std::exchange(m_known, m_saved.docks(m_current));
    if (isFirst)
        m_arrangeForWriting();
    if (!m_window.restoreState(*m_known))
        arrangeAnew();
    m_window.setCorner(Qt::TopRightCorner, Qt::RightDockWidgetArea); // A saved layout brings its own corners.
    if (m_current == Layout::Debug)
        m_docks.warp->show();
    for (const auto& [dock, wasClosed] : others)
        dock->setHidden(wasClosed);
    for (QDockWidget* dock : companions) {
        m_window.tabifyDockWidget(m_docks.launch, dock);
        if (m_current == Layout::Debug && m_docks.launch->isHidden()) {
            dock->hide();
            m_behindLaunch += dock;
        } else {
            dock->raise();
        }
    }
}

void Layouts::arrangeAnew() {
    m_docks.warp->hide();
    m_window.addDockWidget(Qt::RightDockWidgetArea, m_docks.warp);
    m_docks.versions->hide();
    m_arrangeForWriting();
    if (m_current == Layout::Debug) {
        // A row for each of 32 lanes takes the window's whole height.
        m_docks.launch->hide();
        m_docks.warp->show();
        const int rest = m_window.width() * 62 / 100;
        m_window.resizeDocks({m_docks.warp}, {m_window.width() - rest}, Qt::Horizontal);
        m_window.resizeDocks({m_docks.results, m_docks.messages}, {rest * 6 / 10, rest * 4 / 10}, Qt::Horizontal);
        m_window.resizeDocks({m_docks.results}, {m_window.height() * 32 / 100}, Qt::Vertical);
    } else if (m_current == Layout::Tune) {
        // The editor has the whole height, for the profile's gutter.
        m_docks.results->hide();
        m_window.setCorner(Qt::BottomRightCorner, Qt::BottomDockWidgetArea); // The table of versions is wide.
        m_window.addDockWidget(Qt::RightDockWidgetArea, m_docks.messages);
        m_window.addDockWidget(Qt::RightDockWidgetArea, m_docks.launch);
        m_window.resizeDocks({m_docks.messages}, {m_window.width() * 36 / 100}, Qt::Horizontal);
        m_window.resizeDocks({m_docks.messages, m_docks.launch}, {560, 440}, Qt::Vertical);
    }
}

bool Layouts::hasEnlargedDock() const { return m_window.centralWidget()->isHidden(); }

void Layouts::enlargeFocusedPane() {
    QWidget* focused = m_window.focusWidget();
    m_beforeEnlargement = m_window.saveState();
    for (QDockWidget* dock : allDocks()) {
        if (dock->isVisible() && dock->isAncestorOf(focused)) {
            m_window.centralWidget()->hide();
        } else {
            m_coversOtherDocks |= dock->isVisible() && !isOwn(dock);
            dock->hide();
            dock->installEventFilter(this);
        }
    }
}

void Layouts::endEnlargement() {
    if (m_beforeEnlargement.isEmpty())
        return;
    for (QDockWidget* dock : allDocks())
        dock->removeEventFilter(this);
    m_window.centralWidget()->show();
    m_window.restoreState(std::exchange(m_beforeEnlargement, {}));
    m_coversOtherDocks = false;
    m_enlarge->setChecked(false);
}

/// Whatever brings up a pane that is covered ends the enlargement.
bool Layouts::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::ShowToParent) {
        QTimer::singleShot(0, this, [this, dock = static_cast<QWidget*>(watched), layout = m_current] {
            endEnlargement();
            if (layout == m_current)
                dock->show();
        });
    }
    return false;
}

} // namespace kp::gui
