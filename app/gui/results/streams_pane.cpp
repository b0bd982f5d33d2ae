#include "results/streams_pane.h"

#include "appearance/widgets.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "model/wording.h"
#include "platform/format.h"
#include "results/messages_pane.h"
#include "results/streams_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {

namespace {

std::string nameOfStep(const EndedRun& run, int number) {
    const StreamTimeline::Step& step = run.report.program.streams.steps[number];
    return step.line == 0 ? step.label : formatted("{} ({})", step.label, describeLine(step.line, run.files));
}

std::string describeStep(const EndedRun& run, int number) {
    const StreamTimeline& timeline = run.report.program.streams;
    const StreamTimeline::Step& step = timeline.steps[number];
    std::string text = formatted("{}: {}", timeline.rows[step.row], nameOfStep(run, number));
    std::vector<std::string> awaited;
    awaited.reserve(step.after.size());
    for (const int earlier : step.after)
        awaited.push_back(nameOfStep(run, earlier));
    constexpr std::size_t mostNamed = 3;
    if (!awaited.empty())
        text += " · waits for " + (awaited.size() > mostNamed ? counted(std::ssize(awaited), "step") : listOf(awaited));
    const auto race = std::ranges::find_if(timeline.races, [&](const StreamTimeline::Race& each) {
        return each.earlier == number || each.later == number;
    });
    if (race != timeline.races.end())
        text +=
            formatted(" · races with {} for {}", nameOfStep(run, race->earlier == number ? race->later : race->earlier),
                      race->buffer.empty() ? "its output" : race->buffer);
    return text;
}

} // namespace

StreamsPane::StreamsPane(Tab& tab, SourceViews& sources, MessagesPane& messages)
    : m_tab(tab), m_messages(messages), m_view(new StreamsView), m_words(wrappingLabel({}, "dim")) {
    m_words->setObjectName("streamStep");
    m_words->setContentsMargins(8, 4, 8, 4);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_view, 1);
    QToolButton* save = figureButton(tab, *this, [this] { return figureSource(); });
    save->setObjectName("saveStreams");
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(0, 0, 4, 0);
    footer->addWidget(m_words, 1);
    footer->addWidget(save);
    column->addLayout(footer);
    messages.addPage("Streams", this);

    connect(&tab.runner, &Runner::outcomeChanged, this, &StreamsPane::takeOutcome);
    connect(m_view, &StreamsView::selectionChanged, this, &StreamsPane::describeSelection);
    connect(m_view, &StreamsView::chosen, this, [this, &sources](int step) {
        const EndedRun* run = m_tab.runner.outcome();
        if (const int line = run ? run->report.program.streams.steps[step].line : 0;
            line != 0 && !m_tab.runner.isOutdated())
            sources.goTo(line);
    });
}

FigureSource StreamsPane::figureSource() const {
    const EndedRun* run = m_tab.runner.outcome();
    if (!run || run->report.program.streams.steps.empty())
        return {};
    return {.view = m_view->viewport(),
            .area = m_view->drawnArea(),
            .title = qt(run->title) + ": the order of the streams",
            .caption = m_words->text().toHtmlEscaped(),
            .fileName = "streams"};
}

void StreamsPane::takeOutcome() {
    const EndedRun* run = m_tab.runner.outcome();
    const StreamTimeline timeline = run ? run->report.program.streams : StreamTimeline();
    m_view->display(timeline);
    if (timeline.steps.empty())
        m_messages.hidePage(this);
    else
        m_messages.offerPage(this, timeline.races.empty() ? "Streams" : "Streams •");
}

void StreamsPane::describeSelection() {
    const EndedRun* run = m_tab.runner.outcome();
    if (run && m_view->selected() >= 0)
        return m_words->setText(qt(describeStep(*run, m_view->selected())));
    const std::int64_t leftOut = run ? run->report.program.streams.stepsLeftOut : 0;
    m_words->setText(qt("The order that CUDA promises, not times. An arrow is a wait." +
                        (leftOut > 0 ? formatted(" Left out: {}.", counted(leftOut, "later step")) : "")));
}

} // namespace kp::gui
