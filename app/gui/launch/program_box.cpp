#include "launch/program_box.h"

#include "appearance/widgets.h"
#include "compile/headers.h"
#include "device/launch_limits.h"
#include "engine/tab.h"
#include "launch/fields.h"
#include "launch/occupancy_view.h"
#include "model/kernel_name.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/device_code.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {
namespace {

constexpr std::size_t mostCards = 16;

std::string describeLaunch(const LaunchSummary& launch) {
    return formatted("Grid {} · block {}{}", formatExtents(launch.grid), formatExtents(launch.block),
                     launch.sharedBytes ? " · shared " + formatBytes(launch.sharedBytes) : "");
}

/// What holds whether or not main() is run.
void keepSurroundings(Setup& setup, Setup replacement) {
    replacement.title = setup.title;
    replacement.device = setup.device;
    replacement.timeout = setup.timeout;
    replacement.options = setup.options;
    replacement.defines = setup.defines;
    replacement.arguments = setup.arguments;
    replacement.input = setup.input;
    replacement.sources = setup.sources;
    for (const NamedExpr& value : setup.defines.empty() ? std::span<NamedExpr>() : setup.values) {
        if (!findNamed(replacement.values, value.name))
            replacement.values.push_back(value);
    }
    setup = std::move(replacement);
}

} // namespace

ProgramBox::ProgramBox(Tab& tab) : m_tab(tab), m_heading(wrappingLabel()), m_switch(linkButton({})) {
    m_heading->setObjectName("programHeading");
    m_switch->setObjectName("switchProgram");
    auto* row = new QHBoxLayout;
    row->addWidget(m_heading, 1);
    row->addWidget(m_switch);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 0, 4);
    column->setSpacing(4);
    column->addLayout(row);
    connect(m_switch, &QToolButton::clicked, this, &ProgramBox::switchOver);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &ProgramBox::refresh);
    for (const auto signal : {&Runner::outcomeChanged, &Runner::buffersChanged})
        connect(&tab.runner, signal, this, &ProgramBox::refresh);
    hide();
}

void ProgramBox::refresh() {
    const bool isRun = m_tab.document.setup().program;
    setVisible(m_tab.document.setupParses() && (isRun || hasMain(m_tab.document.source())));
    const EndedRun* outcome = isRun ? m_tab.runner.outcome() : nullptr;
    const std::size_t count = outcome ? outcome->report.program.recorded.size() : 0;
    m_heading->setText(!isRun ? "main() is not run."
                       : count > mostCards
                           ? qt(formatted("main() made these launches, and {} more:", count - mostCards))
                       : count > 0 ? "main() made these launches:"
                       : outcome   ? "main() made no launch."
                                   : "main() is run. Its launches appear here.");
    m_switch->setText(isRun ? "Run kernels alone" : "Run main()");

    std::string shown = m_tab.devices.current().id;
    for (std::size_t number = 0; number < std::min(count, mostCards); ++number) {
        const LaunchSummary& launch = outcome->report.launches[number];
        shown += formatted("\n{} {} {}", launch.kernel, outcome->report.program.recorded[number].line,
                           describeLaunch(launch));
    }
    if (std::exchange(m_shown, shown) != shown) {
        std::ranges::for_each(std::exchange(m_cards, {}), discard);
        m_occupancies.clear();
        for (std::size_t number = 0; number < std::min(count, mostCards); ++number) {
            const LaunchSummary& launch = outcome->report.launches[number];
            const Kernel* kernel = findKernel(m_tab.liveCheck.program(), launch.kernel);
            layout()->addWidget(m_cards.emplace_back(
                makeCard(outcome->report, number, checkLaunch(launch, kernel, m_tab.devices.current()))));
        }
    }
    for (std::size_t number = 0; number < std::min(count, m_cards.size()); ++number) {
        const RecordedLaunch& recorded = outcome->report.program.recorded[number];
        m_cards[number]->findChild<QLabel*>("times")->setText(
            qt(describeLine(recorded.line, outcome->files) +
               (recorded.times > 1 ? " · " + counted(recorded.times, "time") : "")));
        const LaunchSummary& launch = outcome->report.launches[number];
        m_occupancies[number]->display(launch, findKernel(m_tab.liveCheck.program(), launch.kernel),
                                       m_tab.devices.current());
    }
}

QWidget* ProgramBox::makeCard(const Report& report, std::size_t number, std::vector<Finding> refusals) {
    const LaunchSummary& launch = report.launches[number];
    QLabel* name = wrappingLabel(qt(shortKernelName(launch.kernel)));
    QFont bold = name->font();
    bold.setBold(true);
    name->setFont(bold);
    QLabel* times = plainLabel({}, "dim");
    times->setObjectName("times");
    QToolButton* extraction = linkButton("Extract set-up");
    extraction->setObjectName(QString("extract.%1").arg(number));
    extraction->setToolTip("Make this launch, with its buffers as they were, an editable set-up. Undo goes back.");
    extraction->setEnabled(!report.program.recorded[number].setup.launches.empty());
    connect(extraction, &QToolButton::clicked, this, [this, number] { extract(number); });
    auto* notices = new Notices;
    for (Finding& refusal : refusals)
        refusal.fix.reset(); // The numbers stand in the source.
    notices->setFindings(refusals);

    auto* card = new QFrame;
    card->setProperty("role", "card");
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(8, 4, 4, 4);
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(0, 1);
    grid->addWidget(name, 0, 0);
    grid->addWidget(times, 0, 1, Qt::AlignRight);
    grid->addWidget(wrappingLabel(qt(describeLaunch(launch))), 1, 0);
    grid->addWidget(extraction, 1, 1, Qt::AlignRight);
    grid->addWidget(m_occupancies.emplace_back(new OccupancyView(QString("occupancy.%1").arg(number))), 2, 0, 1, 2);
    grid->addWidget(notices, 3, 0, 1, 2);
    return card;
}

void ProgramBox::extract(std::size_t number) {
    const Setup extracted = m_tab.runner.outcome()->report.program.recorded.at(number).setup;
    const Program& program = m_tab.liveCheck.program();
    const Kernel* kernel = findKernel(program, m_tab.runner.outcome()->report.launches.at(number).kernel);
    const std::vector<std::string> sources = furtherSourcesAmong(program.files);
    // Without main(), nothing would lead to the file that the kernel stands in.
    const bool needsSources = kernel && std::ranges::count(sources, fileNameOf(kernel->line, program.files)) > 0;
    m_tab.document.editSetup("Extract set-up", [&](Setup& setup) {
        keepSurroundings(setup, extracted);
        if (needsSources && setup.sources.empty())
            setup.sources = sources;
    });
}

void ProgramBox::switchOver() {
    const auto switchTo = [&document = m_tab.document, label = m_switch->text()](const Setup& other) {
        document.editSetup(label, [&](Setup& setup) { keepSurroundings(setup, other); });
    };
    if (m_tab.document.setup().program)
        m_tab.liveCheck.guessLaunch({}, switchTo);
    else
        switchTo({.program = true});
}

} // namespace kp::gui
