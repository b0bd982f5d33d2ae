#include "versions/estimate_pane.h"

#include "appearance/widgets.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "perf/estimate_words.h"
#include "results/messages_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {

namespace {

/// Of a program's launches, the longest are shown.
constexpr std::size_t mostLaunchesShown = 12;

QLabel* selectableLabel(const std::string& text, const char* name, const char* role = "") {
    QLabel* label = wrappingLabel(qt(text), role);
    label->setObjectName(name);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace

EstimatePane::EstimatePane(Tab& tab, SourceViews& sources, MessagesPane& messages)
    : m_tab(tab), m_sources(sources), m_messages(messages) {
    setObjectName("estimatePage");
    setAccessibleName("Estimate");
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    messages.addPage("Estimate", this);
    // Queued, so that the pane has chosen its tab for the outcome by then.
    connect(&tab.runner, &Runner::outcomeChanged, this, &EstimatePane::takeOutcome, Qt::QueuedConnection);
}

void EstimatePane::addCommand(QMenu& menu) {
    auto* action = new QAction("&Estimate the time", &menu);
    action->setObjectName("estimate");
    action->setToolTip("Estimate the card's time from a sample of blocks, however large the launches are");
    menu.insertAction(menu.findChild<QAction*>("time"), action);
    connect(action, &QAction::triggered, this, [this] {
        m_wasAskedFor = true;
        m_tab.runner.startSpecial([](RunRequest& request) { request.purpose = EstimateRequest{}; });
    });
}

QWidget* EstimatePane::pageFor(const EndedRun& run) {
    const Estimate& estimate = run.report.estimate.value();
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setSpacing(3);
    QLabel* headline = selectableLabel(headlineOf(estimate), "estimateHeadline");
    QFont bold = headline->font();
    bold.setBold(true);
    headline->setFont(bold);
    column->addWidget(headline);

    std::vector<LaunchWords> launches = describeEstimatedLaunches(run.report, run.files);
    if (launches.size() > mostLaunchesShown) {
        std::ranges::stable_sort(launches, std::greater(), [&](const LaunchWords& words) {
            return estimate.launches[words.launch].milliseconds;
        });
        launches.resize(mostLaunchesShown);
    }
    for (const LaunchWords& launch : launches) {
        auto* row = new QHBoxLayout;
        row->addWidget(selectableLabel(launch.time + ". " + launch.reason, "estimatedLaunch"), 1);
        if (launch.line > 0) {
            QToolButton* link = linkButton("Go to the line");
            link->setObjectName("estimatedLine");
            connect(link, &QToolButton::clicked, this, [this, line = launch.line] { m_sources.goTo(line); });
            row->addWidget(link, 0, Qt::AlignTop);
        }
        column->addLayout(row);
    }
    for (const std::string& note : notesOf(estimate))
        column->addWidget(selectableLabel(note, "estimateNote", "dim"));
    column->addStretch();
    return page;
}

void EstimatePane::takeOutcome() {
    const EndedRun* run = m_tab.runner.outcome();
    // While the next run is under way the page stays, so that whoever is tuning does not lose it.
    if (!run && m_tab.runner.state() != Runner::State::Idle)
        return;
    const bool wasAskedFor = std::exchange(m_wasAskedFor, false);
    if (!run || !run->report.estimate || run->report.estimate->launches.empty()) {
        m_messages.hidePage(this);
        return;
    }
    setWidget(pageFor(*run));
    m_messages.offerPage(this, "Estimate");
    if (wasAskedFor) {
        m_messages.showPage(this);
        m_messages.parentWidget()->show();
        m_messages.parentWidget()->raise();
    }
}

} // namespace kp::gui
