#include "window/main_window.h"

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
#include "window/layouts.h"
#include "window/workspace.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QTabBar>

namespace kp::gui {
namespace {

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

} // namespace

MainWindow::MainWindow(Tab& tab, Workspace& workspace)
    : QMainWindow(&workspace), m_tab(tab), m_workspace(workspace), m_files(new FileCommands(tab, workspace, this)),
      m_editor(new EditorPane(tab)), m_panel(new LaunchPanel(tab)), m_results(new ResultsPane(tab)),
      m_loopBar(new LoopBar(tab)), m_messages(new MessagesPane(tab)),
      m_comparison(new ComparisonPane([this](const std::string& buffer, std::int64_t index) {
          bringUp(*m_resultsDock);
          m_results->reveal(buffer, index);
      })) {
    setWindowFlags(Qt::Widget);
}

void MainWindow::assemble() {
    if (centralWidget())
        return;
    m_panelDock = makeDock(*this, "Launch", m_panel);
    m_resultsDock = makeDock(*this, "Results", stacked(m_results, m_loopBar), m_results->controls());
    m_messagesDock = makeDock(*this, "Messages", m_messages, m_messages->tabs());
    m_comparisonDock = makeDock(*this, "Comparison", m_comparison, m_comparison->verdict());
    auto* offer = new CompilerOffer(m_tab);
    const auto offerTool = [offer](const Trouble& trouble) { offer->offerTool(trouble); };
    QWidget* code = besideEachOther(m_editor, new AssemblyPane(m_tab, m_editor->views(), offerTool));
    setCentralWidget(stacked(offer, stacked(m_files->notices(), code, true), true));
    makeMenus();
    showComparison();

    connect(&m_tab.document, &Document::changed, this,
            [this] { m_comparison->setOutdated(m_tab.runner.isOutdated()); });
    connect(m_messages, &MessagesPane::activated, this, &MainWindow::reveal);
    connect(&m_tab.runner, &Runner::refused, this, [this] {
        bringUp(*m_messagesDock);
        m_messages->showProblems();
    });
    connect(&m_tab.runner, &Runner::outcomeChanged, this, [this] {
        const EndedRun* outcome = m_tab.runner.outcome();
        m_layouts->follow(m_tab.runner);
        // Only an error is worth taking the user away from a pane that they have enlarged.
        const bool isNews = outcome && (!m_layouts->hasEnlargedDock() || hasErrors(outcome->report.findings));
        if (isNews && m_layouts->current() != Layout::Tune)
            bringUp(*m_resultsDock);
        if (isNews && !(outcome->report.findings.empty() && outcome->report.output.empty()))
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
    addDockWidget(Qt::BottomDockWidgetArea, m_versionsDock);
    for (QDockWidget* dock : {m_panelDock, m_resultsDock, m_messagesDock})
        dock->show();
    const int panelWidth = 69 * fontMetrics().averageCharWidth();
    const int rest = width() - panelWidth;
    resizeDocks({m_panelDock}, {panelWidth}, Qt::Horizontal);
    resizeDocks({m_resultsDock, m_messagesDock}, {rest * 11 / 20, rest * 9 / 20}, Qt::Horizontal);
    resizeDocks({m_resultsDock}, {height() * 44 / 100}, Qt::Vertical);
}

void MainWindow::showVersions() {
    m_layouts->choose(Layout::Tune);
    const bool wasHidden = m_versionsDock->isHidden();
    bringUp(*m_versionsDock);
    if (wasHidden)
        resizeDocks({m_versionsDock}, {height() * 30 / 100}, Qt::Vertical);
}

void MainWindow::comeToFront() {
    const SavedLayout& saved = m_workspace.savedLayout();
    m_layouts->recall();
    if (saved.openSections)
        m_panel->setOpenSections(*saved.openSections);
    m_editor->setZoom(saved.zoom);
    m_tab.liveCheck.setInFront(true);
    m_tab.idleRelease.setInFront(true);
}

void MainWindow::goBehind() {
    rememberArrangement();
    m_tab.liveCheck.setInFront(false);
    m_tab.idleRelease.setInFront(false);
}

void MainWindow::fillPanelLater() { m_panel->fillLater(); }

void MainWindow::rememberArrangement() {
    SavedLayout& saved = m_workspace.savedLayout();
    m_layouts->remember();
    saved.openSections = m_panel->openSections();
    saved.zoom = m_editor->zoom();
}

bool MainWindow::focusNextPrevChild(bool next) { return moveFocus(*this, next); }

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
    m_layouts->endEnlargement();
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
