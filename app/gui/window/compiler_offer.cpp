#include "window/compiler_offer.h"

#include "appearance/widgets.h"
#include "doctor/diagnosis_json.h"
#include "engine/tab.h"

#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr int driverForCuda12 = 12000;

} // namespace

CompilerOffer::CompilerOffer(Tab& tab)
    : m_tab(tab), m_headline(wrappingLabel()), m_details(wrappingLabel()), m_progress(new QProgressBar),
      m_fetch(new QPushButton), m_decline(new QPushButton) {
    setObjectName("compilerOffer");
    setProperty("role", "notice");
    m_headline->setObjectName("compilerTrouble");
    m_details->setObjectName("compilerDetails");
    m_progress->setObjectName("compilerProgress");
    m_progress->setAccessibleName("Progress of the download");
    m_progress->setTextVisible(false);
    m_fetch->setObjectName("fetchCompiler");
    m_decline->setObjectName("declineCompiler");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 8, 8, 8);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(0, 1);
    grid->addWidget(m_headline, 0, 0);
    grid->addWidget(m_details, 1, 0);
    grid->addWidget(m_progress, 2, 0);
    grid->addWidget(m_fetch, 0, 1, 3, 1);
    grid->addWidget(m_decline, 0, 2, 3, 1);
    hide();

    connect(m_fetch, &QPushButton::clicked, this, &CompilerOffer::startFetch);
    connect(m_decline, &QPushButton::clicked, this, &CompilerOffer::decline);
    connect(&tab.liveCheck, &LiveCheck::compiled, this, &CompilerOffer::consider);
    connect(&tab.devices, &DeviceChoice::changed, this, &CompilerOffer::consider);
    connect(&tab.paster, &Paster::changed, this, &CompilerOffer::consider);
    // Whoever tries to run wants the offer back.
    connect(&tab.runner, &Runner::refused, this, [this] {
        if (m_tab.liveCheck.compilerFailed()) {
            m_declinedTrouble.clear();
            consider();
        }
    });
    connect(&tab.runner, &Runner::outcomeChanged, this, [this] {
        const EndedRun* outcome = m_tab.runner.outcome();
        if (outcome && outcome->driverWasTooOld) {
            m_gpuWithOldDriver = outcome->device.id;
            m_declinedTrouble.clear();
            consider();
        }
    });
}

void CompilerOffer::offerTool(const Trouble& lack) {
    m_lackOfTool = lack;
    m_declinedTrouble.clear();
    refresh();
}

/// A paste that could not be read may be a program too.
bool CompilerOffer::hasProgramFailed() const {
    return (m_tab.document.setup().program && m_tab.liveCheck.compilerFailed()) || !m_tab.paster.failure().empty();
}

void CompilerOffer::consider() {
    const bool failed = m_tab.liveCheck.compilerFailed();
    // The simulator takes any NVRTC, so while it compiles there is no need to start a process.
    const bool isUnknown =
        !m_diagnosis && (failed || hasProgramFailed() || m_tab.devices.current().kind == DeviceKind::Gpu);
    const bool hasAppeared = m_diagnosis && !m_diagnosis->nvrtc && !failed;
    if ((isUnknown || hasAppeared) && !m_isDiagnosing && !m_fetching)
        diagnose();
    refresh();
}

void CompilerOffer::diagnose() {
    m_diagnosis.reset();
    m_isDiagnosing = true;
    m_thread = std::jthread([this](const std::stop_token& stop) {
        std::optional<Diagnosis> found;
        try {
            found = diagnoseThrough(WorkerClient::defaultProgram(), stop);
        } catch (const Unavailable&) {
            found.reset(); // Then kpad does not work at all, which the compiler's worker reports.
        }
        const auto take = [this, found] {
            m_isDiagnosing = false;
            m_diagnosis = found;
            refresh();
        };
        QMetaObject::invokeMethod(this, take, Qt::QueuedConnection);
    });
}

Trouble CompilerOffer::troubleOfKernels() const {
    const DeviceInfo& device = m_tab.devices.current();
    if (!m_diagnosis || (m_diagnosis->nvrtc && device.kind != DeviceKind::Gpu))
        return {};
    Diagnosis asked = *m_diagnosis;
    if (device.kind == DeviceKind::Gpu) {
        if (std::ranges::count(asked.gpus, device.id, &Diagnosis::Gpu::id) == 0)
            asked.driverVersion = device.id == m_gpuWithOldDriver ? driverForCuda12 : 0;
        asked.gpus = {{device.id, device.name, device.computeCapability}};
    }
    return adviceFor(asked).kernels;
}

Trouble CompilerOffer::trouble() const {
    if (Trouble ofKernels = troubleOfKernels(); !ofKernels.text.empty())
        return ofKernels;
    const Trouble ofPrograms = m_diagnosis && hasProgramFailed() ? adviceFor(*m_diagnosis).programs : Trouble{};
    return ofPrograms.text.empty() ? m_lackOfTool : ofPrograms;
}

void CompilerOffer::startFetch() {
    m_fetching = trouble().cure;
    m_failure.clear();
    m_progress->setRange(0, 100);
    m_progress->setValue(0);
    m_thread = std::jthread([this, download = m_fetching](const std::stop_token& stop) {
        const auto relay = [this](double share) {
            const auto show = [this, share] {
                m_progress->setValue(static_cast<int>(100 * share));
                refresh();
            };
            QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
        };
        bool isDone = false;
        QString failure;
        try {
            isDone = fetch(*download, relay, stop);
        } catch (const std::exception& error) {
            failure = qt(error.what());
        }
        QMetaObject::invokeMethod(this, [this, isDone, failure] { endFetch(isDone, failure); }, Qt::QueuedConnection);
    });
    m_decline->setFocus();
    refresh();
}

void CompilerOffer::endFetch(bool isDone, const QString& failure) {
    m_fetching = nullptr;
    m_failure = failure;
    if (isDone) {
        m_diagnosis.reset();
        m_lackOfTool = {};
        m_tab.services.replaceCompiler();
    }
    refresh();
}

void CompilerOffer::decline() {
    if (m_fetching) {
        m_thread.request_stop();
        return;
    }
    m_declinedTrouble = trouble().text;
    m_failure.clear();
    refresh();
}

void CompilerOffer::refresh() {
    const Trouble shown = trouble();
    const bool isWanted = m_fetching || (!shown.text.empty() && shown.text != m_declinedTrouble);
    setVisible(isWanted);
    if (!isWanted)
        return;
    m_progress->setVisible(m_fetching != nullptr);
    m_fetch->setVisible(!m_fetching && shown.cure);
    m_decline->setText(m_fetching ? "Cancel" : shown.cure ? "Not now" : "Close");
    setStyleProperty(this, "severity", m_failure.isEmpty() ? "" : "error");
    if (m_fetching) {
        const int percent = m_progress->value();
        m_headline->setText(qt("Fetching " + m_fetching->title + "…"));
        m_details->setText(
            percent == 100
                ? "Unpacking"
                : QString("%1 of %2 MB").arg(percent * m_fetching->megabytes / 100).arg(m_fetching->megabytes));
    } else {
        m_headline->setText(qt(shown.text));
        m_details->setText(!m_failure.isEmpty() ? m_failure : qt(shown.cure ? shown.cure->terms() : shown.step));
        if (shown.cure)
            m_fetch->setText(m_failure.isEmpty() ? qt("Fe&tch " + shown.cure->title) : "&Try again");
    }
}

} // namespace kp::gui
