#include "window/main_window.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "assembly/assembly_pane.h"
#include "debugger/cause_commands.h"
#include "debugger/debugger.h"
#include "editor/editor_pane.h"
#include "engine/workbench.h"
#include "launch/launch_panel.h"
#include "loop/loop_bar.h"
#include "profile/profile_pane.h"
#include "results/comparison_pane.h"
#include "results/finding_cell.h"
#include "results/messages_pane.h"
#include "results/results_pane.h"
#include "sweep/tuning_commands.h"
#include "window/dock.h"
#include "window/file_commands.h"
#include "window/nvrtc_offer.h"
#include "window/run_controls.h"
#include "window/share_commands.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>
#include <QUndoStack>

namespace kp::gui {
namespace {

constexpr const char* themeKey = "window/theme";
constexpr const char* geometryKey = "window/geometry";
constexpr const char* docksKey = "window/docks";
constexpr const char* sectionsKey = "window/openSections";
constexpr const char* zoomKey = "window/zoom";

Theme savedTheme() { return static_cast<Theme>(std::clamp(QSettings().value(themeKey).toInt(), 0, 2)); }

QString droppedFile(const QMimeData& data) { return data.urls().size() == 1 ? data.urls().front().toLocalFile() : ""; }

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

/// One above the other. The first takes the spare height, unless it is a bar.
QWidget* stacked(QWidget* upper, QWidget* lower, bool upperIsBar = false) {
    auto* both = new QWidget;
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(upper, upperIsBar ? 0 : 1);
    column->addWidget(lower, upperIsBar ? 1 : 0);
    return both;
}

/// A name in the launch panel takes effect only when its field is left.
void commitFocusedField() {
    if (QWidget* focused = QApplication::focusWidget()) {
        focused->clearFocus();
        focused->setFocus();
    }
}

void bringUp(QDockWidget& dock) {
    dock.show();
    dock.raise();
}

} // namespace

void restoreTheme() { applyTheme(savedTheme()); }

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench), m_files(new FileCommands(bench.document, this)), m_editor(new EditorPane(bench)),
      m_panel(new LaunchPanel(bench)), m_results(new ResultsPane(bench)), m_loopBar(new LoopBar(bench)),
      m_messages(new MessagesPane(bench)),
      m_comparison(new ComparisonPane([this](const std::string& buffer, std::int64_t index) {
          bringUp(*m_resultsDock);
          m_results->reveal(buffer, index);
      })),
      m_panelDock(makeDock(*this, "Launch", m_panel)),
      m_resultsDock(makeDock(*this, "Results", stacked(m_results, m_loopBar), m_results->controls())),
      m_messagesDock(makeDock(*this, "Messages", m_messages, m_messages->tabs())),
      m_comparisonDock(makeDock(*this, "Comparison", m_comparison, m_comparison->verdict())) {
    setWindowIcon(themedIcon("kernelpad"));
    setAcceptDrops(true);
    QWidget* code = besideEachOther(m_editor, new AssemblyPane(bench, m_editor->source()));
    setCentralWidget(stacked(new NvrtcOffer(bench), stacked(m_files->notices(), code, true), true));
    makeMenus();
    restoreLayout();
    showComparison();

    connect(&bench.document, &Document::changed, this, &MainWindow::showTitle);
    connect(&bench.document, &Document::saved, this, &MainWindow::showTitle);
    connect(&bench.document, &Document::fileStateChanged, this, &MainWindow::showTitle);
    connect(qGuiApp, &QGuiApplication::commitDataRequest, this, &MainWindow::prepareForEnd);
    connect(m_messages, &MessagesPane::activated, this, &MainWindow::reveal);
    connect(&bench.runner, &Runner::refused, this, [this] {
        bringUp(*m_messagesDock);
        m_messages->showProblems();
    });
    connect(&bench.runner, &Runner::outcomeChanged, this, [this] {
        const EndedRun* outcome = m_bench.runner.outcome();
        if (outcome)
            bringUp(*m_resultsDock);
        if (outcome && !(outcome->report.findings.empty() && outcome->report.output.empty()))
            bringUp(*m_messagesDock);
        showComparison();
    });
}

void MainWindow::arrangeDocks() {
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setCorner(Qt::TopRightCorner, Qt::RightDockWidgetArea);
    addDockWidget(Qt::TopDockWidgetArea, m_comparisonDock);
    addDockWidget(Qt::RightDockWidgetArea, m_panelDock);
    addDockWidget(Qt::BottomDockWidgetArea, m_resultsDock);
    addDockWidget(Qt::BottomDockWidgetArea, m_messagesDock);
    for (QDockWidget* dock : {m_panelDock, m_resultsDock, m_messagesDock})
        dock->show();
    const int panelWidth = 69 * fontMetrics().averageCharWidth();
    const int rest = width() - panelWidth;
    resizeDocks({m_panelDock}, {panelWidth}, Qt::Horizontal);
    resizeDocks({m_resultsDock, m_messagesDock}, {rest * 11 / 20, rest * 9 / 20}, Qt::Horizontal);
    resizeDocks({m_resultsDock}, {height() * 50 / 100}, Qt::Vertical);
}

void MainWindow::makeMenus() {
    QToolBar* toolBar = addToolBar("Tool bar");
    toolBar->setObjectName("toolBar");
    toolBar->setMovable(false);
    toolBar->setIconSize({16, 16});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar->toggleViewAction()->setVisible(false);

    QMenu* file = menuBar()->addMenu("&File");
    m_files->fillFileMenu(*file);
    addShareCommands(*file, m_bench, this);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
    addMenuButton(*toolBar, "new", m_files->newMenu());
    toolBar->addActions({m_files->openAction(), m_files->saveAction()});
    addMenuButton(*toolBar, "samples", m_files->samplesMenu());
    toolBar->addSeparator();

    fillEditMenu(*menuBar()->addMenu("&Edit"), *toolBar);
    fillViewMenu(*menuBar()->addMenu("&View"));
    toolBar->addSeparator();
    const auto* profile = new ProfilePane(m_bench, m_editor->source(), *m_messages);
    QMenu* run = menuBar()->addMenu("&Run");
    new RunControls(m_bench, m_loopBar->loopActions() << profile->action(), *run, *toolBar, *statusBar());
    addTuningCommands(*run, m_bench, *m_messages);
    m_debugger = new Debugger(m_bench, *this, m_editor->source(), {m_panelDock, m_resultsDock, m_messagesDock});
    new CauseCommands(m_bench, *m_results, *m_messages, *m_debugger->menu());
    menuBar()->addMenu(m_debugger->menu());
    menuBar()->addMenu(m_files->samplesMenu());
    menuBar()->addMenu("&Help")->addAction("&About Kernelpad", this, [this] {
        QMessageBox::about(this, "About Kernelpad",
                           "Kernelpad " + QCoreApplication::applicationVersion() +
                               "\nA playground for CUDA kernels, with or without a GPU."
                               "\n\nFree software under the GNU GPL, version 3 or later.");
    });
}

void MainWindow::fillEditMenu(QMenu& menu, QToolBar& toolBar) {
    QAction* undo = m_bench.document.history().createUndoAction(this, "&Undo");
    undo->setIcon(themedIcon("undo"));
    undo->setIconText("Undo");
    undo->setShortcuts(QKeySequence::Undo);
    QAction* redo = m_bench.document.history().createRedoAction(this, "&Redo");
    redo->setIcon(themedIcon("redo"));
    redo->setIconText("Redo");
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu.addActions({undo, redo});
    toolBar.addActions({undo, redo});
    menu.addSeparator();
    menu.addAction("Paste from a f&orum", QKeySequence("Ctrl+Shift+V"), this, &MainWindow::pastePost);
    m_editor->addEditActions(menu);
}

void MainWindow::pastePost() {
    const QString text = QGuiApplication::clipboard()->text().replace("\r\n", "\n").replace('\r', '\n');
    const std::string post = text.toStdString();
    if (text.trimmed().isEmpty() || post.size() > maxPlaygroundBytes) {
        showError(this, text.trimmed().isEmpty() ? "The clipboard holds no text. Copy a post first."
                                                 : "The clipboard holds too much text to be a post.");
    } else if (m_files->mayDiscard()) {
        m_bench.document.load("");
        m_bench.document.editSource(post);
        m_bench.paster.readSource();
    }
}

void MainWindow::fillViewMenu(QMenu& menu) {
    menu.addAction("Go to the &source", QKeySequence("Ctrl+1"), this, [this] { m_editor->focusSource(); });
    menu.addAction("Go to the &launch", QKeySequence("Ctrl+2"), this, [this] {
        bringUp(*m_panelDock);
        m_panel->reveal("launch");
    });
    menu.addAction("Go to the next &problem", QKeySequence("F8"), m_messages, &MessagesPane::activateNext);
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
        action->setChecked(theme == savedTheme());
        group->addAction(action);
    }
    menu.addSeparator();
    for (const QDockWidget* dock : {m_panelDock, m_resultsDock, m_messagesDock, m_comparisonDock})
        menu.addAction(dock->toggleViewAction());
    menu.addAction(findChild<QAction*>("assembly"));
    menu.addAction("&Reset the layout", this, [this] { arrangeDocks(); });
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    if (!restoreGeometry(settings.value(geometryKey).toByteArray()))
        resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(4, 32)));
    arrangeDocks();
    restoreState(settings.value(docksKey).toByteArray());
    setCorner(Qt::TopRightCorner, Qt::RightDockWidgetArea); // A saved layout brings its own corners.
    if (settings.contains(sectionsKey))
        m_panel->setOpenSections(settings.value(sectionsKey).toStringList());
    m_editor->setZoom(settings.value(zoomKey).toInt());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    commitFocusedField();
    event->setAccepted(m_files->mayClose());
    saveLayout();
}

void MainWindow::prepareForEnd() {
    commitFocusedField();
    m_files->keepUnsavedEdits();
    saveLayout();
}

void MainWindow::saveLayout() {
    m_debugger->giveRoomBack();
    QSettings settings;
    settings.setValue(geometryKey, saveGeometry());
    settings.setValue(docksKey, saveState());
    settings.setValue(sectionsKey, m_panel->openSections());
    settings.setValue(zoomKey, m_editor->zoom());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, so that the program that the file came from does not wait on a question about saving.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event->mimeData())] { m_files->open(path); });
    event->acceptProposedAction();
}

void MainWindow::showTitle() {
    setWindowTitle(m_bench.document.displayName().remove("[*]") + "[*] – Kernelpad");
    setWindowModified(m_bench.document.isModified());
}

void MainWindow::showComparison() {
    const EndedRun* outcome = m_bench.runner.outcome();
    m_comparisonDock->setVisible(outcome && outcome->comparison);
    m_comparisonDock->toggleViewAction()->setEnabled(outcome && outcome->comparison);
    if (!outcome || !outcome->comparison)
        return;
    m_comparison->display(*outcome->comparison);
    const int wanted = m_comparisonDock->titleBarWidget()->sizeHint().height() + m_comparison->fullHeight() + 2;
    resizeDocks({m_comparisonDock}, {std::min(wanted, height() / 3)}, Qt::Vertical);
}

void MainWindow::reveal(const Problem& problem) {
    const Finding& finding = problem.finding;
    const EndedRun* outcome = m_bench.runner.outcome();
    if (const auto cell = outcome ? nearestCellOf(finding, outcome->report.buffers) : std::nullopt) {
        bringUp(*m_resultsDock);
        m_results->reveal(finding.buffer, *cell);
    }
    if (problem.place == Problem::Place::Field) {
        bringUp(*m_panelDock);
        if (m_panel->reveal(finding.field))
            return;
    }
    if (problem.place != Problem::Place::Nowhere)
        m_editor->reveal(problem);
}

} // namespace kp::gui
