// The half of MainWindow that makes its menus and tool bar.
#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "debugger/cause_commands.h"
#include "debugger/debugger.h"
#include "editor/editor_pane.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "exercise/exercise_commands.h"
#include "launch/launch_panel.h"
#include "loop/loop_bar.h"
#include "profile/profile_pane.h"
#include "results/messages_pane.h"
#include "results/streams_pane.h"
#include "sweep/tuning_commands.h"
#include "versions/estimate_pane.h"
#include "versions/versions_pane.h"
#include "window/dock.h"
#include "window/file_commands.h"
#include "window/help_commands.h"
#include "window/keyboard.h"
#include "window/layouts.h"
#include "window/main_window.h"
#include "window/run_controls.h"
#include "window/share_commands.h"
#include "window/workspace.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>
#include <QUndoGroup>

namespace kp::gui {
namespace {

constexpr const char* themeKey = "window/theme";

Theme savedTheme() { return static_cast<Theme>(std::clamp(QSettings().value(themeKey).toInt(), 0, 2)); }

void addMenuButton(QToolBar& toolBar, const QString& icon, QMenu* menu) {
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon));
    button->setText(menu->title().remove('&'));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setToolButtonStyle(toolBar.toolButtonStyle());
    button->setFocusPolicy(Qt::NoFocus);
    toolBar.addWidget(button);
    // Qt leaves a button hovered when its menu closes with the pointer elsewhere.
    QObject::connect(menu, &QMenu::aboutToHide, button, [button] { button->setAttribute(Qt::WA_UnderMouse, false); });
}

} // namespace

void restoreTheme() { applyTheme(savedTheme()); }

void MainWindow::makeMenus() {
    menuBar()->setNativeMenuBar(false); // The workspace's tabs share its row.
    QToolBar* toolBar = addToolBar("Tool bar");
    toolBar->setObjectName("toolBar");
    toolBar->setMovable(false);
    toolBar->setIconSize({16, 16});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar->toggleViewAction()->setVisible(false);

    QMenu* file = menuBar()->addMenu("&File");
    m_files->fillFileMenu(*file);
    addShareCommands(*file, m_tab, this);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), &m_workspace, &QWidget::close);
    addMenuButton(*toolBar, "new", m_files->newMenu());
    toolBar->addActions({m_files->openAction(), m_files->saveAction()});
    addMenuButton(*toolBar, "samples", m_files->samplesMenu());
    toolBar->addSeparator();

    fillEditMenu(*menuBar()->addMenu("&Edit"), *toolBar);
    QMenu* view = menuBar()->addMenu("&View");
    fillViewMenu(*view);
    toolBar->addSeparator();
    new StreamsPane(m_tab, m_editor->views(), *m_messages);
    auto* profile = new ProfilePane(m_tab, m_editor->views(), *m_messages);
    QMenu* run = menuBar()->addMenu("&Run");
    new RunControls(m_tab, m_loopBar->loopActions() << profile->action(), *run, *toolBar, *statusBar());
    addTuningCommands(*run, m_tab, *m_messages);
    (new EstimatePane(m_tab, m_editor->views(), *m_messages))->addCommand(*run);
    auto* versions = new VersionsPane(m_tab, *profile, [this] { showVersions(); });
    versions->addCommands(*run);
    m_versionsDock = makeDock(*this, "Versions", versions, versions->controls());
    m_versionsDock->hide();
    view->addAction("&Versions", this, &MainWindow::showVersions);
    m_debugger = new Debugger(m_tab, *this, m_editor->views());
    m_layouts = new Layouts(*this, m_workspace.savedLayout(),
                            {m_panelDock, m_resultsDock, m_messagesDock, m_debugger->dock(), m_versionsDock},
                            [this] { arrangeDocks(); });
    view->addSeparator();
    m_layouts->addActions(*view, *toolBar);
    new CauseCommands(m_tab, *m_results, *m_messages, *m_debugger->menu());
    menuBar()->addMenu(m_debugger->menu());
    const auto* exercises = new ExerciseCommands(
        m_tab, {*this, *m_panelDock, *m_messages, [this](const QString& path) { m_files->open(path); }});
    m_files->samplesMenu()->addMenu(exercises->courseMenu());
    menuBar()->addMenu(exercises->menu());
    menuBar()->addMenu(m_files->samplesMenu());
    QMenu* help = menuBar()->addMenu("&Help");
    addHelpCommands(*help, m_workspace, *m_editor, *m_messages);
    help->addAction("&About Kernelpad", this, [this] {
        QMessageBox::about(this, "About Kernelpad",
                           "Kernelpad " + QCoreApplication::applicationVersion() +
                               "\nA playground for CUDA kernels, with or without a GPU."
                               "\n\nFree software under the GNU GPL, version 3 or later.");
    });
}

void MainWindow::fillEditMenu(QMenu& menu, QToolBar& toolBar) {
    QAction* undo = m_editor->views().histories().createUndoAction(this, "&Undo");
    undo->setIcon(themedIcon("undo"));
    undo->setIconText("Undo");
    undo->setShortcuts(QKeySequence::Undo);
    QAction* redo = m_editor->views().histories().createRedoAction(this, "&Redo");
    redo->setIcon(themedIcon("redo"));
    redo->setIconText("Redo");
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu.addActions({undo, redo});
    toolBar.addActions({undo, redo});
    menu.addSeparator();
    QAction* post = menu.addAction(themedIcon("paste"), "Paste a p&ost", QKeySequence("Ctrl+Shift+V"), this,
                                   &MainWindow::pastePost);
    post->setToolTip("Make a playground of the forum post or code on the clipboard (Ctrl+Shift+V)");
    toolBar.insertAction(m_files->saveAction(), post);
    m_editor->addEditActions(menu);
    menu.addSeparator();
    menu.addAction(m_messages->fixAction());
}

void MainWindow::pastePost() {
    const QString text = QGuiApplication::clipboard()->text().replace("\r\n", "\n").replace('\r', '\n');
    const std::string post = text.toStdString();
    if (text.trimmed().isEmpty() || post.size() > maxPlaygroundBytes) {
        showError(this, text.trimmed().isEmpty() ? "The clipboard holds no text. Copy a post first."
                                                 : "The clipboard holds too much text to be a post.");
    } else {
        Tab& tab = m_workspace.vacantTab();
        tab.document.load("");
        tab.document.editSource(post);
        tab.paster.readSource();
    }
}

void MainWindow::fillGoToMenu(QMenu& menu) {
    menu.addAction("&Source", QKeySequence("Ctrl+1"), this, [this] {
        m_layouts->endEnlargement();
        m_editor->focusSource();
    });
    menu.addAction("&Launch", QKeySequence("Ctrl+2"), this, [this] {
        bringUp(*m_panelDock);
        if (!m_panel->reveal(m_tab.document.setup().program ? "arguments" : "launch") ||
            !m_panel->isAncestorOf(focusWidget()))
            enter(*m_panel);
    });
    menu.addAction("&Results", QKeySequence("Ctrl+3"), this, [this] {
        bringUp(*m_resultsDock);
        enter(*m_resultsDock->widget());
    });
    menu.addAction("&Problems", QKeySequence("Ctrl+4"), this, [this] {
        bringUp(*m_messagesDock);
        m_messages->showProblems();
        enter(*m_messages);
    });
    menu.addAction("Next pr&oblem", QKeySequence("F8"), m_messages, &MessagesPane::activateNext);
    menu.addSeparator();
    addKeyboardCommands(menu, *this);
    menu.addAction("Next play&ground", QKeySequence("Alt+PgDown"), this, [this] { m_workspace.turnTab(1); });
    menu.addAction("Previous pla&yground", QKeySequence("Alt+PgUp"), this, [this] { m_workspace.turnTab(-1); });
}

void MainWindow::fillViewMenu(QMenu& menu) {
    fillGoToMenu(*menu.addMenu("&Go to"));
    menu.addSeparator();
    m_editor->addZoomActions(menu);
    menu.addSeparator();
    QMenu* themes = menu.addMenu("&Theme");
    auto* group = new QActionGroup(themes);
    for (const auto& [text, theme] :
         {std::pair{"&System", Theme::System}, {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        QAction* action = themes->addAction(text, this, [chosen = theme] {
            QSettings().setValue(themeKey, static_cast<int>(chosen));
            applyTheme(chosen);
        });
        action->setCheckable(true);
        group->addAction(action);
        // It may have been chosen in another tab's menu.
        connect(themes, &QMenu::aboutToShow, action,
                [action, own = theme] { action->setChecked(own == savedTheme()); });
    }
    menu.addSeparator();
    for (const QDockWidget* dock : {m_panelDock, m_resultsDock, m_messagesDock, m_comparisonDock})
        menu.addAction(dock->toggleViewAction());
    menu.addAction(findChild<QAction*>("assembly"));
}

} // namespace kp::gui
