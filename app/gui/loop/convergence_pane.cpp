#include "loop/convergence_pane.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "inspect/save_plot.h"
#include "loop/convergence_plot.h"
#include "results/prompt_bar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QStandardItemModel>
#include <QToolButton>

namespace kp::gui {

ConvergencePane::ConvergencePane(Tab& tab)
    : m_tab(tab), m_reason(wrappingLabel({}, "notice")), m_prompt(new PromptBar),
      m_plot(new ConvergencePlot(tab.runner)), m_abscissa(new QComboBox), m_isLog(new QCheckBox("Log")),
      m_name(linkButton("Name")), m_clear(linkButton("Clear earlier runs")),
      m_save(figureButton(tab, *this, [this] { return figureSource(); })) {
    m_reason->setObjectName("whyNotConverged");
    m_reason->setMargin(5);
    m_prompt->findChild<QWidget*>("prompt")->setObjectName("curveName");
    m_prompt->findChild<QWidget*>("promptRefusal")->setObjectName("curveNameRefusal");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_reason);
    column->addWidget(m_prompt);
    column->addWidget(m_plot, 1);
    column->addWidget(makeFooter());

    m_save->menu()->addAction("Save the &numbers…", this, &ConvergencePane::askWhereToSave);
    connect(m_clear, &QToolButton::clicked, &tab.runner, &Runner::clearEarlierRuns);
    connect(&tab.runner, &Runner::stateChanged, this, &ConvergencePane::showState);
    connect(&tab.runner, &Runner::outcomeChanged, this, &ConvergencePane::showState);
    showState();
}

QWidget* ConvergencePane::makeFooter() {
    m_abscissa->setObjectName("abscissa");
    m_abscissa->setAccessibleName("What the curves are plotted against");
    m_abscissa->setToolTip("What the curves are plotted against. Work counts the threads that were launched.");
    m_abscissa->addItems({"Iterations", "Work", "Estimated time"}); // By Abscissa::Kind.
    m_isLog->setObjectName("logAbscissa");
    m_isLog->setToolTip("Make this axis logarithmic, to compare quick methods with slow ones");
    m_name->setObjectName("nameCurve");
    m_name->setToolTip("Give a curve a name of your own");
    m_name->setMenu(new QMenu(m_name));
    m_clear->setObjectName("clearEarlierRuns");
    m_save->setObjectName("savePlot");
    auto* footer = new QWidget;
    footer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(8, 2, 4, 2);
    row->setSpacing(4);
    row->addWidget(m_abscissa);
    row->addWidget(m_isLog);
    row->addStretch();
    for (QToolButton* button : {m_name, m_clear, m_save})
        row->addWidget(button);

    const auto choose = [this] {
        m_plot->setAbscissa({static_cast<Abscissa::Kind>(m_abscissa->currentIndex()), m_isLog->isChecked()});
    };
    connect(m_abscissa, &QComboBox::currentIndexChanged, this, choose);
    connect(m_isLog, &QCheckBox::toggled, this, choose);
    connect(m_name->menu(), &QMenu::aboutToShow, this, [this] { listRuns(*m_name->menu()); });
    return footer;
}

void ConvergencePane::listRuns(QMenu& menu) {
    menu.clear();
    for (const PlottedRun& run : m_tab.runner.plottedRuns()) {
        menu.addAction(withoutMnemonics(qt(run.name)), this, [this, name = qt(run.name), colour = run.colour] {
            m_prompt->ask("Name", name, "the usual name",
                          [this, colour](const QString& text) { m_tab.runner.nameRun(colour, text.toStdString()); });
        });
    }
}

FigureSource ConvergencePane::figureSource() const {
    const std::vector<PlottedRun> runs = m_tab.runner.plottedRuns();
    if (runs.empty())
        return {};
    return {.view = m_plot,
            .area = m_plot->rect(),
            .title = runs.size() == 1 ? qt(runs.front().name) + ": convergence" : "Convergence",
            .fileName = "convergence"};
}

void ConvergencePane::showState() {
    const EndedRun* outcome = m_tab.runner.outcome();
    QString reason;
    for (const Finding& finding : outcome ? std::span(outcome->report.findings) : std::span<const Finding>()) {
        if (finding.kind == FindingKind::NotConverged)
            reason = qt(finding.hint.empty() ? finding.message : finding.message + "\n→ " + finding.hint);
    }
    m_reason->setText(reason);
    m_reason->setVisible(!reason.isEmpty());
    const std::vector<PlottedRun> runs = m_tab.runner.plottedRuns();
    m_clear->setVisible(runs.size() > (outcome ? 1 : 0));
    m_name->setEnabled(!runs.empty());
    m_save->setEnabled(!runs.empty());
    for (const Abscissa::Kind kind : {Abscissa::Kind::Work, Abscissa::Kind::Time}) {
        const auto hasStep = [kind](const PlottedRun& run) { return Abscissa{kind}.stepOf(*run.curves).has_value(); };
        static_cast<QStandardItemModel*>(m_abscissa->model())
            ->item(static_cast<int>(kind))
            ->setEnabled(std::ranges::any_of(runs, hasStep));
    }
}

void ConvergencePane::askWhereToSave() {
    QFileDialog dialog(this, "Save the numbers", qt(m_tab.document.folder()), "Comma-separated values (*.csv)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("csv");
    dialog.selectFile("convergence");
    if (dialog.exec() == QDialog::Accepted)
        savePlot(dialog.selectedFiles().front());
}

void ConvergencePane::savePlot(const QString& path) {
    std::vector<NamedCurves> runs;
    for (const PlottedRun& run : m_tab.runner.plottedRuns())
        runs.push_back({run.name, *run.curves});
    m_tab.runWorker->ask(
        this,
        [runs = std::move(runs), file = path.toStdString()](WorkerClient& /*client*/) {
            kp::savePlot(runs, file);
            return true;
        },
        [](bool) {},
        [this](const WorkerFailure& failure) { showError(this, "The plot was not saved: " + qt(failure.message)); });
}

} // namespace kp::gui
