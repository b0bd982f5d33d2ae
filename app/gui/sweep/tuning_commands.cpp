#include "sweep/tuning_commands.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "experiments/timing.h"
#include "model/wording.h"
#include "results/messages_pane.h"
#include "sweep/sweep_dialog.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>

namespace kp::gui {
namespace {

class TimingPage : public QScrollArea {
public:
    TimingPage() : m_figures(wrappingLabel()), m_launches(wrappingLabel()), m_notes(wrappingLabel({}, "dim")) {
        m_figures->setObjectName("timedFigures");
        QFont bold = m_figures->font();
        bold.setBold(true);
        m_figures->setFont(bold);
        auto* inside = new QWidget;
        auto* column = new QVBoxLayout(inside);
        for (QLabel* label : {m_figures, m_launches, m_notes}) {
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            column->addWidget(label);
        }
        column->addStretch();
        setWidget(inside);
        setWidgetResizable(true);
        setFrameShape(NoFrame);
    }

    void display(const Report& report, const DeviceInfo& device) {
        const TimingWords words = describeTiming(*report.timing(), device);
        m_launches->setText(qt(joined(describeLaunchTimes(report), "\n")));
        m_launches->setVisible(!m_launches->text().isEmpty());
        m_figures->setText(qt(words.time + '\n' + words.bandwidth).trimmed());
        m_notes->setText(qt(joined(words.notes, "\n\n")));
    }

private:
    QLabel* m_figures;
    QLabel* m_launches;
    QLabel* m_notes;
};

/// Empty where it can be timed.
QString whyNotTimed(const Tab& tab) {
    const DeviceList& list = tab.devices.all().list();
    if (tab.devices.current().kind == DeviceKind::Gpu)
        return {};
    return qt(whyTimingNeedsGpu) + ' ' + (list.whyNoGpu.empty() ? "Choose the GPU as the device." : qt(list.whyNoGpu));
}

void addTiming(QMenu& menu, QAction* before, Tab& tab, MessagesPane& messages) {
    auto* time = new QAction("&Time on the GPU", &menu);
    time->setObjectName("time");
    menu.insertAction(before, time);
    auto* page = new TimingPage;
    messages.addPage("Timing", page);
    const auto offer = [time, &tab] {
        const QString reason = whyNotTimed(tab);
        time->setEnabled(reason.isEmpty());
        const QString tip =
            reason.isEmpty() ? "Run several times without checks, for the time and the bandwidth" : reason;
        time->setToolTip("<p>" + tip.toHtmlEscaped() + "</p>");
    };
    QObject::connect(&tab.liveCheck, &LiveCheck::checked, time, offer);
    offer();
    QObject::connect(time, &QAction::triggered, page, [&tab] {
        tab.runner.startSpecial([&tab](RunRequest& request) {
            request.checks = false;
            if (tab.devices.current().kind == DeviceKind::Gpu)
                request.purpose = TimingRequest{};
        });
    });
    // Queued, so that the pane has chosen its tab for the outcome by then.
    const auto showOutcome = [page, &tab, &messages] {
        const EndedRun* outcome = tab.runner.outcome();
        if (!outcome || !outcome->report.timing()) {
            messages.hidePage(page);
            return;
        }
        page->display(outcome->report, outcome->device);
        messages.showPage(page);
        if (auto* dock = qobject_cast<QDockWidget*>(messages.parentWidget())) {
            dock->show();
            dock->raise();
        }
    };
    QObject::connect(&tab.runner, &Runner::outcomeChanged, page, showOutcome, Qt::QueuedConnection);
}

void addSweep(QMenu& menu, QAction* before, Tab& tab, QWidget& window) {
    auto* sweep = new QAction("S&weep over values…", &menu);
    sweep->setObjectName("sweep");
    menu.insertAction(before, sweep);
    const auto offer = [sweep, &tab] {
        const Setup& setup = tab.document.setup();
        sweep->setEnabled(!setup.values.empty() && !setup.program);
        sweep->setToolTip(setup.program          ? "A whole program cannot be swept. Extract a launch's set-up first."
                          : setup.values.empty() ? "First name a number under Values, such as tile"
                                                 : "Try other values, compare the results and find the fastest");
    };
    QObject::connect(&tab.document, &Document::changed, sweep, offer);
    offer();
    QObject::connect(sweep, &QAction::triggered, &window, [&tab, &window, dialog = QPointer<SweepDialog>()]() mutable {
        if (!dialog)
            dialog = new SweepDialog(tab, &window);
        dialog->show();
        dialog->raise();
    });
}

} // namespace

void addTuningCommands(QMenu& menu, Tab& tab, MessagesPane& messages) {
    const QList<QAction*> actions = menu.actions();
    QAction* afterSeries = actions.value(actions.indexOf(menu.findChild<QAction*>("awkward")) + 1);
    addTiming(menu, afterSeries, tab, messages);
    addSweep(menu, afterSeries, tab, *menu.parentWidget()->window());
}

} // namespace kp::gui
