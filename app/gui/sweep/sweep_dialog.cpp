#include "sweep/sweep_dialog.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "experiments/timing.h"
#include "infer/draft/block_values.h"
#include "model/wording.h"
#include "platform/format.h"
#include "sweep/sweep_table.h"
#include "worker/worker_engine.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QHideEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

/// More than these scroll.
constexpr std::size_t mostListsShown = 6;

QPushButton* addButton(QBoxLayout& row, const char* name, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    row.addWidget(button);
    return button;
}

} // namespace

SweepDialog::SweepDialog(Tab& tab, QWidget* parent)
    : QDialog(parent), m_tab(tab), m_form(new QScrollArea), m_table(new SweepTable), m_verdict(wrappingLabel()),
      m_nameBlock(linkButton("Try block sizes")) {
    m_nameBlock->setObjectName("nameBlock");
    m_nameBlock->setToolTip("Turn the numbers of the block into values, and let the grid follow them");
    setObjectName("sweepDialog");
    setWindowTitle("Sweep over values");
    m_form->setWidgetResizable(true);
    m_form->setFrameShape(QFrame::NoFrame);
    m_verdict->setObjectName("sweepVerdict");
    auto* buttons = new QHBoxLayout;
    m_start = addButton(*buttons, "startSweep", {});
    m_start->setDefault(true);
    buttons->addStretch();
    m_applySelected = addButton(*buttons, "applySelected", "Apply the s&elected");
    m_applyBest = addButton(*buttons, "applyBest", "Apply the &fastest");
    connect(addButton(*buttons, "closeSweep", "Close"), &QPushButton::clicked, this, &QDialog::reject);
    auto* column = new QVBoxLayout(this);
    column->addWidget(wrappingLabel("Give one or more values a list, such as 8, 16, 32. Every combination is run with "
                                    "the checks, and the results are compared."));
    column->addWidget(m_form);
    column->addWidget(m_nameBlock, 0, Qt::AlignLeft);
    column->addWidget(m_table, 1);
    column->addWidget(m_verdict);
    column->addLayout(buttons);
    resize(QSize(170 * fontMetrics().averageCharWidth(), 30 * fontMetrics().height()).boundedTo(parent->size()));

    connect(m_start, &QPushButton::clicked, this, &SweepDialog::startOrStop);
    connect(m_nameBlock, &QToolButton::clicked, this, &SweepDialog::offerBlockSizes);
    connect(m_applyBest, &QPushButton::clicked, this, [this] { apply(m_sweep.best()); });
    connect(m_applySelected, &QPushButton::clicked, this, [this] { apply(selected()); });
    connect(m_table, &QTableWidget::itemSelectionChanged, this, &SweepDialog::showState);
    connect(&tab.document, &Document::replaced, this, &SweepDialog::forget);
    connect(&tab.document, &Document::changed, this, &SweepDialog::listValues);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &SweepDialog::showState);
    m_table->display({.device = tab.devices.current()});
    listValues();
    showState();
    if (!m_lists.empty())
        m_lists.front().second->setFocus();
}

void SweepDialog::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        m_thread.request_stop();
    QDialog::hideEvent(event);
}

void SweepDialog::forget() {
    hide();
    m_thread.request_stop();
    deleteLater();
}

void SweepDialog::listValues() {
    if (!m_tab.document.setupParses())
        return;
    const std::vector<NamedExpr>& values = m_tab.document.setup().values;
    if (!std::ranges::equal(values, m_lists, {}, &NamedExpr::name, [](const auto& list) { return list.first; })) {
        auto* rows = new QWidget;
        auto* form = new QFormLayout(rows);
        form->setContentsMargins({});
        const auto earlier = std::exchange(m_lists, {});
        for (const NamedExpr& value : values) {
            const auto typed = std::ranges::find(earlier, value.name, [](const auto& list) { return list.first; });
            auto* list = new QLineEdit(typed == earlier.end() ? "" : typed->second->text());
            list->setObjectName("over:" + qt(value.name));
            list->setAccessibleName("What to try for " + qt(value.name));
            form->addRow(plainLabel(qt(value.name)), list);
            m_lists.emplace_back(value.name, list);
        }
        m_form->setWidget(rows);
        m_form->setFixedHeight(rows->sizeHint().height() * static_cast<int>(mostListsShown) /
                               static_cast<int>(std::max(values.size(), mostListsShown)));
    }
    for (std::size_t place = 0; place < values.size(); ++place)
        m_lists[place].second->setPlaceholderText("stays " + qt(values[place].value));
    Setup tried = m_tab.document.setup();
    m_nameBlock->setVisible(!nameBlockSizes(tried).empty());
}

void SweepDialog::offerBlockSizes() {
    std::vector<std::string> names;
    m_tab.document.editSetup("values for the block", [&](Setup& setup) { names = nameBlockSizes(setup); });
    for (const auto& [name, list] : m_lists) {
        if (std::ranges::count(names, name) == 0)
            continue;
        list->setText(names.size() == 1 ? "32, 64, 128, 256, 512, 1024" : names.size() == 2 ? "8, 16, 32" : "4, 8");
        list->setFocus();
    }
}

void SweepDialog::startOrStop() {
    m_failure.clear();
    try {
        if (m_isRunning)
            m_thread.request_stop();
        else
            start();
    } catch (const InputError& error) {
        m_failure = "Not run: " + qt(error.what());
    }
    showState();
}

void SweepDialog::start() {
    const Document& document = m_tab.document;
    if (!document.setupParses())
        throw InputError("mend the set-up's errors under Problems first");
    std::vector<SweepAxis> axes;
    for (const auto& [name, list] : m_lists) {
        if (!list->text().trimmed().isEmpty())
            axes.push_back(parseSweepAxis(name, list->text().toStdString()));
    }
    m_sweep = planSweep(document.setup(), axes, m_tab.devices.current());
    m_source = document.source();
    m_tab.runner.stop(); // A loop that goes on would spoil the times.
    m_table->setRowCount(0);
    m_table->display(m_sweep);
    m_isRunning = true;
    const RunRequest request{.setup = m_tab.liveCheck.withUnsavedFiles(document.setup()),
                             .folder = document.folder(),
                             .timeoutPerLaunch = true};
    m_thread = std::jthread([this, sweep = m_sweep, source = m_source, request](const std::stop_token& stop) {
        sweepInBackground(sweep, source, request, stop);
    });
}

void SweepDialog::sweepInBackground(Sweep sweep, const std::string& source, const RunRequest& request,
                                    const std::stop_token& stop) {
    const auto post = [this, &sweep](bool isRunning, const QString& failure) {
        const auto take = [this, now = sweep, isRunning, failure] {
            m_sweep = now;
            m_isRunning = isRunning;
            m_failure = failure;
            m_table->display(m_sweep);
            showState();
        };
        QMetaObject::invokeMethod(this, take, Qt::QueuedConnection);
    };
    try {
        sweepInWorker(WorkerClient::defaultProgram(), sweep, source, request, stop,
                      [&](const Sweep&) { post(true, {}); });
        post(false, {});
    } catch (const std::exception& error) {
        post(false, qt(error.what()));
    }
}

void SweepDialog::showState() {
    m_start->setText(m_isRunning ? "&Stop" : "&Run");
    m_start->setEnabled(m_tab.devices.all().isSettled());
    m_applyBest->setEnabled(!m_isRunning && m_sweep.best());
    m_applySelected->setEnabled(selected() != nullptr);
    const DeviceInfo& device = m_tab.devices.current();
    std::string text;
    if (m_isRunning)
        text = formatted("Running on {}: {} left…", m_sweep.device.name,
                         counted(m_sweep.count(SweepVariant::Status::NotRun), "variant"));
    else if (!m_sweep.variants.empty())
        text = m_sweep.verdict() + (m_source == m_tab.document.source() ? "" : " The source has changed since.");
    else if (device.kind == DeviceKind::Gpu)
        text = formatted("Each variant is also timed on {}, without checks.", device.name);
    else
        text = "The simulator estimates each variant's time on the chosen card.";
    m_verdict->setText(m_failure.isEmpty() ? qt(text) : m_failure);
    setStyleProperty(m_verdict, "role", m_failure.isEmpty() ? "" : "error");
}

const SweepVariant* SweepDialog::selected() const {
    const int row = m_table->selectedItems().isEmpty() ? -1 : m_table->currentRow();
    return row >= 0 && row < std::ssize(m_sweep.variants) ? &m_sweep.variants[row] : nullptr;
}

void SweepDialog::apply(const SweepVariant* variant) {
    m_tab.document.editSetup("Set " + qt(variant->setting()), [variant](Setup& setup) {
        for (const NamedExpr& chosen : variant->values) {
            if (NamedExpr* value = findNamed(setup.values, chosen.name))
                value->value = chosen.value;
        }
    });
    accept();
}

} // namespace kp::gui
