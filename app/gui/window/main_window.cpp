#include "window/main_window.h"

#include "appearance/theme.h"
#include "assembly/assembly_pane.h"
#include "debugger/debugger.h"
#include "editor/editor_pane.h"
#include "engine/tab.h"
#include "launch/launch_panel.h"
#include "loop/loop_bar.h"
#include "plan/finding_cell.h"
#include "results/comparison_pane.h"
#include "results/messages_pane.h"
#include "results/results_pane.h"
#include "window/compiler_offer.h"
#include "window/dock.h"
#include "window/file_commands.h"
#include "window/keyboard.h"
#include "window/saved_layout.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTabBar>

namespace kp::gui {
namespace {

constexpr const char* sectionsKey = "window/openSections";
constexpr const char* zoomKey = "window/zoom";

QString droppedFile(const QMimeData& data) { return data.urls().size() == 1 ? data.urls().front().toLocalFile() : ""; }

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

} // namespace

MainWindow::MainWindow(Tab& tab)
    : m_tab(tab), m_files(new FileCommands(tab.document, this)), m_editor(new EditorPane(tab)),
      m_panel(new LaunchPanel(tab)), m_results(new ResultsPane(tab)), m_loopBar(new LoopBar(tab)),
      m_messages(new MessagesPane(tab)),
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
    QWidget* code = besideEachOther(m_editor, new AssemblyPane(tab, m_editor->views()));
    setCentralWidget(stacked(new CompilerOffer(tab), stacked(m_files->notices(), code, true), true));
    makeMenus();
    restoreLayout();
    showComparison();

    connect(&tab.document, &Document::changed, this, &MainWindow::showTitle);
    connect(&tab.document, &Document::saved, this, &MainWindow::showTitle);
    connect(&tab.document, &Document::fileStateChanged, this, &MainWindow::showTitle);
    connect(qGuiApp, &QGuiApplication::commitDataRequest, this, &MainWindow::prepareForEnd);
    connect(&tab.document, &Document::changed, this, [this] { m_comparison->setOutdated(m_tab.runner.isOutdated()); });
    connect(m_messages, &MessagesPane::activated, this, &MainWindow::reveal);
    connect(&tab.runner, &Runner::refused, this, [this] {
        bringUp(*m_messagesDock);
        m_messages->showProblems();
    });
    connect(&tab.runner, &Runner::outcomeChanged, this, [this] {
        const EndedRun* outcome = m_tab.runner.outcome();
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

void MainWindow::restoreLayout() {
    const QSettings settings;
    m_savedLayout = new SavedLayout(*this);
    if (!m_savedLayout->restoreGeometry())
        resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(4, 32)));
    arrangeDocks();
    m_savedLayout->restoreDocks();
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
    m_savedLayout->save();
    QSettings settings;
    settings.setValue(sectionsKey, m_panel->openSections());
    settings.setValue(zoomKey, m_editor->zoom());
}

bool MainWindow::focusNextPrevChild(bool next) { return moveFocus(*this, next); }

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
    setWindowTitle(m_tab.document.displayName().remove("[*]") + "[*] – Kernelpad");
    setWindowModified(m_tab.document.isModified());
}

void MainWindow::showComparison() {
    const EndedRun* outcome = m_tab.runner.outcome();
    m_comparisonDock->setVisible(outcome && outcome->comparison);
    m_comparisonDock->toggleViewAction()->setEnabled(outcome && outcome->comparison);
    if (!outcome || !outcome->comparison)
        return;
    m_comparison->display(*outcome->comparison);
    m_comparison->setOutdated(m_tab.runner.isOutdated());
    const int wanted = m_comparisonDock->titleBarWidget()->sizeHint().height() + m_comparison->fullHeight() + 2;
    resizeDocks({m_comparisonDock}, {std::min(wanted, height() / 3)}, Qt::Vertical);
}

void MainWindow::reveal(const Problem& problem) {
    const Finding& finding = problem.finding;
    const EndedRun* outcome = m_tab.runner.outcome();
    if (const auto cell =
            outcome ? nearestCellOf(finding, outcome->report.buffers, outcome->setup, m_tab.liveCheck.program())
                    : std::nullopt) {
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
