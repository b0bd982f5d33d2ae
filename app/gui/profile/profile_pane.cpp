#include "profile/profile_pane.h"

#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "model/wording.h"
#include "perf/profile_words.h"
#include "profile/profile_gutter.h"
#include "profile/request_picture.h"
#include "results/messages_pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

namespace kp::gui {
namespace {

std::int64_t wasteOf(const WarpRequest& request) { return request.cost - request.idealCost; }

/// The one to look at first.
std::pair<std::int64_t, std::int64_t> weightOf(const LineProfile& line) {
    return {line.globalSectors - line.idealGlobalSectors + line.sharedWavefronts - line.idealSharedWavefronts,
            line.globalRequests + line.sharedRequests};
}

} // namespace

ProfilePane::ProfilePane(Tab& tab, SourceViews& sources, MessagesPane& messages)
    : m_tab(tab), m_sources(sources), m_messages(messages), m_action(new QAction("Pro&file", this)),
      m_counters(wrappingLabel({}, "dim")), m_accesses(new QTabBar), m_cost(wrappingLabel()),
      m_hint(wrappingLabel({}, "dim")), m_picture(new RequestPicture),
      m_save(figureButton(tab, *this, [this] { return figureSource(); })) {
    m_save->setObjectName("saveProfile");
    m_action->setShortcut(QKeySequence("Ctrl+P"));
    m_action->setToolTip("Run, and count what each line costs (Ctrl+P)");
    m_counters->setObjectName("profileCounters");
    m_accesses->setObjectName("profileAccesses");
    m_accesses->setAccessibleName("Accesses of the line");
    m_accesses->setExpanding(false);
    m_accesses->setElideMode(Qt::ElideRight);
    m_cost->setObjectName("profileCost");
    m_hint->setObjectName("profileHint");
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(8, 6, 8, 4);
    column->setSpacing(3);
    auto* accessRow = new QHBoxLayout;
    accessRow->addWidget(m_accesses, 1);
    accessRow->addWidget(m_save);
    column->addWidget(m_counters);
    column->addLayout(accessRow);
    column->addWidget(m_cost);
    column->addWidget(m_hint);
    column->addSpacing(4);
    column->addWidget(m_picture, 1);
    column->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    messages.addPage("Profile", this);

    connect(m_action, &QAction::triggered, this,
            [this] { m_tab.runner.startSpecial([](RunRequest& request) { request.purpose = ProfileRequest{}; }); });
    connect(&tab.runner, &Runner::outcomeChanged, this, &ProfilePane::takeOutcome);
    connect(&tab.document, &Document::changed, this, &ProfilePane::refresh);
    connect(&sources, &SourceViews::filesChanged, this, &ProfilePane::refresh);
    connect(&sources, &SourceViews::cursorMoved, this, [this] {
        if (m_sources.cursorLine() != m_shown.line)
            showLine(m_sources.cursorLine());
    });
    connect(&sources, &SourceViews::opened, this, [this](CodeEditor& editor) {
        attachTo(editor);
        refresh();
    });
    connect(m_accesses, &QTabBar::currentChanged, this, &ProfilePane::showExample);
    attachTo(sources.source());
}

void ProfilePane::attachTo(CodeEditor& editor) {
    editor.installEventFilter(this);
    connect(&editor, &CodeEditor::SCN_ZOOM, this, &ProfilePane::refresh);
    connect(&editor, &CodeEditor::marginClicked, this, [this, &editor](int margin, int row) {
        if (margin != CodeEditor::ProfileMargin || lines().empty())
            return;
        editor.goTo(row + 1);
        bringUp();
    });
}

std::span<const LineProfile> ProfilePane::lines() const {
    const EndedRun* outcome = m_tab.runner.outcome();
    return outcome && !m_tab.runner.isOutdated() ? outcome->report.lines() : std::span<const LineProfile>();
}

void ProfilePane::takeOutcome() {
    refresh();
    if (lines().empty()) {
        m_messages.hidePage(this);
        return;
    }
    const int first = std::ranges::max_element(lines(), {}, weightOf)->line;
    m_sources.goTo(first);
    showLine(first);
    bringUp();
    if (hasErrors(m_tab.runner.outcome()->report.findings))
        m_messages.showProblems();
}

void ProfilePane::showChanges(std::vector<LineChange> changes) {
    const bool hadSome = !std::exchange(m_changes, std::move(changes)).empty();
    if (hadSome || !m_changes.empty())
        refresh();
}

void ProfilePane::bringUp() {
    m_messages.showPage(this);
    m_messages.parentWidget()->show();
    m_messages.parentWidget()->raise();
}

void ProfilePane::refresh() {
    for (CodeEditor* editor : m_sources.editors()) {
        if (lines().empty() && !m_changes.empty() && editor == &m_sources.source())
            showChangeGutter(*editor, m_changes);
        else if (!lines().empty() || editor->marginWidth(CodeEditor::ProfileMargin) > 0)
            showProfileGutter(*editor, m_sources.fileOf(*editor), lines());
    }
    showLine(m_sources.cursorLine());
}

void ProfilePane::showLine(int number) {
    const auto found = std::ranges::find(lines(), number, &LineProfile::line);
    m_shown = found == lines().end() ? LineProfile{.line = number} : *found;
    const QString place = qt(m_sources.describe(number)).replace(0, 1, 'L');
    if (lines().empty())
        m_counters->setText("The playground has changed. Press Ctrl+P to profile it again.");
    else if (found == lines().end())
        m_counters->setText(place + " ran no instruction of the optimised code.");
    else
        m_counters->setText(place + ": " + qt(joined(describeCounters(m_shown), " · ")));

    const QSignalBlocker blocker(m_accesses);
    while (m_accesses->count() > 0)
        m_accesses->removeTab(0);
    const std::vector<WarpRequest>& examples = m_shown.examples;
    for (const WarpRequest& example : examples)
        m_accesses->addTab(withoutMnemonics(qt(titleOf(example))));
    m_accesses->setCurrentIndex(static_cast<int>(std::ranges::max_element(examples, {}, wasteOf) - examples.begin()));
    m_accesses->setVisible(!examples.empty());
    showExample();
}

void ProfilePane::showExample() {
    const int place = m_accesses->currentIndex();
    const WarpRequest* example = place < 0 ? nullptr : &m_shown.examples[place];
    const std::string hint = example ? hintFor(*example) : "";
    m_cost->setText(example ? qt(explainCost(*example)) : "");
    m_hint->setText("→ " + qt(hint));
    m_hint->setVisible(!hint.empty());
    m_picture->setVisible(example);
    m_save->setVisible(example);
    if (example) {
        m_picture->display(*example);
        setPlainToolTip(m_cost, qt(describeWarp(*example)));
    }
}

FigureSource ProfilePane::figureSource() const {
    const int place = m_accesses->currentIndex();
    if (place < 0)
        return {};
    return {.view = m_picture,
            .area = m_picture->drawnArea(),
            .title = qt(titleOf(m_shown.examples[place]) + ", " + m_sources.describe(m_shown.line)),
            .caption = m_cost->text().toHtmlEscaped(),
            .fileName = "profile"};
}

bool ProfilePane::eventFilter(QObject* watched, QEvent* event) {
    // Later, since an editor resets its styles when it hears of this.
    if (event->type() == QEvent::StyleChange && qobject_cast<CodeEditor*>(watched))
        QMetaObject::invokeMethod(this, &ProfilePane::refresh, Qt::QueuedConnection);
    return QScrollArea::eventFilter(watched, event);
}

} // namespace kp::gui
