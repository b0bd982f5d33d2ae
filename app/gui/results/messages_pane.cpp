#include "results/messages_pane.h"

#include "appearance/message_list.h"
#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/run_verdict.h"
#include "engine/tab.h"
#include "engine/watchdog_forecast.h"
#include "loop/convergence_pane.h"
#include "model/apply_fix.h"
#include "results/grid_map_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QToolButton>

namespace kp::gui {
namespace {

enum FixedPage { ProblemsTab, OutputTab, ConvergenceTab };

/// Laying out more would stall the window.
constexpr std::size_t mostOutputBytes = 256 << 10;

QString describeProblem(const Problem& problem) {
    const Finding& finding = problem.finding;
    QString text = problem.isOutdated ? "Last run · " : "";
    if (problem.place == Problem::Place::Source)
        text += placeOf(finding);
    else if (problem.place == Problem::Place::SetupText)
        text += QString("Set-up line %1: ").arg(finding.line);
    else if (problem.launchNumber > 0)
        text += QString("Launch %1: ").arg(problem.launchNumber);
    text += qt(finding.message);
    return finding.hint.empty() ? text : text + "\n→ " + qt(finding.hint);
}

bool plotsSomething(const LoopSpec& loop) { return !loop.watch.empty() || !loop.measure.empty(); }

std::optional<int> tabFor(const EndedRun& outcome) {
    const Report& report = outcome.report;
    const bool isPlotted = report.loop.mostIterations > 1 && plotsSomething(outcome.setup.loop);
    // The plot says for itself why a loop did not converge.
    if (std::ranges::any_of(report.findings, [&](const Finding& finding) {
            return !isPlotted || finding.kind != FindingKind::NotConverged;
        }))
        return ProblemsTab;
    if (isPlotted)
        return ConvergenceTab;
    return report.output.empty() ? std::nullopt : std::optional<int>(OutputTab);
}

/// Only a run of the playground as it is now can say that all is well.
QListWidgetItem* itemForNoProblems(const Tab& tab) {
    const std::optional<RunVerdict> verdict = tab.runner.isOutdated() ? std::nullopt : verdictOfLastRun(tab);
    auto* item = new QListWidgetItem("No problems so far. Most show only in a run.");
    item->setFlags(Qt::NoItemFlags);
    if (tab.runner.stepperStop()) {
        item->setText("A launch's problems appear when it is over.");
    } else if (verdict) {
        item->setText(qt(verdict->headline) + '.');
        if (verdict->kind == RunVerdict::Kind::Clean)
            item->setIcon(themedIcon("good", &Colours::good));
    }
    return item;
}

QIcon iconOf(const Problem& problem) {
    const bool isError = problem.finding.severity == Severity::Error;
    return themedIcon(qt(nameOf(problem.finding.severity)), problem.isOutdated ? &Colours::dim
                                                            : isError          ? &Colours::error
                                                                               : &Colours::warning);
}

} // namespace

MessagesPane::MessagesPane(Tab& tab)
    : m_tab(tab), m_tabs(new QTabBar(this)), m_list(makeMessageList()), m_gridMap(new GridMapView),
      m_output(new QPlainTextEdit), m_fix(new QAction(this)), m_forecast(new WatchdogForecast(tab, this)) {
    m_list->setObjectName("problems");
    m_list->setAccessibleName("Problems");
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->addAction("Copy", this, [this] {
        if (const QListWidgetItem* item = m_list->currentItem())
            QGuiApplication::clipboard()->setText(item->text());
    });
    m_output->setObjectName("output");
    m_output->setAccessibleName("Output");
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setReadOnly(true);
    m_output->setFont(codeFont());
    m_output->setPlaceholderText("What kernels print with printf appears here.");
    auto* problemsPage = new QWidget;
    auto* column = new QVBoxLayout(problemsPage);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_list, 1);
    column->addWidget(m_gridMap);
    addWidget(problemsPage);
    addWidget(m_output);
    m_tabs->addTab("Problems");
    m_tabs->addTab("Output");
    addWidget(new ConvergencePane(tab));
    m_tabs->addTab("Convergence");
    m_tabs->setTabVisible(ConvergenceTab, false);
    m_tabs->setUsesScrollButtons(false);
    connect(m_tabs, &QTabBar::currentChanged, this, &QStackedWidget::setCurrentIndex);

    m_fix->setObjectName("applyFix");
    m_fix->setShortcut(QKeySequence("Ctrl+."));
    m_fix->setToolTip("Make the change that the problem suggests (Ctrl+.)");
    addProblemAction(m_fix);
    connect(m_fix, &QAction::triggered, this, [this] {
        if (const Finding* finding = findingToFix())
            m_tab.document.applyFix(Finding(*finding));
    });
    showAffectedThreads();

    const auto activateItem = [this](const QListWidgetItem* item) { activate(m_list->row(item)); };
    connect(m_list, &QListWidget::itemClicked, this, activateItem);
    connect(m_list, &QListWidget::itemActivated, this, activateItem);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        // The row that the focus arrives at is current, but Qt does not select it.
        if (row >= 0 && m_list->hasFocus())
            m_list->item(row)->setSelected(true);
        showAffectedThreads();
    });
    connect(&tab.liveCheck, &LiveCheck::checked, this, &MessagesPane::listProblems);
    connect(m_forecast, &WatchdogForecast::changed, this, &MessagesPane::listProblems);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &MessagesPane::offerConvergence);
    connect(&tab.runner, &Runner::outcomeChanged, this, &MessagesPane::showOutcome);
}

void MessagesPane::showProblems() { m_tabs->setCurrentIndex(ProblemsTab); }

void MessagesPane::addPage(const QString& title, QWidget* page) {
    addWidget(page);
    m_tabs->setTabVisible(m_tabs->addTab(title), false);
}

void MessagesPane::offerPage(QWidget* page, const QString& title) {
    m_tabs->setTabVisible(indexOf(page), true);
    m_tabs->setTabText(indexOf(page), title); // Only this makes the bar ask for more room.
}

void MessagesPane::showPage(QWidget* page) {
    offerPage(page, m_tabs->tabText(indexOf(page)));
    m_tabs->setCurrentIndex(indexOf(page));
}

void MessagesPane::hidePage(QWidget* page) {
    if (currentWidget() == page)
        showProblems();
    m_tabs->setTabVisible(indexOf(page), false);
}

const Problem* MessagesPane::selectedProblem() const {
    const int row = std::max(0, m_list->currentRow());
    return row < std::ssize(m_problems) ? &m_problems[row] : nullptr;
}

const Finding* MessagesPane::findingToFix() const {
    const auto hasFix = [](const Problem& problem) { return problem.finding.fix && !problem.isOutdated; };
    if (selectedProblem() && hasFix(*selectedProblem()))
        return &selectedProblem()->finding;
    const auto first = std::ranges::find_if(m_problems, hasFix);
    return first == m_problems.end() ? nullptr : &first->finding;
}

void MessagesPane::addProblemAction(QAction* action) {
    m_list->addAction(action);
    QToolButton* button = linkButton({});
    button->setObjectName(action->objectName());
    button->setDefaultAction(action);
    button->setMinimumWidth(1);
    static_cast<QBoxLayout*>(widget(ProblemsTab)->layout())->insertWidget(1, button, 0, Qt::AlignRight);
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
}

void MessagesPane::activateNext() {
    if (m_problems.empty())
        return;
    showProblems();
    m_list->setCurrentRow((m_list->currentRow() + 1) % m_list->count());
    activate(m_list->currentRow());
}

void MessagesPane::activateFirst() {
    if (m_problems.empty())
        return;
    showProblems();
    m_list->setCurrentRow(0);
    Problem first = m_problems.front();
    if (first.place == Problem::Place::Field)
        first.place = Problem::Place::Nowhere;
    Q_EMIT activated(first);
}

void MessagesPane::activate(int row) {
    // A copy, because moving the focus can finish an edit and so change the list.
    if (row >= 0 && row < std::ssize(m_problems))
        Q_EMIT activated(Problem(m_problems[row]));
}

void MessagesPane::listProblems() {
    std::vector<Problem> problems = problemsOf(m_tab);
    for (const Finding& warning : m_forecast->warnings())
        problems.push_back({warning});
    const bool isSame =
        !m_problems.empty() && std::ranges::equal(problems, m_problems, {}, describeProblem, describeProblem);
    m_problems = std::move(problems);
    if (isSame) {
        showAffectedThreads();
        return;
    }
    m_list->clear();
    for (const Problem& problem : m_problems)
        m_list->addItem(new QListWidgetItem(iconOf(problem), describeProblem(problem)));
    if (m_problems.empty())
        m_list->addItem(itemForNoProblems(m_tab));
    m_tabs->setTabText(ProblemsTab, m_problems.empty() ? "Problems" : QString("Problems (%1)").arg(m_problems.size()));
    showAffectedThreads();
}

void MessagesPane::showAffectedThreads() {
    m_gridMap->showFinding(selectedProblem() ? &selectedProblem()->finding : nullptr);
    const Finding* fixable = findingToFix();
    m_fix->setText(fixable ? withoutMnemonics(qt("Fix: " + fixable->fix->label)) : "Fix the problem");
    m_fix->setEnabled(fixable != nullptr);
    Q_EMIT selectionChanged();
    fitGridMap();
}

/// The words of the selected problem matter more than its map.
void MessagesPane::fitGridMap() {
    int room = height() - m_list->sizeHintForRow(std::max(0, m_list->currentRow()));
    for (const QToolButton* button : widget(ProblemsTab)->findChildren<QToolButton*>())
        room -= button->isEnabled() ? button->sizeHint().height() : 0;
    m_gridMap->setRoom(room);
}

void MessagesPane::resizeEvent(QResizeEvent* event) {
    QStackedWidget::resizeEvent(event);
    fitGridMap();
}

void MessagesPane::offerConvergence() {
    // Curves are handed on from playground to playground, but mean nothing beside one that plots none.
    const bool hasCurves = plotsSomething(m_tab.document.setup().loop) && !m_tab.runner.plottedRuns().empty();
    const bool isOffered = m_tabs->currentIndex() == ConvergenceTab || hasCurves;
    if (isOffered == m_tabs->isTabVisible(ConvergenceTab))
        return;
    m_tabs->setTabVisible(ConvergenceTab, isOffered);
    m_tabs->setTabText(ConvergenceTab, "Convergence"); // Only this makes the bar ask for more room.
}

void MessagesPane::showOutcome() {
    listProblems();
    const EndedRun* outcome = m_tab.runner.outcome();
    const std::string_view printed = outcome ? std::string_view(outcome->report.output) : "";
    QString text = qt(printed.substr(0, mostOutputBytes));
    if (printed.size() > mostOutputBytes)
        text += "\n… The rest is left out here; kpad run prints it.";
    if (text != m_output->toPlainText())
        m_output->setPlainText(text);
    m_tabs->setTabText(OutputTab, printed.empty() ? "Output" : "Output •");
    offerConvergence();

    // A tab is brought up once in a run, so that the user can choose another while a loop goes on.
    if (const std::optional<int> wanted = outcome ? tabFor(*outcome) : std::nullopt;
        std::exchange(m_raisedTab, wanted) != wanted && wanted)
        m_tabs->setCurrentIndex(*wanted);
}

} // namespace kp::gui
