#include "debugger/cause_commands.h"

#include "appearance/widgets.h"
#include "debugger/history_pane.h"
#include "engine/tab.h"
#include "results/buffer_panel.h"
#include "results/messages_pane.h"
#include "results/results_pane.h"
#include "run/devices.h"

#include <QMenu>

namespace kp::gui {
namespace {

/// A map of writers is called "u: block".
std::string bufferBehind(const std::string& shown) { return shown.substr(0, shown.find(": ")); }

} // namespace

CauseCommands::CauseCommands(Tab& tab, ResultsPane& results, MessagesPane& messages, QMenu& debugMenu)
    : QObject(&debugMenu), m_tab(tab), m_results(results), m_messages(messages), m_history(new HistoryPane) {
    messages.addPage("History", m_history);
    results.extendPanels([this](BufferPanel& panel) { extendMenus(panel); });
    debugMenu.addSeparator();
    QAction* debug = debugMenu.addAction("&Debug this", QKeySequence("Ctrl+F8"), this, &CauseCommands::debugFinding);
    debug->setObjectName("debugThis");
    debug->setToolTip("Stop the stepper just before the selected problem (Ctrl+F8)");
    messages.addProblemAction(debug);
    const auto offer = [this, debug] { debug->setEnabled(findingToDebug() != nullptr); };
    connect(&messages, &MessagesPane::selectionChanged, this, offer);
    offer();

    connect(&tab.runner, &Runner::outcomeChanged, this, &CauseCommands::showTrace);
    connect(&tab.document, &Document::changed, this, [this] {
        if (m_tracedText != m_tab.document.source() + m_tab.document.setupText())
            m_messages.hidePage(m_history);
    });
    connect(&tab.liveCheck, &LiveCheck::otherFilesChanged, this, [this] { m_messages.hidePage(m_history); });
    connect(m_history, &HistoryPane::writeChosen, this,
            [this](const Deed& deed) { m_tab.runner.command({.kind = StepCommand::Kind::ToDeed, .deed = deed}); });
    connect(m_history, &HistoryPane::readChosen, this,
            [this](const CellRead& read) { m_results.reveal(read.buffer, read.index, true); });
}

void CauseCommands::extendMenus(BufferPanel& panel) {
    const ViewState& state = panel.state();
    QMenu& menu = panel.cellMenu();
    menu.setToolTipsVisible(true);
    menu.addSeparator();
    QAction* who = menu.addAction("&Who wrote this?", QKeySequence("Ctrl+I"), this, [this, &state] {
        if (!state.selection.isEmpty() && whyNotTraceable().isEmpty())
            trace(bufferBehind(state.layout.name), state.selection.cursor);
    });
    who->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    panel.addAction(who);
    QMenu* maps = menu.addMenu("Colour &by");
    for (const auto& [text, map] : {std::pair{"The &block that wrote it", "block"},
                                    {"The &warp that wrote it", "warp"},
                                    {"The &thread that wrote it", "thread"},
                                    {"The number of &reads", "reads"}}) {
        maps->addAction(text, this, [this, &state, chosen = map] {
            trace(bufferBehind(state.layout.name), std::max<std::int64_t>(state.selection.cursor, 0), chosen);
        });
    }
    connect(&menu, &QMenu::aboutToShow, this, [this, who, maps] {
        const QString why = whyNotTraceable();
        for (QAction* action : {who, maps->menuAction()}) {
            action->setEnabled(why.isEmpty());
            action->setToolTip(why.isEmpty() ? "Runs again on the simulator, up to here" : why);
        }
    });
    connect(&menu, &QMenu::aboutToHide, who, [who] { who->setEnabled(true); });
}

QString CauseCommands::whyNotTraceable() const {
    const EndedRun* outcome = m_tab.runner.outcome();
    if (!outcome || m_tab.runner.isOutdated())
        return "The playground has been edited; run it again first";
    if (m_tab.runner.stepperStop())
        return "Let the stepper's run end first";
    return outcome->isUntouched() ? "" : "A value or a buffer was changed during this run; run it again first";
}

void CauseCommands::trace(const std::string& buffer, std::int64_t cell, const std::string& map) {
    const Report& report = m_tab.runner.outcome()->report;
    TraceRequest request{
        .buffer = buffer, .cell = map.empty() ? std::to_string(cell) : "", .iterations = m_tab.runner.shownFrame()};
    if (!request.iterations && (report.paused || report.stopped))
        request.iterations = report.loop.iterations;
    m_tab.runner.startSpecial(
        [this, request, shown = map.empty() ? buffer : buffer + ": " + map, cell](RunRequest& run) {
            moveToSimulator(run);
            run.purpose = request;
            m_bufferToShow = shown;
            m_cellToShow = cell;
        });
}

void CauseCommands::showTrace() {
    const EndedRun* outcome = m_tab.runner.outcome();
    if (!outcome || m_bufferToShow.empty())
        return;
    m_results.reveal(std::exchange(m_bufferToShow, {}), m_cellToShow, true);
    if (outcome->report.history()) {
        m_tracedText = outcome->source + outcome->setupText;
        m_history->display(*outcome->report.history(), outcome->files);
        m_messages.showPage(m_history);
    }
}

const Finding* CauseCommands::findingToDebug() const {
    const Problem* problem = m_messages.selectedProblem();
    const Finding* finding = problem && !problem->isOutdated ? &problem->finding : nullptr;
    const bool isOfThread = finding && finding->launch && finding->block && finding->thread && finding->line > 0;
    const bool isOfCell = finding && finding->index &&
                          (finding->kind == FindingKind::Mismatch || finding->kind == FindingKind::UnwrittenOutput);
    return isOfThread || (isOfCell && whyNotTraceable().isEmpty()) ? finding : nullptr;
}

void CauseCommands::debugFinding() {
    if (!findingToDebug())
        return;
    const Finding finding = *findingToDebug();
    if (!finding.thread) {
        trace(finding.buffer, *finding.index);
        return;
    }
    // The checks of memory do not run under the stepper, so their findings are found again by the cell.
    const bool isOfMemory =
        finding.index && (finding.kind == FindingKind::Race || finding.kind == FindingKind::UninitializedRead);
    const std::vector<SourceFile>& files = m_tab.liveCheck.files();
    const SourceFile* file = findNamed(files, finding.file);
    const int line = lineInFileNumber(file ? static_cast<int>(file - files.data()) : 0, finding.line);
    m_tab.runner.command({.kind = StepCommand::Kind::ToDeed,
                          .deed = {.kind = isOfMemory                             ? Deed::Kind::Touches
                                           : finding.kind == FindingKind::Timeout ? Deed::Kind::ReachesLine
                                                                                  : Deed::Kind::Errs,
                                   .launch = {*finding.launch, finding.iteration},
                                   .block = *finding.block,
                                   .thread = *finding.thread,
                                   .line = line,
                                   .index = finding.index.value_or(0)}});
}

} // namespace kp::gui
