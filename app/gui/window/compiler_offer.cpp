#include "window/compiler_offer.h"

#include "appearance/widgets.h"
#include "doctor/diagnosis_json.h"
#include "engine/tab.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr int driverForCuda12 = 12000;

} // namespace

CompilerOffer::CompilerOffer(Tab& tab)
    : m_tab(tab), m_downloader(tab.services.downloader), m_headline(wrappingLabel()), m_details(wrappingLabel()),
      m_step(wrappingLabel()), m_progress(new QProgressBar), m_copy(new QPushButton("Cop&y command")),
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
    m_step->setObjectName("compilerStep");
    m_copy->setObjectName("copyInstallCommand");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_progress, 1);
    buttons->addWidget(m_copy);
    buttons->addWidget(m_fetch);
    buttons->addWidget(m_decline);
    buttons->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 8, 8, 8);
    column->setSpacing(6);
    column->addWidget(m_headline);
    column->addWidget(m_details);
    column->addWidget(m_step);
    column->addLayout(buttons);
    hide();

    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(qt(trouble().command)); });
    connect(m_fetch, &QPushButton::clicked, this, &CompilerOffer::cure);
    connect(&m_downloader, &Downloader::changed, this, &CompilerOffer::consider);
    connect(&tab.services, &Services::compilerReplaced, this, [this] {
        // A diagnosis under way may have looked too early.
        m_thread = {};
        ++m_serial;
        m_isDiagnosing = false;
        m_diagnosis.reset();
        m_lackOfTool = {};
        refresh();
    });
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
    if ((isUnknown || hasAppeared) && !m_isDiagnosing && !m_downloader.isBusy())
        diagnose();
    refresh();
}

void CompilerOffer::diagnose() {
    m_diagnosis.reset();
    m_isDiagnosing = true;
    m_thread = std::jthread([this, serial = m_serial](const std::stop_token& stop) {
        std::optional<Diagnosis> found;
        try {
            found = diagnoseThrough(WorkerClient::defaultProgram(), stop);
        } catch (const Unavailable&) {
            found.reset(); // Then kpad does not work at all, which the compiler's worker reports.
        }
        const auto take = [this, found, serial] {
            if (serial != m_serial)
                return;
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
    Trouble ofPrograms = m_diagnosis && hasProgramFailed() ? adviceFor(*m_diagnosis).programs : Trouble{};
    if (!ofPrograms.text.empty())
        return ofPrograms;
    if (m_lackOfTool.text.empty() && !m_downloader.failure().isEmpty())
        return {.text = "Still missing: " + titlesOf(m_downloader.remaining()) + '.',
                .cures = m_downloader.remaining()};
    return m_lackOfTool;
}

void CompilerOffer::cure() {
    if (Trouble shown = trouble(); shown.waitsForStep) {
        m_tab.services.replaceCompiler();
    } else {
        m_decline->setFocus();
        m_downloader.start(std::move(shown.cures));
    }
}

void CompilerOffer::decline() {
    if (m_downloader.isBusy()) {
        m_downloader.cancel();
        return;
    }
    m_declinedTrouble = trouble().text;
    m_downloader.dismiss();
}

void CompilerOffer::refresh() {
    const bool isBusy = m_downloader.isBusy();
    const bool hasFailed = !m_downloader.failure().isEmpty();
    const Trouble shown = isBusy ? Trouble{} : trouble();
    const bool isWanted = isBusy || hasFailed || (!shown.text.empty() && shown.text != m_declinedTrouble);
    setVisible(isWanted);
    if (!isWanted)
        return;
    setStyleProperty(this, "severity", hasFailed ? "error" : "");
    if (isBusy)
        showProgress();
    else
        showTrouble(shown);
    m_details->setVisible(!m_details->text().isEmpty());
    m_step->setVisible(!shown.step.empty());
    m_progress->setVisible(isBusy);
    m_copy->setVisible(!shown.command.empty());
    m_fetch->setVisible(!shown.cures.empty() || shown.waitsForStep);
}

void CompilerOffer::showProgress() {
    const Downloads& all = m_downloader.all();
    const Downloads remaining = m_downloader.remaining();
    const QString place = QString(" (%1 of %2)").arg(all.size() - remaining.size() + 1).arg(all.size());
    m_headline->setText((m_downloader.isUnpacking() ? "Unpacking " : "Fetching ") + qt(remaining.front()->title) +
                        (all.size() > 1 ? place : "") + "…");
    m_progress->setRange(0, megabytesOf(all));
    m_progress->setValue(m_downloader.megabytesReceived());
    m_details->setText(QString("%1 of %2 MB").arg(m_progress->value()).arg(m_progress->maximum()));
    m_decline->setText("Cancel");
}

void CompilerOffer::showTrouble(const Trouble& shown) {
    const QString& failure = m_downloader.failure();
    const bool canFetch = !shown.cures.empty();
    m_headline->setText(qt(shown.text));
    m_details->setText(failure.isEmpty() && canFetch ? qt(termsOf(shown.cures)) : failure);
    m_step->setText(qt(shown.step));
    m_decline->setText(canFetch ? "Not now" : "Close");
    if (shown.waitsForStep)
        m_fetch->setText("Check a&gain");
    else if (!failure.isEmpty())
        m_fetch->setText("&Try again");
    else if (shown.cures.size() > 1)
        m_fetch->setText(QString("Fe&tch all (%1 MB)").arg(megabytesOf(shown.cures)));
    else if (canFetch)
        m_fetch->setText(qt("Fe&tch " + shown.cures.front()->title));
}

} // namespace kp::gui
