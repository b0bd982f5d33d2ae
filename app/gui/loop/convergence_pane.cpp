#include "loop/convergence_pane.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "inspect/save_plot.h"
#include "loop/convergence_plot.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {

ConvergencePane::ConvergencePane(Tab& tab)
    : m_tab(tab), m_reason(wrappingLabel({}, "notice")), m_clear(linkButton("Clear earlier runs")),
      m_save(iconButton("save", "Save the plot as .png or .csv")) {
    m_reason->setObjectName("whyNotConverged");
    m_reason->setMargin(5);
    m_clear->setObjectName("clearEarlierRuns");
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(8, 2, 4, 2);
    footer->addWidget(plainLabel("Iterations", "dim"), 1);
    footer->addWidget(m_clear);
    footer->addWidget(m_save);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_reason);
    column->addWidget(new ConvergencePlot(tab.runner), 1);
    column->addLayout(footer);

    connect(m_clear, &QToolButton::clicked, &tab.runner, &Runner::clearEarlierRuns);
    connect(m_save, &QToolButton::clicked, this, &ConvergencePane::askWhereToSave);
    connect(&tab.runner, &Runner::stateChanged, this, &ConvergencePane::showState);
    connect(&tab.runner, &Runner::outcomeChanged, this, &ConvergencePane::showState);
    showState();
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
    const std::size_t runs = m_tab.runner.plottedRuns().size();
    m_clear->setVisible(runs > (outcome ? 1 : 0));
    m_save->setEnabled(runs > 0);
}

void ConvergencePane::askWhereToSave() {
    QFileDialog dialog(this, "Save the plot", qt(m_tab.document.folder()));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({"Picture (*.png)", "Comma-separated values (*.csv)"});
    dialog.setDefaultSuffix("png");
    dialog.selectFile("convergence");
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); });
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
