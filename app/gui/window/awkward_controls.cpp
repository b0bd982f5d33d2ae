#include "window/awkward_controls.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "platform/format.h"

#include <QAction>
#include <QInputDialog>
#include <QStatusBar>
#include <QToolButton>

namespace kp::gui {
namespace {

/// Null unless the last run found a failing size for the document as it is.
const AwkwardTrial* failedTrial(const Runner& runner) {
    const EndedRun* outcome = runner.outcome();
    const bool failed = outcome && outcome->awkward && outcome->awkward->smallestFailing && !runner.isOutdated();
    return failed ? &*outcome->awkward : nullptr;
}

} // namespace

AwkwardControls::AwkwardControls(Tab& tab, QAction& action, QStatusBar& statusBar)
    : QObject(&statusBar), m_tab(tab), m_action(action), m_adopt(linkButton({})) {
    action.setObjectName("awkward");
    m_adopt->setObjectName("adoptSize");
    statusBar.addWidget(m_adopt);
    connect(&action, &QAction::triggered, this, &AwkwardControls::askForValue);
    connect(m_adopt, &QToolButton::clicked, this, &AwkwardControls::adoptFailingSize);
    connect(&tab.runner, &Runner::stateChanged, this, &AwkwardControls::showState);
    connect(&tab.runner, &Runner::outcomeChanged, this, &AwkwardControls::showState);
    connect(&tab.document, &Document::changed, this, &AwkwardControls::showState);
    showState();
}

void AwkwardControls::askForValue() {
    const Setup& setup = m_tab.document.setup();
    QStringList names;
    for (const NamedExpr& value : setup.values)
        names += qt(value.name);
    auto* dialog = new QInputDialog(m_adopt->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Try awkward sizes");
    dialog->setLabelText("Run at sizes around a warp and a block, varying this value:");
    dialog->setOkButtonText("Run");
    dialog->setComboBoxItems(names);
    dialog->setTextValue(qt(likelySizeValue(setup)->name));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString& name) { m_tab.runner.tryAwkwardSizesOf(name.toStdString()); });
    dialog->open();
}

void AwkwardControls::adoptFailingSize() {
    const AwkwardTrial* trial = failedTrial(m_tab.runner);
    if (!trial)
        return;
    m_tab.document.editSetup("Set " + qt(trial->value), [trial](Setup& setup) {
        if (NamedExpr* value = findNamed(setup.values, trial->value))
            value->value = std::to_string(*trial->smallestFailing);
    });
}

void AwkwardControls::showState() {
    const bool hasValues = !m_tab.document.setup().values.empty();
    m_action.setEnabled(hasValues && m_tab.runner.state() == Runner::State::Idle);
    m_action.setToolTip(hasValues ? "Run again at sizes such as 1, 31 and 33, and find the smallest that fails"
                                  : "First name the size under Values, such as n");
    const AwkwardTrial* trial = failedTrial(m_tab.runner);
    m_adopt->setVisible(trial != nullptr);
    if (trial)
        m_adopt->setText(withoutMnemonics(qt(formatted("Set {} to {}", trial->value, *trial->smallestFailing))));
}

} // namespace kp::gui
