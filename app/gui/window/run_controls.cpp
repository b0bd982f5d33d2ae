#include "window/run_controls.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "explain/run_words.h"
#include "model/wording.h"
#include "results/run_summary.h"
#include "window/awkward_controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>
#include <QToolBar>

namespace kp::gui {
namespace {

constexpr int progressSteps = 1000;

/// The GPU in use, else the first; null where there is none.
const DeviceInfo* gpuToCompare(const DeviceChoice& devices) {
    if (devices.current().kind == DeviceKind::Gpu)
        return &devices.current();
    const auto first = std::ranges::find(devices.all().list().devices, DeviceKind::Gpu, &DeviceInfo::kind);
    return first == devices.all().list().devices.end() ? nullptr : &*first;
}

void askAboutPausedLoop(Runner& runner, std::int64_t iterations, QWidget* window) {
    QMessageBox box(QMessageBox::Question, "Kernelpad",
                    "Your changes cannot act on the paused loop. Starting anew drops its " +
                        qt(counted(iterations, "iteration")) + ".",
                    QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, window);
    box.button(QMessageBox::Yes)->setText("&Start anew");
    box.button(QMessageBox::No)->setText("&Go on without the changes");
    if (runner.canGoOnFromBuffers()) {
        box.setInformativeText("A new run can also go on from the present buffers.");
        box.addButton(QMessageBox::Apply)->setText("Go on &with the changes");
    }
    box.setDefaultButton(QMessageBox::Yes);
    const int answer = box.exec();
    if (answer == QMessageBox::Yes)
        runner.restart();
    else if (answer == QMessageBox::No)
        runner.goOnWithoutEdits();
    else if (answer == QMessageBox::Apply)
        runner.goOnFromBuffers();
}

} // namespace

RunControls::RunControls(Tab& tab, const QList<QAction*>& loopActions, QMenu& menu, QToolBar& toolBar,
                         QStatusBar& statusBar)
    : QObject(&toolBar), m_tab(tab), m_run(menu.addAction(themedIcon("run", &Colours::good), "&Run")),
      m_stop(menu.addAction(themedIcon("stop", &Colours::error), "&Stop")),
      m_compare(menu.addAction("Compare with &GPU")), m_status(plainLabel()), m_progress(new QProgressBar),
      m_compiler(plainLabel({}, "dim")) {
    m_run->setShortcuts({QKeySequence("F5"), QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});
    m_run->setToolTip("Run (F5)");
    m_stop->setShortcut(QKeySequence("Shift+F5"));
    m_stop->setToolTip("Stop (Shift+F5)");
    m_compare->setObjectName("compare");
    menu.insertActions(m_compare, loopActions);
    menu.insertSeparator(m_compare);
    menu.setToolTipsVisible(true);
    toolBar.addActions({m_run, m_stop});
    QAction* otherOrder = menu.addAction("Run in another &order", &tab.runner, &Runner::runInOtherOrder);
    otherOrder->setObjectName("otherOrder");
    otherOrder->setToolTip("Show the cells that a race changes when the last threads go first");
    connect(&tab.runner, &Runner::stateChanged, otherOrder,
            [&tab, otherOrder] { otherOrder->setEnabled(tab.runner.state() == Runner::State::Idle); });
    QAction* awkward = menu.addAction("Try &awkward sizes…");
    addOptions(menu, toolBar);

    m_status->setObjectName("status");
    m_status->setIndent(6);
    m_status->setMinimumWidth(1);
    m_progress->setFixedWidth(180);
    m_progress->setTextVisible(false);
    m_compiler->setContentsMargins(0, 0, 8, 0);
    statusBar.setSizeGripEnabled(false);
    statusBar.addWidget(m_status, 1);
    new AwkwardControls(tab, *awkward, statusBar);
    statusBar.addPermanentWidget(m_progress);
    statusBar.addPermanentWidget(m_compiler);

    connect(m_run, &QAction::triggered, &tab.runner, &Runner::start);
    connect(m_stop, &QAction::triggered, &tab.runner, &Runner::stop);
    connect(m_compare, &QAction::triggered, this, [this] { m_tab.runner.compareWith(*gpuToCompare(m_tab.devices)); });
    connect(&tab.devices, &DeviceChoice::changed, this, &RunControls::offerComparison);
    connect(&tab.runner, &Runner::stateChanged, this, &RunControls::showState);
    connect(&tab.runner, &Runner::outcomeChanged, this, &RunControls::showState);
    connect(&tab.runner, &Runner::buffersChanged, this, &RunControls::showState);
    connect(&tab.runner, &Runner::progressed, this, &RunControls::showProgress);
    connect(&tab.runner, &Runner::refused, this, [this](const QString& reason) { setStatus(reason, true); });
    connect(&tab.runner, &Runner::wouldDropIterations, this,
            [this](std::int64_t iterations) { askAboutPausedLoop(m_tab.runner, iterations, m_status->window()); });
    const auto showIfAtRest = [this] {
        if (m_tab.runner.state() == Runner::State::Idle || m_tab.runner.isInLoop())
            showState();
    };
    connect(&tab.document, &Document::changed, this, showIfAtRest);
    connect(&tab.liveCheck, &LiveCheck::otherFilesChanged, this, showIfAtRest);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &RunControls::showCompiler);
    showState();
}

void RunControls::addOptions(QMenu& menu, QToolBar& toolBar) {
    menu.addSeparator();
    QAction* checks = menu.addAction("&Checks");
    checks->setCheckable(true);
    auto* checksBox = new QCheckBox("Checks");
    checksBox->setObjectName("checks");
    checksBox->setToolTip("Look for mistakes while the kernels run. Turn this off to run the optimised code.");
    connect(checks, &QAction::toggled, checksBox, &QCheckBox::setChecked);
    connect(checksBox, &QCheckBox::toggled, checks, &QAction::setChecked);
    connect(checks, &QAction::toggled, &m_tab.runner, &Runner::setChecks);
    checks->setChecked(true);
    QAction* onEdit = menu.addAction("Run on every e&dit");
    onEdit->setCheckable(true);
    connect(onEdit, &QAction::toggled, &m_tab.autoRun, &AutoRun::setOnEveryEdit);

    auto* limit = new QComboBox;
    limit->setObjectName("timeLimit");
    limit->setAccessibleName("Time limit");
    limit->setToolTip(
        "For each launch. Automatic is the playground's own limit, else 10 s on a GPU and 60 s simulated.");
    limit->addItem("Automatic");
    for (const auto& [text, seconds] : {std::pair{"1 s", 1}, {"10 s", 10}, {"1 min", 60}, {"10 min", 600}, {"None", 0}})
        limit->addItem(text, seconds);
    connect(limit, &QComboBox::currentIndexChanged, this, [this, limit] {
        const QVariant seconds = limit->currentData();
        m_tab.runner.setTimeLimit(seconds.isValid() ? std::optional(seconds.toDouble()) : std::nullopt);
    });

    QLabel* limitLabel = plainLabel("Time limit");
    limitLabel->setContentsMargins(12, 0, 4, 0);
    toolBar.addSeparator();
    toolBar.addWidget(checksBox);
    toolBar.addWidget(limitLabel);
    toolBar.addWidget(limit);
}

void RunControls::offerComparison() {
    const DeviceChoice& devices = m_tab.devices;
    const DeviceInfo* gpu = gpuToCompare(devices);
    m_compare->setEnabled(gpu && m_tab.runner.state() == Runner::State::Idle);
    const std::string tip = gpu ? "Run on the simulator and on " + gpu->name + ", and show where the results differ"
                            : devices.all().isSettled()
                                ? "There is no GPU to compare with. " + devices.all().list().whyNoGpu
                                : "Looking for a GPU…";
    m_compare->setToolTip("<p>" + qt(tip).toHtmlEscaped() + "</p>");
}

void RunControls::showState() {
    m_sinceState.start();
    offerComparison();
    const Runner::State state = m_tab.runner.state();
    const bool isPaused = m_tab.runner.isInLoop() && m_tab.runner.pacer().isHeld();
    m_run->setEnabled(state == Runner::State::Idle || m_tab.runner.isInLoop() || m_tab.runner.stepperStop());
    m_stop->setEnabled(state == Runner::State::Preparing || state == Runner::State::Running);
    m_progress->setVisible(state != Runner::State::Idle && !m_tab.runner.isInLoop() && !m_tab.runner.stepperStop());
    m_progress->setRange(0, 0);
    const EndedRun* outcome = m_tab.runner.outcome();
    const QString& size = m_tab.runner.sizeUnderWay();
    if (!m_tab.runner.isInLoop() || !m_tab.runner.pacer().isFlatOut())
        m_secondsLeft.reset();
    const QString waitingEdits = m_tab.runner.pausedLoopCannotFollow() ? " · your changes need a new run" : "";
    switch (state) {
    case Runner::State::Preparing: setStatus("Compiling…"); break;
    case Runner::State::Running:
        setStatus(m_tab.runner.stepperStop()             ? "Stepping on the simulator · F5 goes on, and Shift+F5 stops"
                  : !m_tab.runner.waitingFor().isEmpty() ? m_tab.runner.waitingFor()
                  : m_tab.runner.isInLoop()
                      ? qt(describeLoop(outcome->report, outcome->measureName, isPaused, m_secondsLeft)) + waitingEdits
                  : size.isEmpty() ? "Running…"
                                   : "Trying " + size + "…");
        break;
    case Runner::State::Stopping: setStatus("Stopping…"); break;
    case Runner::State::Idle:
        if (outcome && !m_tab.runner.isOutdated())
            setStatus(endingText(*outcome),
                      hasErrors(outcome->report.findings) || (outcome->awkward && outcome->awkward->smallestFailing));
        else
            setStatus("Ready");
        break;
    }
}

void RunControls::showProgress(const Progress& progress, const std::string& measureName) {
    m_secondsLeft = progress.secondsLeft;
    // A loop whose frames keep coming shows its own progress.
    if (m_tab.runner.state() != Runner::State::Running || (m_tab.runner.isInLoop() && !m_sinceState.hasExpired(300)))
        return;
    m_progress->show();
    m_progress->setRange(0, progress.fraction > 0 ? progressSteps : 0);
    m_progress->setValue(static_cast<int>(progress.fraction * progressSteps));
    const QString& size = m_tab.runner.sizeUnderWay();
    setStatus((size.isEmpty() ? "" : "Trying " + size + " · ") + qt(describeProgress(progress, measureName)));
}

void RunControls::showCompiler() {
    const LiveCheck& liveCheck = m_tab.liveCheck;
    if (!liveCheck.isCurrent())
        m_compiler->setText("Compiling…");
    else if (hasErrors(liveCheck.compileFindings()))
        m_compiler->setText("Does not compile");
    else
        m_compiler->setText(QString("Compiled for sm_%1").arg(liveCheck.program().architecture));
}

void RunControls::setStatus(const QString& text, bool isError) {
    m_status->setText(text);
    setPlainToolTip(m_status, text); // A list of sizes can be longer than the bar.
    setStyleProperty(m_status, "role", isError ? "error" : "");
}

} // namespace kp::gui
