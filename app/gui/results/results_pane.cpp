#include "results/results_pane.h"

#include "appearance/widgets.h"
#include "engine/run_verdict.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "model/wording.h"
#include "results/buffer_panel.h"
#include "results/file_view.h"
#include "results/files_pane.h"
#include "results/run_summary.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace kp::gui {
namespace {

enum Kind { Buffers, Files };

/// What to show beside a buffer: another of its shape if there is one.
std::string companionOf(const BufferLayout& first, const std::vector<BufferResult>& buffers) {
    std::string found = first.name;
    for (const BufferResult& buffer : buffers) {
        if (buffer.layout.name != first.name && buffer.layout.shape == first.shape)
            return buffer.layout.name;
        if (found == first.name)
            found = buffer.layout.name;
    }
    return found;
}

} // namespace

ResultsPane::ResultsPane(Tab& tab)
    : m_tab(tab), m_pages(new QStackedWidget), m_message(wrappingLabel({}, "dim")), m_sides(new QSplitter),
      m_kinds(new QStackedWidget), m_kindTabs(new QTabBar), m_files(new FilesPane(tab.document)),
      m_notes(wrappingLabel({}, "dim")), m_verdict(wrappingLabel({}, "dim")), m_footer(elidingLabel("dim")),
      m_pointedCell(plainLabel()), m_sideBySide(iconButton("side_by_side", "Show two buffers side by side")) {
    setObjectName("results");
    m_message->setObjectName("resultsMessage");
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setMargin(16);
    m_sides->setChildrenCollapsible(false);
    m_sides->setHandleWidth(1);
    m_pages->addWidget(m_message);
    m_pages->addWidget(m_sides);
    m_kinds->addWidget(m_pages);
    m_kinds->addWidget(m_files);
    m_kindTabs->setObjectName("resultKinds");
    m_kindTabs->setAccessibleName("Buffers or files");
    m_kindTabs->setUsesScrollButtons(false);
    m_kindTabs->addTab("Buffers");
    m_kindTabs->addTab("Files");
    m_notes->setObjectName("notes");
    m_notes->setContentsMargins(8, 3, 8, 0);
    m_verdict->setObjectName("runVerdict");
    m_verdict->setContentsMargins(8, 3, 8, 0);
    m_footer->setObjectName("timing");
    m_pointedCell->setObjectName("pointedCell");
    m_pointedCell->setMinimumWidth(1); // A long value must not widen the pane.

    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(8, 3, 8, 3);
    footer->setSpacing(12);
    footer->addWidget(m_footer, 1);
    footer->addWidget(m_pointedCell);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_kinds, 1);
    layout->addWidget(m_notes);
    layout->addWidget(m_verdict);
    layout->addLayout(footer);
    m_first = addSide();
    m_controls = makeControls();
    m_titleControls = new QWidget(this);
    auto* title = new QHBoxLayout(m_titleControls);
    title->setContentsMargins({});
    title->addWidget(m_kindTabs);
    title->addWidget(m_controls, 1);
    title->addStretch();

    connect(new QShortcut(QKeySequence("Ctrl+G"), this), &QShortcut::activated, this,
            [this] { panelInUse().askForIndex(); });
    for (const bool forwards : {true, false})
        connect(new QShortcut(QKeySequence(forwards ? "Ctrl+E" : "Ctrl+Shift+E"), this), &QShortcut::activated, this,
                [this, forwards] { panelInUse().goToMismatch(forwards); });
    connect(&tab.runner, &Runner::outcomeChanged, this, &ResultsPane::showOutcome);
    connect(&tab.runner, &Runner::buffersChanged, this, &ResultsPane::showOutcome);
    connect(&tab.idleRelease, &IdleRelease::released, this, &ResultsPane::showOutcome);
    connect(&tab.document, &Document::changed, this, &ResultsPane::showFooter);
    connect(&tab.liveCheck, &LiveCheck::otherFilesChanged, this, &ResultsPane::showFooter);
    connect(m_kindTabs, &QTabBar::currentChanged, this, [this](int kind) {
        m_chosenKind = kind;
        showOutcome();
    });
    connect(&tab.document, &Document::replaced, this, [this] {
        m_chosenKind.reset();
        for (BufferPanel* panel : findChildren<BufferPanel*>())
            panel->forgetChoices();
        showMessage("Press F5 to run.");
        showFooter();
    });
    showOutcome();
}

ResultsPane::Side ResultsPane::addSide() {
    const Side side{new BufferPanel(m_tab), new QFrame};
    side.header->setProperty("role", "titleBar");
    auto* row = new QHBoxLayout(side.header);
    row->setContentsMargins(0, 2, 4, 2);
    row->addWidget(side.panel->controls());
    auto* both = new QWidget;
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(side.header);
    column->addWidget(side.panel, 1);
    m_sides->addWidget(both);
    connect(side.panel, &BufferPanel::paintingToggled, this, &ResultsPane::followFiles);
    connect(side.panel, &BufferPanel::told, m_pointedCell, &QLabel::setText);
    connect(qApp, &QApplication::focusChanged, side.panel, [this, both, panel = side.panel](QWidget*, QWidget* now) {
        if (both->isAncestorOf(now))
            m_focused = panel;
    });
    return side;
}

QWidget* ResultsPane::makeControls() {
    m_sideBySide->setObjectName("sideBySide");
    m_sideBySide->setCheckable(true);
    QToolButton* save = iconButton("save", "Save or copy this view as a figure, or save the buffer");
    save->setObjectName("saveView");
    save->setMenu(new QMenu(save));
    save->menu()->addAction("Save as a fig&ure…", this, [this] { panelInUse().figures().ask(); });
    save->menu()->addAction("Cop&y as a figure", this, [this] { panelInUse().figures().copy(); });
    save->menu()->addAction("Save the &buffer, or its bare picture…", this, &ResultsPane::askWhereToSave);
    auto* controls = new QWidget(this);
    m_titleRow = new QHBoxLayout(controls);
    m_titleRow->setContentsMargins({});
    m_titleRow->setSpacing(2);
    m_titleRow->addWidget(m_first.panel->controls(), 1);
    m_titleRow->addStretch();
    m_titleRow->addWidget(m_sideBySide);
    m_titleRow->addWidget(save);
    m_first.header->hide();
    connect(m_sideBySide, &QToolButton::toggled, this, &ResultsPane::setSideBySide);
    return controls;
}

void ResultsPane::setSideBySide(bool on) {
    if (!m_second.panel) {
        m_second = addSide();
        for (QWidget* part : m_sides->widget(1)->findChildren<QWidget*>()) {
            if (!part->objectName().isEmpty() && !part->objectName().startsWith("qt_"))
                part->setObjectName("second." + part->objectName());
        }
        if (m_extend)
            m_extend(*m_second.panel);
        link(*m_first.panel, *m_second.panel);
        link(*m_second.panel, *m_first.panel);
    }
    if (on)
        m_first.header->layout()->addWidget(m_first.panel->controls());
    else
        m_titleRow->insertWidget(0, m_first.panel->controls(), 1);
    m_first.header->setVisible(on);
    m_sides->widget(1)->setVisible(on);
    m_sides->setSizes({width(), width()});
    if (!on)
        m_second.panel->clear();
    showOutcome();
    Q_EMIT m_first.panel->state().viewportChanged();
    Q_EMIT m_first.panel->state().selectionChanged();
}

/// Buffers of one shape are zoomed and selected together.
void ResultsPane::link(BufferPanel& from, BufferPanel& to) {
    ViewState& source = from.state();
    ViewState& target = to.state();
    const auto areAlike = [&source, &target] {
        return source.hasBuffer() && source.layout.shape == target.layout.shape && source.axis == target.axis;
    };
    connect(&source, &ViewState::viewportChanged, &target, [&source, &target, areAlike] {
        if (areAlike() && std::exchange(target.viewport, source.viewport) != source.viewport)
            Q_EMIT target.viewportChanged();
    });
    connect(&source, &ViewState::selectionChanged, &target, [&source, &target, &to, areAlike] {
        if (areAlike() && source.layer == target.layer && target.selection != source.selection) {
            target.select(source.selection);
            to.scrollToCursor();
        }
    });
}

BufferPanel& ResultsPane::panelInUse() const {
    return m_focused && m_sideBySide->isChecked() ? *m_focused : *m_first.panel;
}

void ResultsPane::showOutcome() {
    followFiles();
    showBuffers();
    m_controls->setVisible(m_kinds->currentIndex() == Buffers && m_pages->currentWidget() == m_sides);
    showFooter();
}

void ResultsPane::followFiles() {
    const EndedRun* outcome = m_tab.runner.outcome();
    // The last run's files stay until there are new ones, as its buffers do.
    if (!outcome && m_tab.runner.state() == Runner::State::Running)
        return;
    static const Report nothing;
    const Report& report = outcome ? outcome->report : nothing;
    m_notes->setText(qt(joined(report.notes, "\n")));
    m_notes->setVisible(!report.notes.empty());
    const QString verdict = describeVerdict(verdictOfLastRun(m_tab));
    m_verdict->setText(verdict);
    // It comes and goes as a painted loop ends and goes on, and the picture must not move under the brush.
    const bool isPainting = std::ranges::any_of(findChildren<BufferPanel*>(), &BufferPanel::isPainting);
    m_verdict->setVisible(!verdict.isEmpty() && !isPainting);
    m_files->display(report.program.files);
    const bool filesSayMore = report.buffers.empty() || std::ranges::any_of(report.program.files, isPicture);
    const int kind = report.program.files.empty() ? Buffers : m_chosenKind.value_or(filesSayMore ? Files : Buffers);
    const QSignalBlocker quiet(m_kindTabs);
    m_kindTabs->setTabText(Files, QString("Files (%1)").arg(report.program.files.size()));
    m_kindTabs->setVisible(!report.program.files.empty());
    m_kindTabs->setCurrentIndex(kind);
    m_kinds->setCurrentIndex(kind);
}

void ResultsPane::showBuffers() {
    const EndedRun* outcome = m_tab.runner.outcome();
    const bool isRunning = m_tab.runner.state() == Runner::State::Running;
    const bool hasLostBuffers = outcome ? m_tab.idleRelease.hasDroppedBuffers() : isRunning;
    if (hasLostBuffers && m_pages->currentWidget() == m_sides) {
        // The last run's picture stays until there is a new one, so that running again does not flicker.
        for (BufferPanel* panel : findChildren<BufferPanel*>())
            panel->freeze();
    } else if (!outcome) {
        showMessage(isRunning ? "Running…" : "Press F5 to run.");
    } else if (outcome->report.buffers.empty()) {
        showMessage(hasErrors(outcome->report.findings) ? "The run left no buffers. Problems says why."
                    : outcome->report.stopped           ? "The run was stopped, and left no buffers."
                    : outcome->setup.program            ? "The program allocated no memory on the device."
                                                        : "This playground has no buffers.");
    } else {
        m_pages->setCurrentWidget(m_sides);
        m_first.panel->follow(outcome->mainBuffer);
        if (m_sideBySide->isChecked())
            m_second.panel->follow(companionOf(m_first.panel->state().layout, outcome->report.buffers));
    }
}

void ResultsPane::showMessage(const QString& text) {
    for (BufferPanel* panel : findChildren<BufferPanel*>())
        panel->clear();
    m_controls->hide();
    m_pointedCell->clear();
    m_message->setText(text);
    m_pages->setCurrentWidget(m_message);
}

void ResultsPane::showFooter() {
    QStringList parts;
    if (const EndedRun* outcome = m_tab.runner.outcome()) {
        parts = QStringList{m_tab.runner.isOutdated() ? "Edited since this run" : "", timeText(*outcome)};
        if (m_tab.idleRelease.hasDroppedBuffers() && m_pages->currentWidget() == m_sides)
            parts.prepend("This idle tab gave back its buffers; F5 runs again");
        if (const std::optional<AwkwardTrial>& trial = outcome->awkward; trial && trial->reportedSize)
            parts.prepend("With " + qt(trial->setting(*trial->reportedSize)));
    } else if (m_pages->currentWidget() == m_sides) {
        parts += "Running… This is the last run";
    }
    parts.removeAll("");
    m_footer->setText(parts.join(" · "));
}

void ResultsPane::extendPanels(std::function<void(BufferPanel&)> extend) {
    m_extend = std::move(extend);
    m_extend(*m_first.panel);
}

void ResultsPane::reveal(const std::string& buffer, std::int64_t flatIndex, bool keepsView) {
    m_kindTabs->setCurrentIndex(Buffers);
    if (m_first.panel->state().isReadable)
        m_first.panel->reveal(buffer, flatIndex, keepsView ? std::nullopt : std::optional(BufferPanel::View::Table));
}

void ResultsPane::askWhereToSave() {
    QFileDialog dialog(this, "Save the buffer", qt(m_tab.document.folder()));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({"NumPy array (*.npy)", "Comma-separated values (*.csv)",
                           "Bare picture, a pixel for each cell (*.png)", "Grey picture (*.pgm)",
                           "Colour picture (*.ppm)"});
    dialog.setDefaultSuffix("npy");
    dialog.selectFile(qt(panelInUse().state().layout.name));
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    if (dialog.exec() == QDialog::Accepted)
        saveBuffer(dialog.selectedFiles().front());
}

void ResultsPane::saveBuffer(const QString& path) {
    if (!panelInUse().state().isReadable)
        return;
    m_tab.runWorker->ask(
        this,
        [buffer = panelInUse().state().contents.buffer, file = path.toStdString()](WorkerClient& client) {
            client.save(buffer, file);
            return file;
        },
        [this](const std::string& file) { m_pointedCell->setText("Saved " + QFileInfo(qt(file)).fileName()); },
        [this](const WorkerFailure& failure) { showError(this, "The buffer was not saved: " + qt(failure.message)); });
}

} // namespace kp::gui
