#include "launch/remote_dialog.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "worker/remote/ssh.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace kp::gui {
namespace {

/// Ids as --device takes them, the latest first.
constexpr const char* hostsKey = "remote/hosts";

std::vector<RemoteHost> rememberedHosts() {
    std::vector<RemoteHost> hosts;
    for (const QString& id : QSettings().value(hostsKey).toStringList()) {
        try {
            if (const std::optional<RemoteHost> host = parseDeviceAddress(id.toStdString()).host)
                hosts.push_back(*host);
        } catch (const InputError&) {
            continue; // The settings file can be edited.
        }
    }
    return hosts;
}

void remember(const RemoteHost& host) {
    QStringList ids{qt(host.idOf())};
    for (const RemoteHost& earlier : rememberedHosts()) {
        if (earlier.name != host.name)
            ids += qt(earlier.idOf());
    }
    QSettings().setValue(hostsKey, ids);
}

struct Login {
    DeviceList found;
    std::string whyKpadIsMissing;
};

} // namespace

RemoteDialog::RemoteDialog(Tab& tab, QWidget* parent)
    : QDialog(parent), m_tab(tab), m_host(new QComboBox), m_usesSlurm(new QCheckBox("Through &Slurm: srun")),
      m_srunOptions(new QLineEdit("--gres=gpu:1")), m_status(wrappingLabel()), m_connect(new QPushButton),
      m_disconnect(new QPushButton("&Disconnect")), m_worker(WorkerClient::defaultProgram()) {
    setWindowTitle("Remote GPU");
    setObjectName("remoteDialog");
    layOut();
    for (const RemoteHost& host : rememberedHosts())
        m_host->addItem(qt(host.name));
    showRemembered(m_host->currentText());

    const auto withdrawOffer = [this] { showState(State::Idle); };
    connect(m_host, &QComboBox::textActivated, this, &RemoteDialog::showRemembered);
    connect(m_host, &QComboBox::editTextChanged, this, withdrawOffer);
    connect(m_usesSlurm, &QCheckBox::toggled, this, withdrawOffer);
    connect(m_connect, &QPushButton::clicked, this, &RemoteDialog::logIn);
    connect(m_disconnect, &QPushButton::clicked, this, [this] {
        leaveHost();
        showState(State::Idle, "Disconnected.");
        m_connect->setFocus();
    });
    showState(State::Idle);
}

void RemoteDialog::layOut() {
    m_host->setObjectName("remoteHost");
    m_host->setEditable(true);
    m_host->setInsertPolicy(QComboBox::NoInsert);
    m_host->lineEdit()->setPlaceholderText("lab, or ada@gpu1.example.edu");
    m_usesSlurm->setObjectName("remoteSlurm");
    m_srunOptions->setObjectName("remoteSrunOptions");
    m_srunOptions->setAccessibleName("Options for srun");
    m_status->setObjectName("remoteStatus");
    m_status->setAlignment(Qt::AlignTop);
    m_status->setMinimumHeight(5 * fontMetrics().lineSpacing());
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_connect->setObjectName("remoteConnect");
    m_disconnect->setObjectName("remoteDisconnect");

    auto* form = new QFormLayout;
    form->addRow("&Host, as for ssh", m_host);
    form->addRow(m_usesSlurm, m_srunOptions);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_connect, QDialogButtonBox::AcceptRole);
    buttons->addButton(m_disconnect, QDialogButtonBox::ResetRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &RemoteDialog::reject);
    auto* column = new QVBoxLayout(this);
    column->addWidget(wrappingLabel("Kernels are compiled here and run there. Kernelpad logs in with your own ssh, so "
                                    "your keys and ~/.ssh/config hold.",
                                    "dim"));
    column->addLayout(form);
    column->addWidget(m_status, 1);
    column->addWidget(buttons);
    m_connect->setDefault(true);
    resize(72 * fontMetrics().averageCharWidth(), 16 * fontMetrics().lineSpacing());
}

void RemoteDialog::showRemembered(const QString& name) {
    const std::vector<RemoteHost> hosts = rememberedHosts();
    const RemoteHost* host = findNamed(hosts, name.toStdString());
    // Enter in the field counts as choosing its entry, and must not undo what was ticked.
    if (!host || m_host->lineEdit()->isModified())
        return;
    m_usesSlurm->setChecked(host->srunOptions.has_value());
    if (host->srunOptions)
        m_srunOptions->setText(qt(*host->srunOptions));
}

RemoteHost RemoteDialog::typedHost() const {
    const std::string name = m_host->currentText().trimmed().toStdString();
    RemoteHost host = *parseDeviceAddress("ssh:" + name).host;
    if (m_usesSlurm->isChecked())
        host.srunOptions = m_srunOptions->text().trimmed().toStdString();
    return host;
}

void RemoteDialog::logIn() {
    RemoteHost host;
    try {
        host = typedHost();
    } catch (const InputError& error) {
        showState(State::Idle, qt(error.what()) + '.', "error");
        return;
    }
    const bool copiesFirst = m_state == State::OffersCopy;
    showState(State::Busy, (copiesFirst ? "Copying kpad to " : "Connecting to ") + qt(host.name) + "…");
    m_stop = {};
    const auto work = [this, host, copiesFirst, stop = m_stop.get_token()](WorkerClient& client) -> Login {
        // The worker's thread ends before this object does.
        client.setOnWaiting([this, &client, stop](const std::string& text) {
            if (stop.stop_requested())
                client.stop(); // One that came between two calls was lost.
            if (!text.empty())
                QMetaObject::invokeMethod(this, [this, text] { m_status->setText(qt(text)); }, Qt::QueuedConnection);
        });
        try {
            if (copiesFirst)
                client.copyKpadTo(host);
            return {client.devicesAt(host)};
        } catch (const KpadMissing& missing) {
            return {.whyKpadIsMissing = missing.what()};
        }
    };
    const auto onLogin = [this, host](Login login) {
        if (login.whyKpadIsMissing.empty())
            adopt(host, std::move(login.found));
        else
            showState(State::OffersCopy, qt(login.whyKpadIsMissing + " Kernelpad can copy its own to " +
                                            remote::placeOfCopy() + " there. It is one file, and needs no root."));
    };
    m_worker.ask(this, work, onLogin, [this](const WorkerFailure& failure) {
        showState(State::Idle, failure.wasStopped ? "" : qt(failure.message), "error");
    });
}

void RemoteDialog::adopt(const RemoteHost& host, DeviceList found) {
    remember(host);
    if (m_connected != host)
        leaveHost();
    m_connected = host;
    if (m_host->findText(qt(host.name)) < 0)
        m_host->addItem(qt(host.name));
    // Its simulator is worth having only for want of a GPU.
    const auto firstSimulator = std::ranges::find(found.devices, DeviceKind::Simulator, &DeviceInfo::kind);
    found.devices.erase(firstSimulator + (found.whyNoGpu.empty() ? 0 : 1), found.devices.end());
    m_tab.devices.all().setRemote(found.devices);
    m_tab.devices.choose(found.devices.front().id);
    if (found.whyNoGpu.empty()) {
        showState(State::Idle, qt("Connected to " + host.name + '.'));
        accept();
    } else {
        showState(State::Idle, qt("Connected, but " + host.name + " has no usable GPU, so its simulator is used. " +
                                  found.whyNoGpu));
    }
}

void RemoteDialog::leaveHost() {
    if (!m_connected)
        return;
    if (parseDeviceAddress(m_tab.devices.current().id).host)
        m_tab.runner.stop();
    m_tab.devices.all().setRemote({});
    const auto logOut = [host = *std::exchange(m_connected, {})](WorkerClient&) {
        WorkerClient::disconnect(host);
        return true;
    };
    m_worker.ask(this, logOut, [](bool) {}, [](const WorkerFailure&) {});
}

void RemoteDialog::reject() {
    m_stop.request_stop();
    m_worker.stop();
    QDialog::reject();
}

void RemoteDialog::showState(State state, const QString& text, const char* role) {
    const bool hadFocus = m_state == State::Busy || m_connect->hasFocus();
    m_state = state;
    const bool isFree = state != State::Busy;
    m_status->setText(text);
    setStyleProperty(m_status, "role", role);
    m_host->setEnabled(isFree);
    m_usesSlurm->setEnabled(isFree);
    m_srunOptions->setEnabled(isFree && m_usesSlurm->isChecked());
    m_connect->setEnabled(isFree);
    m_connect->setText(state == State::OffersCopy ? "&Copy kpad and connect" : "&Connect");
    m_disconnect->setVisible(m_connected.has_value());
    m_disconnect->setEnabled(isFree);
    if (isFree && hadFocus)
        m_connect->setFocus();
}

} // namespace kp::gui
